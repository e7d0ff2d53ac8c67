package api

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// sampleInput has each shape that a route's input has: embedded structs, pointers, slices, maps and an UnmarshalJSON.
type sampleInput struct {
	broadcast.Plan
	Content    *content.Content      `json:"content"`
	Attributes subscriber.Attributes `json:"attributes"`
}

func decodeSample(t *testing.T, body string) (sampleInput, error) {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(body))
	return decode[sampleInput](echo.New().NewContext(request, nil))
}

func TestLooseJSONIsAccepted(t *testing.T) {
	t.Parallel()
	for body, name := range map[string]string{
		`{"NAME": "a"}`:               "a",
		`{"name": "a", "name": "b"}`:  "b",
		`{"name": "a", "name": null}`: "a",
		`{"name": "cut \ud83d"}`:      "cut \uFFFD",
		"\uFEFF {\"name\": \"é\"}\n":  "é",
	} {
		input, err := decodeSample(t, body)
		require.NoError(t, err, body)
		assert.Equal(t, name, input.Name, body)
	}
}

func TestRefusedJSONNamesItsField(t *testing.T) {
	t.Parallel()
	for body, field := range map[string]string{
		`{"NAME": 1}`:                  "name",
		`{"paid": 1}`:                  "paid",
		`{"stars-cap": 1}`:             "stars-cap",
		`{"audience": {"a/b": 1}}`:     "a/b",
		`{"attributes": {"plan": []}}`: "attributes",
		`{"name": 1, `:                 "",
		`{"content": {"variants": {"en": {"buttons": [[{"url": 1}]]}}}}`: "content.variants.buttons.url",
	} {
		_, err := decodeSample(t, body)
		var refusal *models.Error
		require.ErrorAs(t, err, &refusal, body)
		assert.Equal(t, models.CodeInvalid, refusal.Code, body)
		assert.Equal(t, field, refusal.Field, body)
	}
}
