package console_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestComposerKeepsAnAnswerTheSameInEveryLanguage(t *testing.T) {
	t.Parallel()
	w := startWriting(t)
	value := func(selector string) string { return w.page.Find(selector).AttrOr("value", "missing") }
	w.send("variants.en.text", "Coming?", "change", "add-answer", "row", "0")
	w.send("change", "add-answer", "row", "0")
	require.Empty(t, value("#answer-0-0"), "an answer stays one while it is blank")

	w.send("variants.en.buttons[0][0].text", "Yes, please!", "variants.en.buttons[0][1].text", "👎", "answers_close_at", "2999-03-30T18:00",
		"change", "add-language", "language", "de")
	assert.Equal(t, [2]string{"yes_please", "👎"}, [2]string{value("#answer-0-0"), value("#answer-0-1")})
	w.send("variants.de.buttons[0][0].text", "Ja", "variants.de.buttons[0][0].tag", "keen", "change", "remove-button", "row", "0", "index", "1")
	assert.Contains(t, w.send().Text("#composer-outcome"), "German lacks the answer “👎”")
	w.send("change", "add-answer", "row", "0")
	assert.Equal(t, "👎", value("#answer-0-1"))

	assert.Contains(t, w.send("answers_close_at", "202600-03-30T18:00").Text("#composer-outcome"), "too far from today")
	assert.Contains(t, w.send("answers_close_at", "2999-03-30T18:00").Text("#composer-outcome"), "Saved as version 1")
	w.page = w.Get(writePage + "?language=en")
	assert.Equal(t, [2]string{"keen", "2999-03-30T18:00"}, [2]string{value("#tag-0-0"), value("#answers_close_at")})
	assert.Contains(t, w.send().Text("#composer-outcome"), "Nothing has changed")

	w.send("change", "remove-language", "language", "de")
	w.send("change", "remove-button", "row", "0", "index", "0")
	w.send("change", "remove-button", "row", "0", "index", "0")
	require.Equal(t, "missing", value("#answers_close_at"))
	assert.NotContains(t, w.page.Text("body"), "nothing to close", "the closing time goes with the last answer")
}
