package audience_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/audience"
)

func (f fixture) growth(topic string, days int64) (sum audience.Day) {
	f.t.Helper()
	growth, err := f.Growth(f.t.Context(), operator, botID, topic, days)
	require.NoError(f.t, err)
	for _, d := range growth {
		require.Equal(f.t, d.Change, d.Joins+d.Imported+d.Returned-d.Leaves-d.RemovedByImport-d.Blocked-d.Unreachable-d.Erased)
		require.GreaterOrEqual(f.t, min(d.Joins, d.Imported, d.Returned, d.Leaves, d.RemovedByImport, d.Blocked, d.Unreachable, d.Erased), int64(0))
		sum.Change += d.Change
	}
	return sum
}

func (f fixture) reachable(topic string) int64 {
	f.t.Helper()
	estimate, err := audience.Count(f.tx, botID, audience.Definition{Topic: topic})
	require.NoError(f.t, err)
	return estimate.Recipients
}

// happen does something, at random, to one of a few made-up chats.
func (f fixture) happen(random *rand.Rand) {
	chat, topic := 5_100_000_000+random.Int64N(6), 1+random.Int64N(2)
	changes := []func(*audience.Editor){
		func(e *audience.Editor) { e.Join(topic) }, func(e *audience.Editor) { e.Leave(topic) }, join, block, unblock, (*audience.Editor).LeaveAll,
	}
	switch n := random.IntN(len(changes) + 5); n - len(changes) {
	case 0:
		f.load(fmt.Sprintf("chat_id\n%d\n%d\n", chat, 5_200_000_000+random.Int64N(1000)))
	case 1:
		f.load(fmt.Sprintf("chat_id,status\n%d,%s\n", chat, []string{"unsubscribed", "blocked"}[random.IntN(2)]))
	case 2:
		f.erase(chat)
	case 3:
		require.NoError(f.t, audience.MarkUndeliverable(f.tx, []audience.Undeliverable{{BotID: botID, ChatID: chat, Reach: audience.Unreachable, At: f.now()}}))
	case 4:
		_, err := f.Put(f.t.Context(), operator, botID, chat, audience.Changes{Topics: &[]string{"offers"}, Consent: "Made up"})
		require.NoError(f.t, err)
	default:
		f.edit(chat, nil, changes[n])
	}
}

func TestGrowthAddsUpToTheChangeInReachableSubscribers(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := setup(t), rand.New(rand.NewPCG(seed, 0))
			for range 25 {
				f.happen(random)
			}
			f.exec(`UPDATE subscriber_events SET at = at - interval '10 days'`)
			f.exec(`UPDATE erased_growth SET at = at - interval '10 days'`)
			before := map[string]int64{"news": f.reachable("news"), "offers": f.reachable("offers")}
			for step := range 40 {
				f.happen(random)
				for topic, was := range before {
					now := f.reachable(topic)
					require.Equal(t, now-was, f.growth(topic, 5).Change, "%s of late, after step %d", topic, step)
					require.Equal(t, now, f.growth(topic, 30).Change, "%s in all, after step %d", topic, step)
				}
			}
		})
	}
}

func TestGrowthCountsAMergedGroupOnce(t *testing.T) {
	f := setup(t)
	f.edit(-5, nil, join)
	f.edit(-1005, nil, join)
	f.edit(-5, nil, block)
	require.NoError(t, f.db.Tx(t.Context(), func(tx *gorm.DB) error { return audience.MoveChat(tx, botID, -5, -1005) }))
	require.Equal(t, []int64{1, 1}, []int64{f.reachable("news"), f.growth("news", 2).Change})
}
