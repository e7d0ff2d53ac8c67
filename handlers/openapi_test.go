package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/api"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

func servedDocument(t *testing.T, app *apptest.App, name string) *openapi3.T {
	t.Helper()
	answer := app.Stranger().Get(api.Prefix + "/" + name)
	require.Equal(t, http.StatusOK, answer.Status, answer.Body)
	document, err := openapi3.NewLoader().LoadFromData([]byte(answer.Body))
	require.NoError(t, err)
	require.NoError(t, document.Validate(t.Context()))
	return document
}

func TestDocumentHasEachRouteWithItsRole(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	inTable := map[string]any{}
	for _, r := range handlers.Routes(app.Config) {
		if path, ok := strings.CutPrefix(r.Path, api.Prefix); ok && !mayCall(t, anyone, r) {
			path = parameter.ReplaceAllStringFunc(path, func(name string) string { return "{" + name[1:] + "}" })
			inTable[r.Method+" "+path] = string(leastRole(t, nameOf(r)))
		}
	}
	for _, name := range []string{"openapi.json", "openapi.yaml"} {
		inDocument := map[string]any{}
		for path, item := range servedDocument(t, app, name).Paths.Map() {
			for method, operation := range item.Operations() {
				inDocument[method+" "+path] = operation.Extensions["x-role"]
			}
		}
		assert.Equal(t, inTable, inDocument, name)
	}
}

// An open schema would let a new field pass the tests undescribed.
func TestAnswersAllowNoUnlistedFields(t *testing.T) {
	t.Parallel()
	var check func(where string, ref *openapi3.SchemaRef)
	check = func(where string, ref *openapi3.SchemaRef) {
		if ref == nil {
			return
		}
		require.Less(t, strings.Count(where, "."), 20, "a schema contains itself, which many tools cannot follow")
		schema := ref.Value
		if others := schema.AdditionalProperties; schema.Type.Includes("object") && others.Schema == nil {
			assert.True(t, others.Has != nil && !*others.Has, where)
		}
		check(where+"[]", schema.Items)
		check(where+"{}", schema.AdditionalProperties.Schema)
		for _, choice := range schema.AnyOf {
			check(where, choice)
		}
		for name, property := range schema.Properties {
			check(where+"."+name, property)
		}
	}
	for _, item := range servedDocument(t, apptest.Start(t), "openapi.json").Paths.Map() {
		for _, operation := range item.Operations() {
			for _, response := range operation.Responses.Map() {
				if media := response.Value.Content["application/json"]; media != nil {
					require.NotNil(t, media.Schema, operation.OperationID)
					check(operation.OperationID, media.Schema)
				}
			}
		}
	}
}

func TestReferencePageShowsTheDocumentToAnyone(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	address, _ := app.SignIn(account.Admin).Get("/settings/tokens").Find(`a:contains("API reference")`).Attr("href")
	answer := app.Stranger().Get(address)
	require.Equal(t, http.StatusOK, answer.Status)
	page := answer.Find("html")

	for path, item := range servedDocument(t, app, "openapi.json").Paths.Map() {
		for _, operation := range item.Operations() {
			assert.Equal(t, path, page.Find("#"+operation.OperationID+" summary strong").Text())
		}
	}
	assert.Regexp(t, `Idempotency-Key optional\s*string, in the header`, answer.Text("#sendMessage"))
	assert.Contains(t, answer.Text("#schema-Gate"), "time or null")
	targets := page.Find("[id]").Map(func(_ int, element *goquery.Selection) string { return "#" + element.AttrOr("id", "") })
	for _, link := range page.Find(`a[href^="#"]`).EachIter() {
		assert.Contains(t, targets, link.AttrOr("href", ""))
	}
	assert.Zero(t, page.Find(`[src*="//"], [href*="//"]`).Length(), "it needs no other site")
}
