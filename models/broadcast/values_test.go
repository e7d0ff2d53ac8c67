package broadcast_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// launched has version 2 going out, which says text.
func launched(t *testing.T, w *sendtest.World, text string) int64 {
	t.Helper()
	id := w.Draft(plain).ID
	w.Revise(id, sendtest.Text(text))
	w.Must(w.Confirm(id))
	return w.Get(id).ID
}

// correct edits the copies to text, and returns what each edit says.
func correct(t *testing.T, w *sendtest.World, id int64, text string) map[int64]string {
	t.Helper()
	w.Revise(id, sendtest.Text(text))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, w.Get(id).Version))
	w.Get(id)
	w.EndSpacing()
	edits := map[int64]string{}
	for _, call := range w.Drain() {
		edits[call.ChatID] = call.Message.Text
	}
	return edits
}

func TestValuesOutlastACorrectionThatDropsThem(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`UPDATE subscribers SET attributes = '{"code": "A", "city": "Oslo"}'`)
	id := launched(t, w, "{{attr.code}}")
	w.Drain()
	require.Equal(t, "Oslo", correct(t, w, id, "{{attr.city}}")[1])
	w.Exec(`UPDATE subscribers SET attributes = '{"code": "B"}'`)
	require.Equal(t, "A Oslo", correct(t, w, id, "{{attr.code}} {{attr.city}}")[1])
}

func TestACopyThatMayHaveArrivedIsSentAgainWithTheSameValues(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`UPDATE subscribers SET attributes = '{"code": "A"}'`)
	id := launched(t, w, "{{attr.code}}")
	w.Next()
	w.Reap()
	w.Exec(`UPDATE subscribers SET attributes = '{"code": "B"}'`)
	_, err := w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{
		Selection: outbox.Selection{DeliveryID: w.Copy(id, 1).ID}, Decision: outbox.SendAgain, AcceptDuplicates: true,
	})
	require.NoError(t, err)
	w.SkipWaits()
	require.Equal(t, "A", w.Next().Call.Message.Text)
}

func TestACopyThatKeptNoValuesIsCorrectedFromTheHistory(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	w.Exec(`UPDATE subscribers SET attributes = '{"code": "A"}'`)
	id := launched(t, w, "Cdoe {{attr.code}}")
	w.Drain()
	w.Exec(`UPDATE broadcasts SET launched_at = now() - interval '2 hours'`)
	w.Exec(`UPDATE deliveries SET placeholder_values = NULL, claimed_at = now() - interval '1 hour', changed_at = now() - interval '59 minutes'`)
	// Chat 2's code changed long after its copy, and chat 3's at the same moment.
	w.Exec(`UPDATE subscribers SET attributes = '{"code": "B"}' WHERE chat_id > 1`)
	w.Exec(`
		INSERT INTO subscriber_events (subscriber_id, kind, source, before, at)
		SELECT id, 'changed', 'api', '{"attributes": {"code": "A"}}', now() - (chat_id - 2) * interval '1 hour' FROM subscribers WHERE chat_id > 1`)

	require.Equal(t, map[int64]string{1: "Code A", 2: "Code A"}, correct(t, w, id, "Code {{attr.code}}"))
	left, err := w.Broadcasts.Unamended(t.Context(), operator, id, models.PageRequest{})
	require.NoError(t, err)
	require.Len(t, left.Items, 1)
	require.Equal(t, outbox.ReasonValueNotKept, left.Items[0].Reason)
}

func TestAGapIsCountedInEachRecipientsOwnLanguage(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4)
	w.Exec(`UPDATE subscribers SET language = (ARRAY['en', 'en', 'de', 'fr'])[chat_id], first_name = (ARRAY['Ann', E'\u3164', '', ''])[chat_id]`)
	message := sendtest.Text("Hi {{first_name}}")
	message.Variants["de"] = content.Variant{Text: "Hallo"}
	id := w.Draft(plain).ID
	w.Revise(id, message)
	preflight, err := w.Broadcasts.Preflight(t.Context(), operator, id)
	require.NoError(t, err)
	require.Equal(t, broadcast.Gap{Recipients: 2, Placeholders: []string{"first_name"}}, preflight.Gap)
	refused(t, models.CodeConflict)(w.Confirm(id))

	w.Must(w.Broadcasts.Revise(t.Context(), operator, id, func(plan *broadcast.Plan) error {
		plan.Audience.Include = []audience.Rule{{Kind: audience.RuleProfile, Values: []string{"first_name"}}}
		return nil
	}))
	w.Must(w.Confirm(id))
	require.EqualValues(t, 1, w.Get(id).Counts.Total)
}

func TestANewerVersionMayNotOpenAGap(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	w.Revise(id, sendtest.Text("Your {{attr.plan}}"))

	_, err := w.Broadcasts.Resume(t.Context(), operator, id, 2)
	require.ErrorContains(t, err, "missing for 1 of the unsent copies")
	w.Exec(`UPDATE subscribers SET attributes = '{"plan": "gold"}' WHERE chat_id = 2`)
	_, err = w.Broadcasts.Correct(t.Context(), operator, id, 2)
	require.ErrorContains(t, err, "missing for 1 of the sent copies")
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 2))
}

func TestADraftStoredWithABadLinkIsNotLaunched(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	w.Exec(`INSERT INTO content_versions (broadcast_id, number, body, author) VALUES (?, 2, ?, 'operator')`, id, models.JSON(sendtest.Text(`<a href="htp://x.com">a</a>`)))
	w.Exec(`UPDATE broadcasts SET version = 2`)
	_, err := w.Broadcasts.Preview(t.Context(), operator, id, 0)
	require.ErrorContains(t, err, "htp://x.com")

	// An older release would have previewed it.
	w.Exec(`INSERT INTO deliveries (bot_id, broadcast_id, kind, version, language, chat_id, status) VALUES (?, ?, 'preview', 2, 'en', 42, 'sent')`, w.BotID, id)
	_, err = w.Confirm(id)
	require.ErrorContains(t, err, "htp://x.com")
}
