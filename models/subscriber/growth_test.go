package subscriber_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func sumOfGrowth(f peopletest.Fixture, topic string, days int64) (sum subscriber.Day) {
	f.T.Helper()
	growth, err := f.Subscribers.Growth(f.T.Context(), peopletest.Operator, peopletest.BotID, topic, days)
	require.NoError(f.T, err)
	for _, d := range growth {
		require.Equal(f.T, d.Change, d.Joins+d.Imported+d.Returned-d.Leaves-d.RemovedByImport-d.Blocked-d.Unreachable-d.Erased)
		require.GreaterOrEqual(f.T, min(d.Joins, d.Imported, d.Returned, d.Leaves, d.RemovedByImport, d.Blocked, d.Unreachable, d.Erased), int64(0))
		sum.Change += d.Change
	}
	return sum
}

func countReachable(f peopletest.Fixture, topic string) int64 {
	f.T.Helper()
	estimate, err := audience.Count(f.Tx, peopletest.BotID, audience.Definition{Topic: topic})
	require.NoError(f.T, err)
	return estimate.Recipients
}

// happen does something, at random, to one of a few made-up chats.
func happen(f peopletest.Fixture, random *rand.Rand) {
	chat, topic := 5_100_000_000+random.Int64N(6), 1+random.Int64N(2)
	changes := []func(*subscriber.Editor){
		func(e *subscriber.Editor) { e.Join(topic) }, func(e *subscriber.Editor) { e.Leave(topic) }, peopletest.Join, peopletest.Block, peopletest.Unblock, (*subscriber.Editor).LeaveAll,
	}
	switch n := random.IntN(len(changes) + 5); n - len(changes) {
	case 0:
		f.Load(fmt.Sprintf("chat_id\n%d\n%d\n", chat, 5_200_000_000+random.Int64N(1000)))
	case 1:
		f.Load(fmt.Sprintf("chat_id,status\n%d,%s\n", chat, []string{"unsubscribed", "blocked"}[random.IntN(2)]))
	case 2:
		f.Erase(chat)
	case 3:
		require.NoError(f.T, subscriber.MarkUndeliverable(f.Tx, []subscriber.Undeliverable{{BotID: peopletest.BotID, ChatID: chat, Reach: subscriber.Unreachable, At: f.Now()}}))
	case 4:
		_, err := f.Subscribers.Put(f.T.Context(), peopletest.Operator, peopletest.BotID, chat, subscriber.Changes{Topics: &[]string{"offers"}, Consent: "Made up"})
		require.NoError(f.T, err)
	default:
		f.Edit(chat, nil, changes[n])
	}
}

func TestGrowthAddsUpToTheChangeInReachableSubscribers(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, random := peopletest.New(t), rand.New(rand.NewPCG(seed, 0))
			for range 25 {
				happen(f, random)
			}
			f.Exec(`UPDATE subscriber_events SET at = at - interval '10 days'`)
			f.Exec(`UPDATE erased_growth SET at = at - interval '10 days'`)
			before := map[string]int64{"news": countReachable(f, "news"), "offers": countReachable(f, "offers")}
			for step := range 40 {
				happen(f, random)
				for topic, was := range before {
					now := countReachable(f, topic)
					require.Equal(t, now-was, sumOfGrowth(f, topic, 5).Change, "%s of late, after step %d", topic, step)
					require.Equal(t, now, sumOfGrowth(f, topic, 30).Change, "%s in all, after step %d", topic, step)
				}
			}
		})
	}
}

func TestGrowthCountsAMergedGroupOnce(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(-5, nil, peopletest.Join)
	f.Edit(-1005, nil, peopletest.Join)
	f.Edit(-5, nil, peopletest.Block)
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error { return subscriber.MoveChat(tx, peopletest.BotID, -5, -1005) }))
	require.Equal(t, []int64{1, 1}, []int64{countReachable(f, "news"), sumOfGrowth(f, "news", 2).Change})
}
