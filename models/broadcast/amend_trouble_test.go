package broadcast_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func TestAnErasedChatWithTwoCopiesIsOneException(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	w.Next()
	w.Reap()
	_, err := w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: outbox.SendAgain, AcceptDuplicates: true})
	require.NoError(t, err)
	require.Len(t, drainKinds(w, id)[outbox.KindCopy], 2)
	w.Exec(`UPDATE deliveries SET chat_id = ? + id WHERE kind = 'copy'`, int64(subscriber.ErasedChatBase))

	requireTwoChats := func(reach broadcast.AmendmentEstimate, err error) {
		t.Helper()
		require.NoError(t, err)
		require.EqualValues(t, 2, reach.WithoutMessageID)
		require.Empty(t, drainKinds(w, id))
		progress := amendment(t, w, id)
		require.Equal(t, broadcast.AmendmentWithExceptions, progress.State)
		require.EqualValues(t, 2, progress.WithoutMessageID)
		listed, err := w.Broadcasts.Unamended(t.Context(), operator, id, models.PageRequest{})
		require.NoError(t, err)
		require.Len(t, listed.Items, 2)
	}
	w.Revise(id, sendtest.Text("second"))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, 2))
	requireTwoChats(w.Broadcasts.EstimateCorrection(t.Context(), operator, id, 2))
	w.Must(w.Broadcasts.Recall(t.Context(), operator, id))
	requireTwoChats(w.Broadcasts.EstimateRecall(t.Context(), operator, id))
}

func TestManyUnrecognisedRefusalsInARowHaltACorrection(t *testing.T) {
	const toHalt, chats = 50, 105
	odd := outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonUnrecognised, Description: "Bad Request: made up"}
	w := sendtest.New(t, sendtest.Chats(chats)...)
	id := w.Launch(plain)
	require.Len(t, w.Drain(), chats)
	answer := func(times int, outcome outbox.Outcome, want broadcast.AmendmentState) {
		t.Helper()
		for range times {
			w.Settle(w.Next(), outcome)
		}
		require.Equal(t, want, amendment(t, w, id).State)
	}
	w.Settle(correctTo(t, w, id, "second"), cannotEdit)
	answer(toHalt, cannotEdit, broadcast.AmendmentUnderWay)
	answer(toHalt-1, odd, broadcast.AmendmentUnderWay)

	// Both a new correction and an edit that works start the count again.
	w.Settle(correctTo(t, w, id, "third"), odd)
	answer(1, sendtest.Delivered, broadcast.AmendmentUnderWay)
	answer(toHalt-1, odd, broadcast.AmendmentUnderWay)
	answer(1, odd, broadcast.AmendmentHalted)
	require.Empty(t, drainKinds(w, id))
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)

	rest := outbox.Selection{BroadcastID: id, Kind: outbox.KindEdit, Version: 3, Status: outbox.Failed, Reason: outbox.ReasonCorrectionHalted}
	_, err := w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: rest, Decision: outbox.SendAgain})
	require.NoError(t, err)
	answer(1, odd, broadcast.AmendmentUnderWay)
	require.Len(t, w.Drain(), chats-toHalt-3)
}
