package broadcast_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func withCallback(data string) content.Content {
	c := sendtest.Text("Your cart")
	c.Variants["en"] = content.Variant{Text: "Your cart", Buttons: [][]content.WrittenButton{{{Text: "Open", CallbackData: data}}}}
	return c
}

func dataByChat(calls []outbox.Call) map[int64]string {
	data := map[int64]string{}
	for _, call := range calls {
		data[call.ChatID] = call.Message.Buttons[0][0].Data
	}
	return data
}

func requireRefusal(t *testing.T, err error, code models.Code, words string) {
	t.Helper()
	require.ErrorContains(t, err, words)
	require.Equal(t, code, models.CodeOf(err))
}

const nobodyAnswers = "nobody would answer a callback button"

func TestCallbackDataIsFilledInAndNeverCut(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	setCart := func(chatID int64, cart string) {
		w.Exec(`UPDATE subscribers SET attributes = jsonb_build_object('cart', ?::text) WHERE chat_id = ?`, cart, chatID)
	}
	id := w.Draft(broadcast.DefaultOptions()).ID
	w.Revise(id, withCallback("{{attr.cart|none}}"))

	for cart, words := range map[string]string{strings.Repeat("я", 33): "takes 66 bytes", "leave:1": "begins with “leave:”"} {
		setCart(1, cart)
		_, err := w.Confirm(id)
		requireRefusal(t, err, models.CodeConflict, "does not fit for 1 of the recipients")
		require.ErrorContains(t, err, words)
	}
	longest := strings.Repeat("<", 64)
	setCart(1, longest)
	w.Must(w.Confirm(id))
	w.Get(id)

	setCart(3, "join:1")
	require.Equal(t, map[int64]string{1: longest, 2: "none"}, dataByChat(w.Drain()))
	require.Equal(t, outbox.ReasonUnfitValue, w.Copy(id, 3).Reason)

	// The copy keeps the value that it was sent with, which leaves no room.
	setCart(1, "7")
	w.Revise(id, withCallback("c:{{attr.cart|none}}"))
	_, err := w.Broadcasts.Correct(t.Context(), operator, id, 3)
	requireRefusal(t, err, models.CodeConflict, "takes 66 bytes")
}

func TestCallbackDataFromASheetNamesTheLineThatDoesNotFit(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Draft(broadcast.DefaultOptions()).ID
	attach := func(second string) {
		w.AttachRows(id, []string{"id"}, map[int64][]string{1: {"41"}, 2: {second}})
	}
	attach(strings.Repeat("9", 59))
	w.Revise(id, withCallback("order:{{row.id}}"))
	_, err := w.Confirm(id)
	requireRefusal(t, err, models.CodeConflict, "line 3")

	attach("042")
	w.Must(w.Confirm(id))
	w.Get(id)
	require.Equal(t, map[int64]string{1: "order:41", 2: "order:042"}, dataByChat(w.Drain()))
}

func TestCallbackButtonsGoOutOnlyWhileTheTeamsProgramTakesTheUpdates(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	setMode := func(mode string) {
		w.Exec(`UPDATE bots SET updates = ?, heard_at = now() + interval '1 minute', catching_up_since = NULL`, mode)
	}
	prepare := func(options broadcast.Options) int64 {
		id := w.Draft(options).ID
		w.Revise(id, withCallback("cart:42"))
		return id
	}
	draft, running := prepare(broadcast.DefaultOptions()), prepare(broadcast.DefaultOptions())
	scheduled := prepare(broadcast.Options{SendAt: "2999-01-01T09:00"})
	w.Must(w.Confirm(scheduled))
	w.Must(w.Confirm(running))
	w.Get(running)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Revise(running, withCallback("cart:43"))

	setMode("poll")
	_, err := w.Broadcasts.Save(t.Context(), operator, draft, withCallback("cart:44"), nil)
	requireRefusal(t, err, models.CodeInvalid, nobodyAnswers)
	toMend := w.Must(w.Broadcasts.Duplicate(t.Context(), operator, "", running, broadcast.Destination{})).ID
	_, err = w.Broadcasts.Preview(t.Context(), operator, toMend, 0)
	requireRefusal(t, err, models.CodeConflict, nobodyAnswers)
	w.Must(w.Broadcasts.Save(t.Context(), operator, toMend, sendtest.Text("No button"), nil))
	_, err = w.Confirm(draft)
	requireRefusal(t, err, models.CodeConflict, nobodyAnswers)
	_, err = w.Broadcasts.Correct(t.Context(), operator, running, 3)
	requireRefusal(t, err, models.CodeConflict, nobodyAnswers)

	w.Exec(`UPDATE broadcasts SET starts_at = now() WHERE id = ?`, scheduled)
	require.Equal(t, outbox.StopNoProgram, w.Get(scheduled).StopCause)
	require.Nil(t, w.Get(scheduled).LaunchedAt)

	job := w.Next()
	outcome, skipped := job.Skipped()
	require.True(t, skipped)
	w.Settle(job, outcome)
	require.Equal(t, outbox.StopNoProgram, w.Get(running).StopCause)
	_, err = w.Broadcasts.Resume(t.Context(), operator, running, 0)
	requireRefusal(t, err, models.CodeConflict, nobodyAnswers)

	setMode("off")
	w.Must(w.Broadcasts.Resume(t.Context(), operator, running, 0))
	w.SkipWaits()
	require.Equal(t, map[int64]string{2: "cart:42"}, dataByChat(w.Drain()))
}
