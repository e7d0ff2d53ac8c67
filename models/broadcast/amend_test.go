package broadcast_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// drainKinds runs the chores, delivers what is due, and returns the chats by kind of call.
func drainKinds(w *sendtest.World, id int64) map[outbox.Kind][]int64 {
	w.Get(id)
	w.SkipWaits()
	chats := map[outbox.Kind][]int64{}
	for _, call := range w.Drain() {
		chats[call.Kind] = append(chats[call.Kind], call.ChatID)
	}
	return chats
}

func amendment(t *testing.T, w *sendtest.World, id int64) *broadcast.AmendmentProgress {
	t.Helper()
	w.Get(id)
	progress, err := w.Broadcasts.Progress(t.Context(), operator, id)
	require.NoError(t, err)
	return progress.Amendment
}

func TestCorrectEditsTheSentMovesTheRestAndCatchesTheInFlight(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	inFlight := w.Next()
	refused(t, models.CodeConflict)(w.Broadcasts.Correct(t.Context(), operator, id, 1))
	w.Revise(id, sendtest.Text("second"))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, 2))

	require.Equal(t, map[outbox.Kind][]int64{outbox.KindEdit: {1}, outbox.KindCopy: {3}}, drainKinds(w, id))
	require.False(t, amendment(t, w, id).Done)

	w.Settle(inFlight, sendtest.Delivered)
	w.Get(id)
	w.SkipWaits()
	edit := w.Next()
	require.Equal(t, outbox.Call{Kind: outbox.KindEdit, ChatID: 2, Message: content.Message{Text: "second"}, MessageID: 7}, edit.Call)
	w.Settle(edit, sendtest.Delivered)
	require.True(t, amendment(t, w, id).Done)
	require.Equal(t, outbox.Counts{Total: 3, Sent: 3}, w.Get(id).Counts, "edits are not counted")
}

func TestRecallCancelsTheRestAndOutranksACorrection(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{0}})
	lost := w.Next()
	w.Reap()
	w.Revise(id, sendtest.Text("second"))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, 2))
	w.Get(id)

	estimate, err := w.Broadcasts.EstimateRecall(t.Context(), operator, id)
	require.NoError(t, err)
	require.Equal(t, broadcast.AmendmentEstimate{Copies: 1, Unsent: 1, WithoutMessageID: 2, Unchangeable: []i18n.Text{}}, estimate)
	require.Equal(t, outbox.BroadcastCancelled, w.Must(w.Broadcasts.Recall(t.Context(), operator, id)).Status)
	require.Equal(t, map[outbox.Kind][]int64{outbox.KindDelete: {1}}, drainKinds(w, id))
	require.True(t, amendment(t, w, id).Done)
	require.Equal(t, outbox.ReasonNoMessageID, amendment(t, w, id).Reasons[0].Reason)

	w.Settle(lost, sendtest.Delivered)
	require.Equal(t, map[outbox.Kind][]int64{outbox.KindDelete: {3}}, drainKinds(w, id), "a late answer names the message")
}

func TestALateAnswerEndsTheDoubtAboutItsOwnCallOnly(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	decide := func(decision outbox.Decision) {
		_, err := w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: decision, AcceptDuplicates: true})
		require.NoError(t, err)
	}
	unfound := func() int64 {
		estimate, err := w.Broadcasts.EstimateRecall(t.Context(), operator, id)
		require.NoError(t, err)
		return estimate.WithoutMessageID
	}
	late := w.Next()
	w.Reap()
	decide(outbox.GiveUp)
	require.EqualValues(t, 1, unfound())
	w.Settle(late, sendtest.Delivered)
	require.Zero(t, unfound())

	id = w.Launch(plain)
	w.SkipWaits()
	w.Next()
	w.Reap()
	decide(outbox.SendAgain)
	w.Revise(id, sendtest.Text("second"))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, 2))
	require.Equal(t, map[outbox.Kind][]int64{outbox.KindCopy: {1}}, drainKinds(w, id))
	require.Equal(t, broadcast.AmendmentWithExceptions, amendment(t, w, id).State, "the first call may have left version 1")
}

