package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

func TestPauseStopsAndResumeTakesOnlyTheRest(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	require.Empty(t, w.Claim().Jobs)

	for range 2 {
		w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 0))
	}
	w.EndSpacing()
	require.Equal(t, []int64{2, 3}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
	refused(t, models.CodeConflict)(w.Broadcasts.Pause(t.Context(), operator, id))
}

func TestPauseWaitsForTheClaimInProgress(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	claim := w.DB.With(t.Context()).Begin()
	defer claim.Rollback()
	require.NoError(t, lane.Lock(claim, w.BotID))

	paused := make(chan error, 1)
	go func() {
		_, err := w.Broadcasts.Pause(t.Context(), operator, id)
		paused <- err
	}()
	require.Eventually(t, func() bool {
		var waiting bool
		err := w.DB.With(t.Context()).Raw(`SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&waiting).Error
		return err == nil && waiting
	}, 20*time.Second, 10*time.Millisecond)
	claim.Rollback()
	require.NoError(t, <-paused)
}

func TestBroadcastThatWaitsForALockDoesNotKeepAnotherFromStarting(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Launch(broadcast.Options{CanaryCount: 1})
	next := w.Draft(plain).ID
	w.Preview(next)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Must(w.Confirm(next))
	// The pause after the canary needs the lane.
	stuck := w.DB.With(t.Context()).Begin()
	defer stuck.Rollback()
	require.NoError(t, lane.Lock(stuck, w.BotID))

	_, err := w.Broadcasts.Advance(t.Context())
	require.ErrorContains(t, err, "55P03", "PostgreSQL's code for a wait that was given up")
	require.Equal(t, outbox.Pending, w.Copy(next, 1).Status)
}

func TestResumeMovesTheRestOnlyToAPreviewedVersion(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	w.Must(w.Broadcasts.Save(t.Context(), operator, id, sendtest.Text("second"), nil))
	refused(t, models.CodeConflict)(w.Broadcasts.Resume(t.Context(), operator, id, 2))

	w.Preview(id)
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 2))
	require.Equal(t, "second", w.Drain()[0].Message.Text)
	require.Equal(t, 1, w.Copy(id, 1).Version)
	require.Equal(t, 2, w.Copy(id, 2).Version)
}

func TestCancelStopsTheEnqueueingAndClosesWhatComesBack(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(4500)...)
	id := w.Draft(plain).ID
	w.Preview(id)
	w.Must(w.Confirm(id))
	_, err := w.Broadcasts.Advance(t.Context())
	require.NoError(t, err)
	arrives, bounces := w.Next(), w.Next()

	copied := w.Must(w.Broadcasts.Cancel(t.Context(), operator, id)).Counts.Total
	require.Empty(t, w.Claim().Jobs)
	require.Nil(t, w.Get(id).FinishedAt, "two calls are in flight")
	w.Settle(arrives, sendtest.Delivered)
	w.Settle(bounces, outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: time.Hour})

	require.Equal(t, outbox.Counts{Total: copied, Sent: 1, Cancelled: copied - 1}, w.Get(id).Counts)
	require.NotNil(t, w.Get(id).FinishedAt)
	refused(t, models.CodeConflict)(w.Broadcasts.Resume(t.Context(), operator, id, 0))
}

func TestACanaryPausesAfterItsRecipientsAndTheirRetries(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(10)...)
	id := w.Launch(broadcast.Options{CanaryPercent: 25})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.NeverWritten, Reason: outbox.ReasonNoConnection})
	w.Exec(`UPDATE deliveries SET due_at = due_at + interval '1 hour' WHERE status = 'retry'`)
	require.Equal(t, []int64{2, 3}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)

	w.SkipWaits()
	require.Equal(t, []int64{1}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, outbox.StopCanary, w.Get(id).StopCause)
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 0))
	require.Len(t, w.Drain(), 7)
}

func TestAStarsCapPausesBeforeItIsPassed(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(25)...)
	w.Exec(`UPDATE bots SET paid = true`)
	id := w.Launch(broadcast.Options{Paid: true, StarsCap: 1})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonTimeout})
	require.Len(t, w.Drain(), 9, "a refusal costs nothing, and an unknown may have cost")
	require.Equal(t, outbox.StopStarsCap, w.Get(id).StopCause)
	refused(t, models.CodeConflict)(w.Broadcasts.Resume(t.Context(), operator, id, 0))

	w.Must(w.Broadcasts.Tune(t.Context(), operator, id, broadcast.Tuning{StarsCap: new(int64(2))}))
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 0))
	require.Len(t, w.Drain(), 10)
}

func TestAnExpiryEndsWhatIsUnsentEvenWhilePaused(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(broadcast.Options{ExpiresAt: new(time.Now().Add(time.Hour))})
	w.Settle(w.Next(), sendtest.Delivered)
	w.Exec(`UPDATE broadcasts SET expires_at = now()`)
	require.Empty(t, w.Claim().Jobs)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))

	require.Equal(t, outbox.Counts{Total: 3, Sent: 1, Expired: 2}, w.Get(id).Counts)
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
}

func TestALargeSendNeedsASecondPerson(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	w.Exec(`UPDATE bots SET approval_above = 2`)
	theirToken, colleague := operator, operator
	theirToken.Name, colleague.UserID = "a token", 2
	id := w.Draft(plain).ID
	approve := func(approver account.Actor, version int) (broadcast.Broadcast, error) {
		w.Must(w.Broadcasts.RequestApproval(t.Context(), operator, id))
		return w.Broadcasts.Approve(t.Context(), approver, id, broadcast.Confirmation{Version: version, Recipients: 3})
	}
	w.Preview(id)
	refused(t, models.CodeConflict)(w.Confirm(id))
	refused(t, models.CodeForbidden)(approve(theirToken, 1))
	refused(t, models.CodeConflict)(w.Confirm(id))

	w.Must(approve(colleague, 1))
	w.Exec(`UPDATE subscribers SET language = 'en'`)
	w.Must(w.Broadcasts.Revise(t.Context(), operator, id, func(plan *broadcast.Plan) error {
		plan.Audience.Languages = []string{"en"}
		return nil
	}))
	refused(t, models.CodeConflict)(w.Confirm(id))

	w.Must(approve(colleague, 1))
	w.Revise(id, sendtest.Text("second"))
	refused(t, models.CodeConflict)(w.Confirm(id))

	w.Must(approve(colleague, 2))
	w.Must(w.Confirm(id))
	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	w.Revise(id, sendtest.Text("third"))
	refused(t, models.CodeConflict)(w.Broadcasts.Resume(t.Context(), operator, id, 3))
	refused(t, models.CodeConflict)(w.Broadcasts.Correct(t.Context(), operator, id, 3))
	w.Must(approve(colleague, 3))
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 3))
}

func TestProgressTellsPaceTimeLeftAndWhyItWaits(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(3)...)
	id := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Exec(`UPDATE deliveries SET due_at = now() + interval '1 hour' WHERE status = 'pending'`)
	w.Exec(`UPDATE count_changes SET at = now() + interval '1 minute'`)

	live, err := w.Broadcasts.Live(t.Context(), account.Actor{Role: account.Support, Bots: account.AllBots()})
	require.NoError(t, err)
	require.Len(t, live, 1)
	require.Equal(t, id, live[0].Broadcast.ID)
	require.Positive(t, live[0].Pace)
	require.InDelta(t, 3600, live[0].SecondsLeft, 60)
	require.NotNil(t, live[0].IdleUntil)
}

func TestListFiltersAndPages(t *testing.T) {
	w := sendtest.New(t, 1)
	running, older, newer := w.Launch(plain), w.Draft(plain).ID, w.Draft(plain).ID
	list := func(actor account.Actor, filter broadcast.Filter) (ids []int64) {
		for page := (models.PageRequest{Limit: 1}); ; {
			found, err := w.Broadcasts.List(t.Context(), actor, filter, page)
			require.NoError(t, err)
			for _, b := range found.Items {
				ids = append(ids, b.ID)
			}
			if page.After = found.Next; page.After == "" {
				return ids
			}
		}
	}
	require.Equal(t, []int64{newer, older, running}, list(operator, broadcast.Filter{Search: "MADE-up"}))
	require.Equal(t, []int64{running}, list(operator, broadcast.Filter{Status: outbox.BroadcastRunning}))
	require.Empty(t, list(operator, broadcast.Filter{Search: "%"}))
	require.Empty(t, list(account.Actor{Role: account.Admin, Bots: account.OnlyBots(2)}, broadcast.Filter{}), "a token of another bot")
}
