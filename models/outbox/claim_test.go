package outbox_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

var plain = broadcast.Options{}

func reply(t *testing.T, w *sendtest.World, chatID int64, text string) {
	t.Helper()
	message := outbox.SingleMessage{BotID: w.BotID, ChatID: chatID, Kind: outbox.KindReply, Key: text, Message: content.Message{Text: text}}
	require.NoError(t, outbox.Enqueue(w.DB.With(t.Context()), message))
}

// claimSaved claims with a full 25 ms of permits saved, whatever the machine's speed.
func claimSaved(t *testing.T, w *sendtest.World, busy int) outbox.Grant {
	t.Helper()
	w.Exec(`UPDATE lanes SET next_slot = clock_timestamp() - interval '25 ms', next_free_slot = 'epoch'`)
	grants, err := w.Outbox.NewClaimer().Claim(t.Context(), []outbox.WorkRequest{{BotID: w.BotID, Busy: busy}})
	require.NoError(t, err)
	return grants[0]
}

func TestRepliesGoAheadOfCopies(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Launch(plain)
	reply(t, w, 50, "hello")
	require.Equal(t, []int64{50, 1, 2}, sendtest.ChatsOf(w.Drain()))
}

func TestAKeyIsEnqueuedOnce(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "hello")
	reply(t, w, 51, "hello")
	require.Equal(t, []int64{50}, sendtest.ChatsOf(w.Drain()))
}

func TestAStaleReplyExpires(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "stale")
	reply(t, w, 51, "fresh")
	w.Exec(`UPDATE deliveries SET expires_at = expires_at - interval '24 hours' WHERE chat_id = 50`)
	require.Equal(t, []int64{51}, sendtest.ChatsOf(w.Drain()))
}

func TestAfterALongWaitEachChatGetsOneReply(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "one")
	reply(t, w, 50, "two")
	reply(t, w, 51, "three")
	w.Exec(`UPDATE deliveries SET changed_at = changed_at - interval '1 hour', expires_at = expires_at - interval '1 hour'`)
	w.Next()
	w.Exec(`UPDATE chat_rests SET until = until + interval '1 hour'`)
	require.Equal(t, "three", w.Next().Call.Message.Text)
	require.EqualValues(t, 1, countRows(t, w, `status = 'expired'`))
}

func TestAChatKeepsItsSpacingWhileOthersGoOn(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "one")
	reply(t, w, 50, "two")
	reply(t, w, -60, "three")
	require.Equal(t, "one", w.Next().Call.Message.Text)
	w.Exec(`UPDATE chat_rests SET until = until + interval '1 hour'`)
	require.Equal(t, "three", w.Next().Call.Message.Text)
	require.Empty(t, w.Claim().Jobs)

	var spacings []float64
	require.NoError(t, w.DB.With(t.Context()).Raw(`
		SELECT extract(epoch FROM r.until - d.claimed_at)::float8 FROM chat_rests r JOIN deliveries d USING (chat_id)
		WHERE d.claimed_at IS NOT NULL ORDER BY d.id`).Scan(&spacings).Error)
	require.Equal(t, []float64{3601.05, 3.05}, spacings)
}

func TestNoPermitNoClaim(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Launch(plain)
	w.Exec(`UPDATE lanes SET next_slot = now() + interval '1 hour'`)
	grants, err := w.Outbox.NewClaimer().Claim(t.Context(), []outbox.WorkRequest{{BotID: w.BotID}})
	require.NoError(t, err)
	require.Empty(t, grants[0].Jobs)
	require.WithinDuration(t, time.Now().Add(time.Hour), grants[0].Next, time.Minute)
}

func TestAFullPoolClaimsNothing(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Launch(plain)
	grant := claimSaved(t, w, 30)
	require.Empty(t, grant.Jobs)
	require.True(t, grant.PoolFull)
	require.Len(t, claimSaved(t, w, 29).Jobs, 1)
}

func TestBroadcastsTakeTurnsUnlessOneGoesFirst(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(4)...)
	first, second := w.Launch(plain), w.Launch(plain)
	sendOne := func() {
		w.EndSpacing()
		w.Settle(w.Next(), sendtest.Delivered)
	}
	for range 4 {
		sendOne()
	}
	require.EqualValues(t, 2, w.Get(first).Counts.Sent)
	require.EqualValues(t, 2, w.Get(second).Counts.Sent)

	w.Must(w.Broadcasts.Tune(t.Context(), sendtest.Operator, second, broadcast.Tuning{SendFirst: new(true)}))
	sendOne()
	sendOne()
	require.EqualValues(t, 4, w.Get(second).Counts.Sent)
}

func TestOnlyPaidCopiesPassTheFreeRate(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(100)...)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	free := w.Launch(plain)
	jobs := claimSaved(t, w, 0).Jobs
	require.Len(t, jobs, 1)
	require.False(t, jobs[0].Call.Paid)

	w.Must(w.Broadcasts.Pause(t.Context(), sendtest.Operator, free))
	w.Launch(broadcast.Options{Paid: true})
	w.EndSpacing()
	// A claim that comes over half a second late has no savings, so try again.
	require.Eventually(t, func() bool { jobs = claimSaved(t, w, 0).Jobs; return len(jobs) == 25 }, time.Minute, time.Millisecond)
	require.True(t, jobs[0].Call.Paid)

	w.Exec(`UPDATE bots SET paid = false, rate = 30`)
	require.False(t, w.Next().Call.Paid, "an admin has turned paid sending off")
}

