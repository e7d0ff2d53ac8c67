package content_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

func withAnswers(t *testing.T, english, russian string) (c content.Content) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(`{"default_language": "en", "variants": {
		"en": {"text": "Coming?", "buttons": [[`+english+`]]}, "ru": {"text": "Придёте?", "buttons": [[`+russian+`]]}}}`), &c))
	return c
}

func TestAnswersThatWouldNotAddUpAreRefused(t *testing.T) {
	t.Parallel()
	const yes, link = `{"text": "Yes", "answer": "yes"}`, `{"text": "Map", "url": "https://example.com/"}`
	for russian, field := range map[string]string{
		`{"text": "Да", "answer": "da"}`:                                                  "[0][0].answer",
		`{"text": "Да", "answer": "yes", "tag": "keen"}`:                                  "[0][0].answer",
		`{"text": "Да", "answer": " "}`:                                                   "[0][0].answer",
		`{"text": "Да", "answer": "yes", "url": "https://example.com/"}`:                  "[0][0]",
		`{"text": "Да", "answer": "yes", "attribute": "plan"}`:                            "[0][0].value",
		`{"text": "Да", "answer": "yes", "value": "pro"}`:                                 "[0][0].attribute",
		`{"text": "Да", "answer": "yes", "attribute": "a b", "value": "x"}`:               "[0][0].attribute",
		`{"text": "Да", "answer": "yes", "attribute": "a", "value": "{{first_name}}"}`:    "[0][0].value",
		yes + `, {"text": "Карта", "url": "https://example.com/", "tag": "looked at it"}`: "[0][1].answer",
		yes + "," + yes: "[0][1].answer",
		link:            "",
	} {
		refusal, refused := errors.AsType[*models.Error](withAnswers(t, yes, russian).Validate())
		require.True(t, refused, russian)
		assert.Equal(t, "variants.ru.buttons"+field, refusal.Field, russian)
	}
	for key, valid := range map[string]bool{strings.Repeat("я", 64): true, strings.Repeat("я", 65): false, "a,b": false, `a\nb`: false} {
		button := `{"text": "Yes", "answer": "` + key + `"}`
		assert.Equal(t, valid, withAnswers(t, button, link+","+button).Validate() == nil, key)
	}
}

func TestAnswerHasTheSameDataInEveryLanguageAndItAlwaysFits(t *testing.T) {
	t.Parallel()
	long := `{"text": "Long", "answer": "` + strings.Repeat("я", 64) + `"}`
	template, err := content.Compile(withAnswers(t, long+`, {"text": "No", "answer": "no"}`, `{"text": "Нет", "answer": "no"}, `+long))
	require.NoError(t, err)
	values := content.Values{Signer: content.AnswerSigner{BroadcastID: math.MaxInt64, Version: 1000, Secret: "made-up", ChatID: -1001234567890}}
	english, russian := template.Render("en", values), template.Render("ru", values)
	require.NoError(t, english.Validate())
	assert.Equal(t, english.Buttons[0][0].Data, russian.Buttons[0][1].Data)
	assert.NotEqual(t, english.Buttons[0][0].Data, english.Buttons[0][1].Data)
	assert.False(t, english.HasCallbacks())

	copied := content.Single{Text: "Hi", Buttons: [][]content.WrittenButton{{{Text: "Go", CallbackData: english.Buttons[0][0].Data}}}}
	_, _, err = copied.Fill("en", content.Values{}, i18n.Text{})
	assert.ErrorContains(t, err, "only Sluice can make")
	copied.Buttons[0][0].CallbackData = "sluice:answer:42"
	own, _, err := copied.Fill("en", content.Values{}, i18n.Text{})
	require.NoError(t, err)
	assert.True(t, own.HasCallbacks(), "a team's data that only begins alike stays theirs")

	copied.Buttons[0][0] = content.WrittenButton{Text: "Yes", Answer: "yes"}
	_, _, err = copied.Fill("en", content.Values{}, i18n.Text{})
	assert.ErrorContains(t, err, "a direct message takes no answer button")
}
