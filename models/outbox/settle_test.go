package outbox_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

var (
	unanswered = outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonTimeout}
	badMarkup  = outbox.Outcome{Kind: outbox.ContentRefused, Reason: outbox.ReasonBadMarkup, HTTPStatus: 400, Description: "Bad Request: can't parse entities"}
	oddRefusal = outbox.Outcome{Kind: outbox.Refused, Reason: outbox.ReasonUnrecognised, HTTPStatus: 400, Description: "ODD_12"}
	givenBack  = outbox.Outcome{Kind: outbox.GivenBack}
)

func TestALeaseThatRunsOutIsUnknownAndNeverResent(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Next()
	reaped, err := w.Outbox.NewReaper().Reap(t.Context())
	require.NoError(t, err)
	require.Zero(t, reaped, "the lease still runs")

	w.Reap()
	w.SkipWaits()
	require.Empty(t, w.Claim().Jobs)
	require.Equal(t, outbox.Counts{Total: 1, Unknown: 1}, w.Get(id).Counts)
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
}

func TestALateResultResolvesAnUnknownRow(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	arrived, neverLeft := w.Next(), w.Next()
	w.Reap()
	require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)

	w.Settle(arrived, sendtest.Delivered)
	require.EqualValues(t, 7, *w.Copy(id, 1).MessageID)
	w.Settle(neverLeft, unwritten)
	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)
	w.SkipWaits()
	require.Equal(t, []int64{2}, sendtest.ChatsOf(w.Drain()))
}

func TestAResultCountsOnlyForItsOwnClaim(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	earlier := w.Next()
	w.Settle(earlier, givenBack)
	w.SkipWaits()
	w.Next()

	w.Settle(earlier, givenBack)
	require.Equal(t, outbox.Sending, w.Copy(id, 1).Status)
}

func TestUndeliverableChatsLeaveTheAudience(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(plain)
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.ChatUnreachable, Reason: outbox.ReasonDeactivated})
	w.Settle(w.Next(), oddRefusal)

	for chatID, want := range map[int64]subscriber.Status{1: "blocked", 2: "unreachable", 3: "active"} {
		person, err := subscriber.Find(w.DB.With(t.Context()), w.BotID, chatID)
		require.NoError(t, err)
		require.Equal(t, want, person.Status)
	}
	require.Equal(t, outbox.Counts{Total: 3, Failed: 3}, w.Get(id).Counts)
}

func TestACopyFollowsItsGroupUnlessThatHasOne(t *testing.T) {
	w := sendtest.New(t, -1, -2, -200)
	id := w.Launch(plain)
	first, second := w.Next(), w.Next()
	w.Settle(first, outbox.Outcome{Kind: outbox.ChatMoved, Reason: outbox.ReasonChatMoved, MovedTo: -100})
	w.Settle(second, outbox.Outcome{Kind: outbox.ChatMoved, Reason: outbox.ReasonChatMoved, MovedTo: -200})

	require.ElementsMatch(t, []int64{-100, -200}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, outbox.Counts{Total: 3, Sent: 2, Cancelled: 1}, w.Get(id).Counts)
}

func TestRefusedContentHaltsAndIsHeldTheSecondTime(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	w.Settle(w.Next(), badMarkup)
	halted := w.Get(id)
	require.Equal(t, outbox.BroadcastHalted, halted.Status)
	require.Equal(t, badMarkup.Description, halted.StopDetail)
	require.Equal(t, outbox.Counts{Total: 2, Pending: 2}, halted.Counts)
	w.SkipWaits()
	require.Empty(t, w.Claim().Jobs)

	w.Must(w.Broadcasts.Resume(t.Context(), sendtest.Operator, id, 0))
	w.Settle(w.Next(), badMarkup)
	require.Equal(t, outbox.Held, w.Copy(id, 1).Status)
}

func TestALateRefusalOfTheOldVersionDoesNotHaltTheNew(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	first, slow := w.Next(), w.Next()
	w.Settle(first, badMarkup)
	w.Revise(id, sendtest.Text("second"))
	w.Must(w.Broadcasts.Resume(t.Context(), sendtest.Operator, id, 2))
	w.Settle(slow, badMarkup)
	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)
}

func TestFiftyRefusalsInARowHalt(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(101)...)
	id := w.Launch(plain)
	refuse := func(times int) {
		for range times {
			w.Settle(w.Next(), oddRefusal)
		}
	}
	refuse(49)
	w.Settle(w.Next(), sendtest.Delivered)
	refuse(49)
	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)
	refuse(1)
	require.Equal(t, outbox.StopManyRefusals, w.Get(id).StopCause)

	groups := w.Get(id).Tallies.Groups()
	require.Len(t, groups, 1)
	require.Equal(t, "ODD_N", groups[0].Detail)
}

func TestAPauseDoesNotAgeARetry(t *testing.T) {
	for name, want := range map[string]outbox.Status{"Paused": outbox.Retry, "Running": outbox.Failed} {
		t.Run(name, func(t *testing.T) {
			w := sendtest.New(t, 1)
			id := w.Launch(plain)
			w.Settle(w.Next(), unwritten)
			w.Exec(`UPDATE deliveries SET failing_since = failing_since - interval '2 days'`)
			if want == outbox.Retry {
				w.Must(w.Broadcasts.Pause(t.Context(), sendtest.Operator, id))
				w.Exec(`UPDATE broadcasts SET stopped_at = stopped_at - interval '2 days'`)
				w.Must(w.Broadcasts.Resume(t.Context(), sendtest.Operator, id, 0))
			}
			w.SkipWaits()
			w.Settle(w.Next(), unwritten)
			require.Equal(t, want, w.Copy(id, 1).Status)
		})
	}
}

func TestCountsAlwaysEqualTheRows(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(30)...)
	id := w.Launch(plain)
	outcomes := []outbox.Outcome{sendtest.Delivered, unanswered, unwritten, oddRefusal, givenBack, flood(0)}
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 60 {
		w.SkipWaits()
		w.Exec(`UPDATE lanes SET strikes = 0`)
		for _, job := range w.Claim().Jobs {
			if pick := random.IntN(len(outcomes) + 1); pick < len(outcomes) {
				w.Settle(job, outcomes[pick])
			}
		}
		if step%7 == 0 {
			require.NoError(t, w.Outbox.FoldCounts(t.Context()))
		}
		var rows outbox.Tallies
		require.NoError(t, w.DB.With(t.Context()).Raw(`SELECT status, count(*) AS n FROM deliveries WHERE kind = 'copy' GROUP BY 1`).Scan(&rows).Error)
		require.Equal(t, rows.Counts(), w.Get(id).Counts, "step %d", step)
	}
}
