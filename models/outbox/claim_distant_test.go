package outbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/web/localdb/dbtest"
)

func TestSendingTakesFewRoundTrips(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(20)...)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	id, codes := w.Draft(broadcast.Options{Paid: true}).ID, map[int64][]string{}
	for _, chatID := range sendtest.Chats(20) {
		codes[chatID] = []string{"A"}
	}
	// A sheet's rows come with the queues.
	w.AttachRows(id, []string{"code"}, codes)
	w.Revise(id, sendtest.Text("{{row.code}}"))
	w.Must(w.Confirm(id))
	w.Get(id)
	proxy := dbtest.NewProxy(t, w.URL, 0)
	db := dbtest.Open(t, proxy.URL())
	store, lanes := outbox.NewStore(db, installation.ChatKey{}, outbox.Limits{SendTimeout: time.Minute}), lane.NewStore(db)
	claimer := store.NewClaimer()

	// The least of several tries, since a connection is first made, pinged and taught its statements.
	least := map[string]int{}
	count := func(what string, work func() error) {
		before := proxy.RoundTrips()
		require.NoError(t, work())
		if trips := proxy.RoundTrips() - before; least[what] == 0 || trips < least[what] {
			least[what] = trips
		}
	}
	for range 4 {
		w.Exec(`UPDATE lanes SET next_slot = 'epoch', not_before = 'epoch'`)
		var grants []outbox.Grant
		count("claim", func() (err error) {
			grants, err = claimer.Claim(t.Context(), []outbox.WorkRequest{{BotID: w.BotID}})
			return err
		})
		require.Len(t, grants[0].Jobs, 1)
		job := grants[0].Jobs[0]
		count("flood wait", func() error { return lanes.StoreFloodWait(t.Context(), job.Permit, time.Second) })
		count("settle", func() error {
			return store.Settle(t.Context(), []outbox.Result{{Job: job, Outcome: sendtest.Delivered}})
		})
	}
	require.Equal(t, map[string]int{"claim": 3, "settle": 3, "flood wait": 2}, least)
}

func TestDeletionsOfOneClaimShareARoundTrip(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(12)...)
	id := w.Launch(plain)
	w.Drain()
	w.Must(w.Broadcasts.Recall(t.Context(), sendtest.Operator, id))
	w.Get(id)
	w.EndSpacing()
	proxy := dbtest.NewProxy(t, w.URL, 0)
	claimer := outbox.NewStore(dbtest.Open(t, proxy.URL()), installation.ChatKey{}, outbox.Limits{}).NewClaimer()
	claim := func(ahead time.Duration) (jobs, roundTrips int) {
		w.Exec(`UPDATE lanes SET next_slot = 'epoch'`)
		before := proxy.RoundTrips()
		grants, err := claimer.Claim(t.Context(), []outbox.WorkRequest{{BotID: w.BotID, ClaimTime: ahead}})
		require.NoError(t, err)
		return len(grants[0].Jobs), proxy.RoundTrips() - before
	}
	claim(0)
	jobs, roundTrips := claim(time.Second)
	require.Equal(t, 11, jobs)
	require.Less(t, roundTrips, jobs)
}

func TestSlowClaimsReserveAheadAndLeaseForAsMuchLonger(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(20)...)
	w.Launch(plain)
	w.Exec(`UPDATE lanes SET next_slot = 'epoch'`)
	began := time.Now()
	grants, err := w.Outbox.NewClaimer().Claim(t.Context(), []outbox.WorkRequest{{BotID: w.BotID, ClaimTime: 500 * time.Millisecond}})
	require.NoError(t, err)

	require.Len(t, grants[0].Jobs, 15)
	require.Greater(t, grants[0].Jobs[0].Permit.StartAt().Sub(began), 500*time.Millisecond)
	require.True(t, grants[0].Next.Before(grants[0].Jobs[0].Permit.StartAt()), "the next claim is due before these calls are")
	var leases []float64
	require.NoError(t, w.DB.With(t.Context()).Raw(`
		SELECT DISTINCT extract(epoch FROM lease_until - claimed_at)::float8 FROM deliveries WHERE status = 'sending'`).Scan(&leases).Error)
	require.Equal(t, []float64{60 + 3 + 1}, leases)
}

func TestABlockedChatOfAPaidBroadcastIsRefundedWithoutTheLane(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Exec(`UPDATE bots SET paid = true, rate = 1000`)
	id := w.Launch(broadcast.Options{Paid: true})
	blocked := w.Next()

	// A settle that waited for the lane, or held it, would cost a distant database most of its pace.
	other := w.DB.With(t.Context()).Begin()
	defer other.Rollback()
	require.NoError(t, lane.Lock(other, w.BotID))
	w.Settle(blocked, outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	require.Zero(t, w.Get(id).PaidMessages)
}
