package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
)

func TestVersionsAreListedComparedAndRestored(t *testing.T) {
	t.Parallel()
	client := startWithTwoBots(t).Token(account.Operator, 0)
	file := apptest.Decode[content.File](uploadFile(client, "name=terms.txt", "words"), http.StatusCreated)
	apptest.Decode[broadcast.Broadcast](draftWithFile(client, 1, file), http.StatusCreated)
	apptest.Decode[broadcast.Broadcast](client.JSON(http.MethodPut, "/broadcasts/1/content", `{"default_language": "en", "silent": true,
		"variants": {"en": {"text": "Hello there"}, "de": {"text": "Hallo", "buttons": [[{"text": "Los", "url": "https://example.com/"}]]}}}`), http.StatusOK)
	// diff gives what was removed and added, by part.
	diff := func(query string) map[string][2]string {
		parts := map[string][2]string{}
		for _, change := range apptest.Decode[models.Page[content.Change]](client.Get("/api/v1/broadcasts/1/diff?"+query), http.StatusOK).Items {
			words := map[content.SpanKind]string{}
			for _, span := range change.Spans {
				words[span.Kind] += span.Text
			}
			parts[change.Language+" "+string(change.Part)] = [2]string{words[content.SpanRemoved], words[content.SpanAdded]}
		}
		return parts
	}

	require.Equal(t, map[string][2]string{
		"en text":    {"world", "there"},
		"de text":    {"", "Hallo"},
		"de buttons": {"", "[Los → https://example.com/] "},
		" media":     {"terms.txt (document 1)", ""},
		" options":   {"off", ", deon"},
	}, diff("from=1&to=2"))
	require.Equal(t, [2]string{"Hallo", ""}, diff("from=2&to=1")["de text"])

	require.Equal(t, 3, apptest.Decode[broadcast.Broadcast](client.JSON(http.MethodPost, "/broadcasts/1/versions/1/restore", ""), http.StatusOK).Version)
	require.Empty(t, diff("from=1&to=3"))
	history := apptest.Decode[models.Page[broadcast.Version]](client.Get("/api/v1/broadcasts/1/versions"), http.StatusOK).Items
	require.Len(t, history, 3)
	require.Equal(t, "Hello there", history[1].Content.Variants["en"].Text)

	require.Equal(t, http.StatusUnprocessableEntity, client.Get("/api/v1/broadcasts/1/diff?from=1").Status)
	require.Equal(t, http.StatusNotFound, client.Get("/api/v1/broadcasts/1/diff?from=1&to=9").Status)
	require.Equal(t, http.StatusNotFound, client.JSON(http.MethodPost, "/broadcasts/1/versions/9/restore", "").Status)
}
