package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
)

const writePage = "/broadcasts/1/write"

// writer is an operator on the Write step of a draft that has no version yet.
type writer struct {
	*apptest.Client
	page apptest.Answer
}

func startWriting(t *testing.T) *writer {
	t.Helper()
	app := apptest.Start(t)
	require.NoError(t, app.DB.With(t.Context()).Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'writing_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News')`).Error)
	_, err := app.Broadcasts.Create(t.Context(), account.Shell(), "", broadcast.NewDraft{BotID: 1, Plan: broadcast.Plan{Name: "Draft", Audience: audience.Definition{Topic: "news"}}})
	require.NoError(t, err)
	w := &writer{Client: app.SignIn(account.Operator)}
	w.page = w.Get(writePage)
	return w
}

// send posts the page's form as a browser would, but for the names and values given in turn.
func (w *writer) send(fields ...string) apptest.Answer {
	form := url.Values{}
	for _, input := range w.page.Find("#composer input:not([type=checkbox]), #composer input[checked]").EachIter() {
		form.Add(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	text := w.page.Find("#text")
	form.Set(text.AttrOr("name", ""), text.Text())
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	answer := w.Post(writePage, form)
	if w.page = answer; answer.Location() != "" {
		w.page = w.Get(answer.Location())
	}
	return w.page
}

func inputValues(inputs *goquery.Selection) []string {
	return inputs.Map(func(_ int, input *goquery.Selection) string { return input.AttrOr("value", "") })
}

func TestComposerKeepsEveryLanguageAndNamesTheOneAtFault(t *testing.T) {
	t.Parallel()
	w := startWriting(t)
	require.Empty(t, w.page.Text("#composer-findings"), "a blank page is no mistake yet")
	require.Contains(t, w.send("variants.en.text", "Hello", "change", "add-language", "language", "no such").Refusal(), "is not a language")
	require.Equal(t, "Hello", w.send("change", "add-language", "language", "pt_BR").Text("#text"))
	w.send("variants.pt-br.text", "<b>Olá", "change", "show-language", "language", "en")
	require.Contains(t, w.page.Text("#composer-findings"), "In Brazilian Portuguese")

	require.Equal(t, http.StatusUnprocessableEntity, w.send().Status)
	require.Contains(t, w.page.Text("#composer-outcome"), "In Brazilian Portuguese: Line 1, column 1")
	require.Equal(t, "<b>Olá", w.send("change", "show-language", "language", "pt-br").Text("#text"))
	w.send("variants.pt-br.text", "Olá", "change", "make-default")
	require.Equal(t, "Saved as version 1.", w.send().Text("#composer-outcome"))
	require.Equal(t, "Olá", w.page.Text("#text"))
	require.Equal(t, "Nothing has changed since version 1.", w.send().Text("#composer-outcome"))

	require.Contains(t, w.send("change", "remove-language").Refusal(), "takes over")
	require.Equal(t, "Hello", w.send("change", "remove-language", "language", "en").Text("#text"))
	require.Equal(t, "Saved as version 2.", w.send().Text("#composer-outcome"))
	require.Equal(t, "Olá", w.Get("/broadcasts/1/versions").Find(".changes del").First().Text())
	require.Equal(t, "Restored version 1 as version 3.", w.Get(w.Post("/broadcasts/1/versions/1/restore", nil).Location()).Text("#flash"))
}

func TestComposerRemovesTheChosenButton(t *testing.T) {
	t.Parallel()
	w := startWriting(t)
	w.send("change", "add-button")
	w.send("variants.en.buttons[0][0].text", "A", "change", "add-button", "row", "1")
	w.send("variants.en.buttons[1][0].text", "B", "change", "add-button", "row", "1")
	w.send("variants.en.buttons[1][1].text", "C", "change", "remove-button")
	require.Equal(t, []string{"B", "C"}, inputValues(w.page.Find("[id^=button-0-]:not(div)")))
	w.send("change", "remove-button", "index", "1")
	require.Equal(t, []string{"B"}, inputValues(w.page.Find("input[id^=button-]")))
	require.Contains(t, w.send("change", "remove-button", "row", "5").Refusal(), "arrived damaged")
}
