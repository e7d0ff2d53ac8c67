package broadcast_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// addPhoto sends a text to one chat, and returns the edit that is to give it a photo.
func addPhoto(t *testing.T) (w *sendtest.World, id int64, edit outbox.Job) {
	t.Helper()
	w = sendtest.New(t, 1)
	id = w.Launch(plain)
	w.Drain()
	w.Revise(id, w.Photo("first"))
	estimate, err := w.Broadcasts.EstimateCorrection(t.Context(), operator, id, 2)
	require.NoError(t, err)
	require.Empty(t, estimate.Unchangeable)
	w.Must(w.Broadcasts.Correct(t.Context(), operator, id, 2))
	w.Get(id)
	w.SkipWaits()
	edit = w.Next()
	require.Len(t, edit.Call.Files, 1)
	return w, id, edit
}

func TestAPhotoThatACorrectionAddedStaysUnderLaterOnes(t *testing.T) {
	w, id, edit := addPhoto(t)
	w.Settle(edit, sendtest.Delivered)

	w.Revise(id, sendtest.Text(strings.Repeat("x", 2000)))
	refused(t, models.CodeConflict)(w.Broadcasts.Correct(t.Context(), operator, id, 3))

	edit = correctTo(t, w, id, "fourth")
	require.Equal(t, content.FormFile, edit.Call.Message.Form())
	require.Empty(t, edit.Call.Files, "only the caption changes")
	estimate, err := w.Broadcasts.EstimateCorrection(t.Context(), operator, id, 4)
	require.NoError(t, err)
	require.Len(t, estimate.Unchangeable, 1)
}

func TestACorrectionFindsOutWhetherALostEditAddedItsPhoto(t *testing.T) {
	w, id, edit := addPhoto(t)
	w.Settle(edit, outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonAnswerLost})
	w.Exec(`UPDATE deliveries SET status = 'failed' WHERE kind = 'edit'`)

	edit = correctTo(t, w, id, "third")
	require.Equal(t, content.FormText, edit.Call.Message.Form())
	w.Settle(edit, cannotEdit)
	w.SkipWaits()
	edit = w.Next()
	require.Equal(t, content.FormFile, edit.Call.Message.Form())
	w.Settle(edit, cannotEdit)
	require.Equal(t, broadcast.AmendmentWithExceptions, amendment(t, w, id).State, "neither form is tried again")
}

func TestARecallDeletesAnAlbumItemByItemAndTellsWhatIsLeft(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{11, 12, 13}})
	w.Must(w.Broadcasts.Recall(t.Context(), operator, id))
	w.Get(id)
	next := func(want int64) outbox.Job {
		t.Helper()
		w.SkipWaits()
		job := w.Next()
		require.Equal(t, want, job.Call.MessageID)
		return job
	}
	requireTold := func(want outbox.AmendmentResult, words string) {
		t.Helper()
		told, err := w.Broadcasts.Recipient(t.Context(), operator, id, 1)
		require.NoError(t, err)
		require.Equal(t, want, told.AmendmentResult)
		require.Contains(t, told.Explanation.String()+told.Next.String(), words)
	}
	deleted := outbox.Outcome{Kind: outbox.Delivered}

	w.Settle(next(11), deleted)
	require.Empty(t, w.Claim().Jobs, "the next item waits for the chat's spacing")
	requireTold(outbox.RecallWaiting, "2 of its 3 items")
	w.Settle(next(12), outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: time.Minute})
	next(12)
	w.Reap()
	w.Settle(next(12), outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonCannotDelete})
	require.Equal(t, broadcast.AmendmentUnderWay, amendment(t, w, id).State)
	w.Settle(next(13), deleted)

	require.Equal(t, broadcast.AmendmentWithExceptions, amendment(t, w, id).State)
	requireTold(outbox.PartlyRecalled, "1 of its 3 items")
	left, err := w.Broadcasts.Unamended(t.Context(), operator, id, models.PageRequest{})
	require.NoError(t, err)
	require.Equal(t, []outbox.AlbumItem{
		{MessageID: 11, Deleted: true}, {MessageID: 12, Reason: outbox.ReasonCannotDelete}, {MessageID: 13, Deleted: true},
	}, left.Items[0].AlbumItems)

	again := outbox.Selection{BroadcastID: id, Kind: outbox.KindDelete, Status: outbox.Failed, Reason: outbox.ReasonCannotDelete}
	_, err = w.Outbox.Decide(t.Context(), operator, outbox.DecisionRequest{Selection: again, Decision: outbox.SendAgain})
	require.NoError(t, err)
	w.Settle(next(12), deleted)
	require.Equal(t, broadcast.AmendmentDone, amendment(t, w, id).State)
	requireTold(outbox.Recalled, "deleted by a recall")
}
