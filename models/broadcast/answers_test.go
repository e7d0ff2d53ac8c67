package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func asking(buttons ...content.WrittenButton) content.Content {
	return content.Content{DefaultLanguage: "en", Variants: map[string]content.Variant{"en": {Text: "Coming?", Buttons: [][]content.WrittenButton{buttons}}}}
}

func TestClaimSignsAnswerButtonsForTheirChatAndVersion(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(broadcast.Options{}).ID
	signed := func(call outbox.Call, number int) content.AnswerData {
		t.Helper()
		version, err := content.FindVersion(w.DB.With(t.Context()), id, number)
		require.NoError(t, err)
		data, ok := content.ParseAnswerData(call.Message.Buttons[0][0].Data)
		require.True(t, ok && data.SignedFor(version.AnswerSecret, call.ChatID))
		assert.False(t, data.SignedFor(version.AnswerSecret, call.ChatID+1))
		return data
	}
	w.Must(w.Broadcasts.Save(t.Context(), sendtest.Operator, id, asking(content.WrittenButton{Text: "Yes", Answer: "yes"}), nil))
	w.Must(w.Broadcasts.Preview(t.Context(), sendtest.Operator, id, 0))
	assert.True(t, signed(w.Drain()[0], 2).Preview)
	_, err := w.Broadcasts.CloseAnswers(t.Context(), sendtest.Operator, id)
	assert.ErrorContains(t, err, "sent nothing yet")

	w.Must(w.Confirm(id))
	w.Get(id)
	assert.False(t, signed(w.Drain()[0], 2).Preview)

	w.Revise(id, asking(content.WrittenButton{Text: "Maybe", Answer: "maybe"}))
	keys := func() map[string]int64 {
		results, err := w.Broadcasts.Results(t.Context(), sendtest.Operator, id)
		require.NoError(t, err)
		return results.Answers
	}
	assert.Equal(t, map[string]int64{"yes": 0}, keys(), "a version that is only saved offers nothing")
	w.Must(w.Broadcasts.Correct(t.Context(), sendtest.Operator, id, 3))
	w.Get(id)
	w.EndSpacing()
	assert.False(t, signed(w.Drain()[0], 3).Preview)
	assert.Equal(t, map[string]int64{"yes": 0, "maybe": 0}, keys())
}

func TestAnswersThatCannotDoWhatTheySayAreCaughtBeforeTheLaunch(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'other_bot', '', 'off')`)
	w.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (1, 'offers', 'Offers'), (2, 'news', 'News')`)
	id := w.Draft(broadcast.Options{}).ID
	for effects, refusal := range map[content.Effects]string{{Topic: "none"}: "does not have", {Tag: "a,b"}: "comma"} {
		_, err := w.Broadcasts.Save(t.Context(), sendtest.Operator, id, asking(content.WrittenButton{Text: "Yes", Answer: "yes", Effects: effects}), nil)
		assert.ErrorContains(t, err, refusal)
	}
	written := asking(content.WrittenButton{Text: "Yes", Answer: "yes", Effects: content.Effects{Topic: "offers"}})
	written.AnswersCloseAt = time.Now().Add(-time.Minute)
	w.Revise(id, written)
	_, err := w.Confirm(id)
	assert.ErrorContains(t, err, "closed before the message goes out")

	_, err = w.Broadcasts.Duplicate(t.Context(), sendtest.Operator, "", id, broadcast.Destination{BotID: 2})
	assert.ErrorContains(t, err, "@other_bot does not have")
	id = w.Must(w.Broadcasts.Duplicate(t.Context(), sendtest.Operator, "", id, broadcast.Destination{})).ID
	w.Preview(id)
	w.Exec(`UPDATE topics SET archived = true WHERE key = 'offers'`)
	_, err = w.Confirm(id)
	assert.ErrorContains(t, err, "is archived", "and the closing time was the original's")

	w.Exec(`UPDATE topics SET archived = false`)
	preflight, err := w.Broadcasts.Preflight(t.Context(), sendtest.Operator, id)
	require.NoError(t, err)
	assert.Empty(t, preflight.Blockers)
	require.Len(t, preflight.Warnings, 1)
	assert.Contains(t, preflight.Warnings[0].String(), "never forwarded")
}
