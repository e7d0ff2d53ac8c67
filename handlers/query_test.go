package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

type queryRefusal struct{ Field, Detail string }

func TestEveryAPIRouteRefusesAnUnknownQueryParameterByName(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	admin, stranger := app.Token(account.Admin, 0), app.Stranger()
	for _, r := range handlers.Routes(app.Config) {
		if !isAPI(r) {
			continue
		}
		path := pathToNothing(r) + "?made_up=1"
		answer := admin.Do(r.Method, path, "application/json", strings.NewReader("{}"))
		assert.Equal(t, "made_up", apptest.Decode[queryRefusal](answer, http.StatusUnprocessableEntity).Field, nameOf(r))
		if !mayCall(t, anyone, r) {
			assert.Equal(t, http.StatusUnauthorized, stranger.Do(r.Method, path, "", nil).Status, nameOf(r))
		}
	}
}

func TestQueryThatWouldBePartlyIgnoredIsRefused(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).Token(account.Admin, 0)
	for query, want := range map[string]queryRefusal{
		"Limit=1":                  {"Limit", `no query parameter "Limit". It takes: search, status,`},
		"limit=1&limit=2":          {"limit", "more than once"},
		"limit=1&%6Cimit=2":        {"limit", "more than once"},
		"search=100%":              {"search", "%25"},
		"status=draft;limit=1":     {"status", "%3B"},
		"%zz=1":                    {"%zz", "cannot be read"},
		"=1":                       {"", `no query parameter ""`},
		strings.Repeat("&", 10000): {"", "more than 5"},
	} {
		got := apptest.Decode[queryRefusal](admin.JSON(http.MethodGet, "/broadcasts?"+query, ""), http.StatusUnprocessableEntity)
		assert.Equal(t, want.Field, got.Field, query)
		assert.Contains(t, got.Detail, want.Detail, query)
	}
	assert.Equal(t, http.StatusOK, admin.JSON(http.MethodGet, "/broadcasts?&search=a%3Bb&&limit=1&after=", "").Status)
	assert.Equal(t, http.StatusNotFound, admin.JSON(http.MethodPost, "/bots/999/imports?meaning=1:a:left&meaning=1:b:left", "").Status, "an array repeats")
}

// A list whose operation left these out could not be paged.
func TestEveryListTakesLimitAndAfter(t *testing.T) {
	t.Parallel()
	for _, item := range servedDocument(t, apptest.Start(t), "openapi.json").Paths.Map() {
		if item.Get == nil {
			continue
		}
		if media := item.Get.Responses.Status(http.StatusOK).Value.Content["application/json"]; media != nil && media.Schema.Value.Properties["items"] != nil {
			assert.NotNil(t, item.Get.Parameters.GetByInAndName("query", "limit"), item.Get.OperationID)
			assert.NotNil(t, item.Get.Parameters.GetByInAndName("query", "after"), item.Get.OperationID)
		}
	}
}