func TestRecallSaysWhatIsTooOld(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Exec(`UPDATE count_changes SET at = at - interval '3 days'`)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Exec(`UPDATE broadcasts SET launched_at = launched_at - interval '3 days'`)
	estimate, err := w.Broadcasts.EstimateRecall(t.Context(), operator, id)
	require.NoError(t, err)
	require.EqualValues(t, 1, estimate.TooOld)
}

func TestACorrectionSaysWhatAnEditCannotDo(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	w.Revise(id, w.Photo("caption"))
	w.Must(w.Confirm(id))
	require.Len(t, drainKinds(w, id)[outbox.KindCopy], 1)

	w.Revise(id, sendtest.Text(strings.Repeat("x", 2000)))
	refused(t, models.CodeConflict)(w.Broadcasts.Correct(t.Context(), operator, id, 3))
	require.Equal(t, 2, w.Get(id).SendingVersion)

	w.Revise(id, sendtest.Text("no photo"))
	estimate, err := w.Broadcasts.EstimateCorrection(t.Context(), operator, id, 4)
	require.NoError(t, err)
	require.Len(t, estimate.Unchangeable, 1)
	require.Contains(t, estimate.Unchangeable[0].String(), "attachments")
}

var cannotEdit = outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonCannotEdit}

// correctTo starts a correction to a new version, and returns its first edit.
func correctTo(t *testing.T, w *sendtest.World, id int64, text string) outbox.Job {
	t.Helper()
	w.Revise(id, sendtest.Text(text))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, w.Get(id).Version))
	w.Get(id)
	w.SkipWaits()
	return w.Next()
}

func TestLookUpNamesTheVersionThatAFailedAmendmentLeft(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Drain()
	w.Settle(correctTo(t, w, id, "second"), sendtest.Delivered)
	w.Settle(correctTo(t, w, id, "third"), cannotEdit)
	told, err := w.Broadcasts.Recipient(t.Context(), operator, id, 1)
	require.NoError(t, err)
	require.Contains(t, told.Explanation.String(), "It was later corrected to version 2. It was left unchanged by the correction to version 3.")
}

func TestAReplacedEditCannotComeBackToReview(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Drain()
	w.Settle(correctTo(t, w, id, "second"), outbox.Outcome{Kind: outbox.FloodedUnclearly, Reason: outbox.ReasonFloodUnclear})
	_, err := w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id, Kind: outbox.KindEdit}, Decision: outbox.GiveUp})
	require.NoError(t, err)
	w.Must(w.Broadcasts.Recall(t.Context(), operator, id))
	decided, err := w.Outbox.DecidedGroups(t.Context(), operator)
	require.NoError(t, err)
	require.Empty(t, decided)
}

func TestADecisionThatQueuesNothingLeavesARecallDone(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Next()
	w.Reap()
	w.Must(w.Broadcasts.Recall(t.Context(), operator, id))
	require.True(t, amendment(t, w, id).Done)
	_, err := w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: outbox.MarkSent})
	require.NoError(t, err)
	progress, err := w.Broadcasts.Progress(t.Context(), operator, id)
	require.NoError(t, err)
	require.Equal(t, broadcast.AmendmentWithExceptions, progress.Amendment.State)
}

func TestACorrectionToAVersionThatDoesNotExistIsRefused(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Drain()
	for _, version := range []int{-1, 0, 2, 1 << 40} {
		_, err := w.Broadcasts.Correct(t.Context(), operator, id, version)
		require.ErrorAs(t, err, new(*models.Error), "version %d", version)
	}
}

func TestThePlannerHearsOfALargeCorrection(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Drain()
	w.Exec(`
		INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id, status, version, language, message_ids)
		SELECT bot_id, broadcast_id, kind, generate_series(2, 2100), status, version, language, message_ids FROM deliveries WHERE kind = 'copy'`)
	w.Revise(id, sendtest.Text("Mended"))
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, 2))
	w.Get(id)
	var known float64
	require.NoError(t, w.DB.With(t.Context()).Raw(`SELECT reltuples FROM pg_class WHERE relname = 'deliveries_amendments'`).Scan(&known).Error)
	require.Positive(t, known)
}
