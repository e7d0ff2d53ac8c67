package api_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
)

func TestBadJSONIsRefusedByName(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).Token(account.Admin, 0)
	for body, want := range map[string]string{
		``:                            "needs a JSON body",
		`null`:                        "needs a JSON body",
		`[]`:                          "must be an object",
		`{"name": `:                   "not valid JSON",
		`{} {}`:                       "goes on after",
		`{}}`:                         "goes on after",
		"{\"name\": \"\xff\"}":        "not UTF-8",
		`{"title": "x"}`:              `no field "title"`,
		`{"name": 1}`:                 `"name" takes a string`,
		`{"bot_id": "1"}`:             `"bot_id" takes a whole number`,
		`{"bot_id": 1.5}`:             `"bot_id" takes a whole number`,
		`{"expires_at": "next week"}`: `"next week" is not an RFC 3339 time`,
		`{"expires_at": 1}`:           `"expires_at" takes an RFC 3339 time`,
		`{"title": 1, `:               "not valid JSON",
		`{"name": "a\u0000"}`:         "not text",
	} {
		problem := apptest.Decode[struct{ Detail, Field string }](admin.JSON("POST", "/tokens", body), http.StatusUnprocessableEntity)
		assert.Contains(t, problem.Detail, want, body)
	}
	require.Equal(t, http.StatusCreated, admin.JSON("POST", "/tokens", "\uFEFF{\"name\": \"x\", \"role\": \"support\"}\r\n").Status)
}

func TestBodyThatWouldBlowUpIsRefusedBeforeItIsDecoded(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).Token(account.Admin, 0)
	list := "[" + strings.Repeat("{},", 20_000) + "{}]"
	for _, c := range []struct {
		method, path, body, want string
		status                   int
	}{
		{"PUT", "/bots/1/subscribers", list, "the limit is 1,000", http.StatusRequestEntityTooLarge},
		{"POST", "/bots/1/updates", list, "the limit is 1,000", http.StatusRequestEntityTooLarge},
		{"POST", "/broadcasts", `{"audience":{"include":` + list + `}}`, "more than 10,000 items", http.StatusUnprocessableEntity},
	} {
		assert.Contains(t, apptest.Decode[struct{ Detail, Field string }](admin.JSON(c.method, c.path, c.body), c.status).Detail, c.want, c.path)
	}
}

func TestOversizedBodyIsRefusedWithItsLimit(t *testing.T) {
	t.Parallel()
	admin := apptest.Start(t).Token(account.Admin, 0)
	body := strings.Repeat(" ", 1<<20+1)
	announced, chunked := strings.NewReader(body), io.MultiReader(strings.NewReader(body))
	for _, reader := range []io.Reader{announced, chunked} {
		answer := admin.Do("POST", "/api/v1/tokens", "application/json", reader)
		require.Contains(t, apptest.Decode[struct{ Detail, Field string }](answer, http.StatusRequestEntityTooLarge).Detail, "limit of 1 MiB")
	}
}