func TestTopSpeedSlowsOnlyItsBroadcast(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(3)...)
	slow := w.Launch(broadcast.Options{TopSpeed: 1})
	w.Settle(w.Next(), sendtest.Delivered)
	w.Exec(`UPDATE meters SET next_slot = next_slot + interval '1 hour' WHERE next_slot > 'epoch'`)
	other := w.Launch(plain)
	w.EndSpacing()
	w.Drain()
	require.EqualValues(t, 1, w.Get(slow).Counts.Sent)
	require.EqualValues(t, 3, w.Get(other).Counts.Sent)
}

func TestWhoLeavesMidRunGetsNothing(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3, 4, 5)
	id := w.Launch(plain)
	w.Exec(`UPDATE subscriptions SET active = false WHERE subscriber_id = 1`)
	w.Exec(`UPDATE subscribers SET reach = 'blocked' WHERE chat_id = 2`)
	w.Exec(`UPDATE subscriptions SET since = clock_timestamp() WHERE subscriber_id = 3`)
	w.Exec(`UPDATE subscribers SET restored_at = clock_timestamp() WHERE chat_id = 4`)

	require.Equal(t, []int64{5}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, outbox.Counts{Total: 5, Sent: 1, Unsubscribed: 4}, w.Get(id).Counts)
}

func quietNow() string {
	now := time.Now().UTC()
	return now.Add(-time.Hour).Format("15:04") + "-" + now.Add(time.Hour).Format("15:04")
}

func TestQuietHoursAreCheckedAtTheTimeOfSending(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(plain)
	w.Exec(`UPDATE bots SET quiet_hours = ?`, quietNow())
	w.Exec(`UPDATE subscribers SET quiet_hours = 'off' WHERE chat_id = 2`)
	w.Exec(`UPDATE subscribers SET timezone = 'Asia/Tokyo' WHERE chat_id = 3`)

	require.Equal(t, []int64{2, 3}, sendtest.ChatsOf(w.Drain()))
	sleeper := w.Copy(id, 1)
	require.Equal(t, outbox.Pending, sleeper.Status)
	require.Equal(t, outbox.ReasonQuietHours, sleeper.Reason)
	require.WithinDuration(t, time.Now().Add(time.Hour), sleeper.DueAt, 5*time.Minute)
}

func TestUrgentOverridesQuietHours(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`UPDATE subscribers SET quiet_hours = ?`, quietNow())
	w.Launch(broadcast.Options{Urgent: true})
	require.Len(t, w.Drain(), 1)
}

func TestProcessesClaimingAtOnceShareNoRow(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(200)...)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	w.Launch(broadcast.Options{Paid: true})

	var mu sync.Mutex
	var chats []int64
	var processes sync.WaitGroup
	for range 4 {
		processes.Go(func() {
			claimer := w.Outbox.NewClaimer()
			for done := false; !done; {
				grants, err := claimer.Claim(t.Context(), []outbox.WorkRequest{{BotID: w.BotID}})
				if err != nil {
					t.Error(err)
					return
				}
				mu.Lock()
				for _, grant := range grants {
					for _, job := range grant.Jobs {
						chats = append(chats, job.Call.ChatID)
					}
					done = grant.Next.IsZero()
				}
				mu.Unlock()
			}
		})
	}
	processes.Wait()
	require.ElementsMatch(t, sendtest.Chats(200), chats)
}

func TestAJobThatStallsIsGivenBack(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	job := w.Next()
	require.Eventually(t, func() bool { _, skipped := job.Skipped(); return skipped }, time.Minute, 10*time.Millisecond)
	outcome, _ := job.Skipped()
	w.Settle(job, outcome)
	require.Equal(t, outbox.Pending, w.Copy(id, 1).Status)
	require.Zero(t, w.Copy(id, 1).Attempts)
}

func TestOnePreviewUploadsAndRepliesDoNotWaitForIt(t *testing.T) {
	w := sendtest.New(t)
	w.Exec(`INSERT INTO test_accounts VALUES (1, 5)`)
	id := w.Draft(plain).ID
	w.Must(w.Broadcasts.Save(t.Context(), sendtest.Operator, id, w.Photo("caption"), nil))
	w.Must(w.Broadcasts.Preview(t.Context(), sendtest.Operator, id, 0))
	reply(t, w, 50, "hello")

	uploading := w.Next()
	require.Empty(t, uploading.Call.Files[0].RemoteID)
	require.Equal(t, outbox.KindReply, w.Next().Call.Kind)

	w.Settle(uploading, outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{1}, RemoteFileIDs: []string{"known"}})
	w.SkipWaits()
	require.Equal(t, "known", w.Next().Call.Files[0].RemoteID)
}

func TestOneClaimSendsToAChatOnce(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	w.Launch(broadcast.Options{Paid: true})
	w.Launch(broadcast.Options{Paid: true})
	chats := chatsOf(claimSaved(t, w, 0))
	require.NotEmpty(t, chats)
	require.Contains(t, [][]int64{{1}, {1, 2}}, chats, "a late claim has one permit only")
}

func TestARowThatChangesDuringItsClaimIsNotSentAndLeavesNoSpacing(t *testing.T) {
	w := sendtest.New(t)
	reply(t, w, 50, "hello")
	// The trigger stands for an erasure between the claim's read and its write.
	w.Exec(`CREATE FUNCTION skip_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'`)
	w.Exec(`CREATE TRIGGER skip_row BEFORE UPDATE ON deliveries FOR EACH ROW EXECUTE FUNCTION skip_row()`)
	require.Empty(t, claimSaved(t, w, 0).Jobs)

	var spaced int64
	require.NoError(t, w.DB.With(t.Context()).Table("chat_rests").Count(&spaced).Error)
	require.Zero(t, spaced)
}
