package subscriber_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

func newYear(year int) *time.Time { return new(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)) }

// withEveryPast gives chats from base on a past each, of 2021, and returns their ids with some new and some impossible ones.
func withEveryPast(f peopletest.Fixture, base int64) []int64 {
	f.T.Helper()
	for _, chat := range []int64{base + 1, base + 2, base + 3, base + 4, -base - 1, -base - 4} {
		putNamed(f, chat, "Stored", "news")
	}
	erase := func(chat int64) error {
		_, err := f.Subscribers.EraseAsOf(f.Tx, peopletest.BotID, chat, *newYear(2021))
		return err
	}
	move := func(from, to int64) error { return subscriber.MoveChat(f.Tx, peopletest.BotID, from, to) }
	require.NoError(f.T, errors.Join(
		f.Subscribers.RecordOptOut(f.Tx, peopletest.BotID, base+2, peopletest.News, *newYear(2021)),
		f.Subscribers.RecordOptOut(f.Tx, peopletest.BotID, base+3, subscriber.EveryTopic, *newYear(2021)),
		erase(base+4), move(-base-1, -base-2), move(-base-2, -base-3), erase(-base-4), move(-base-4, -base-5), move(-base-6, -base-7),
	))
	chats := []int64{0, 1 << 41, 1 << 60}
	for i := range int64(7) {
		chats = append(chats, base+1+i, -base-1-i)
	}
	return chats
}

func randomItem(random *rand.Rand, chats []int64) subscriber.BatchItem {
	// The last of some values is a bad one, and comes seldom.
	pick := func(n int) int { return min(random.IntN(n), random.IntN(n+2)) }
	text := func(values ...string) *string {
		if random.IntN(3) > 0 {
			return nil
		}
		return &values[pick(len(values))]
	}
	return subscriber.BatchItem{ChatID: chats[random.IntN(len(chats))], Changes: subscriber.Changes{
		Topics:      []*[]string{nil, {"news"}, {"offers", "NEWS"}, {}, {"offers"}, {"offers", "none"}}[pick(6)],
		Consent:     []string{"Form", "Shop", "Form", "Form", ""}[pick(5)],
		ConsentedAt: []*time.Time{nil, nil, nil, newYear(2020), nil, newYear(2022), newYear(2999)}[pick(7)],
		FirstName:   text("Ann", "", "Bob", strings.Repeat("x", 300)), Username: text("@ann", ""),
		Language: text("en", "rus", "", "yes"), Timezone: text("moscow", "", "UTC+3", "Factory"), QuietHours: text("22-8", "off", "", "soon"),
		Attributes: []subscriber.Attributes{nil, {"plan": "pro"}, {"plan": "", "city": "Oslo"}, {"plan": "free"}, {"": "x"}}[pick(5)],
	}}
}

// storedPeople is all that puts write, without the ids of rows and the times of this run.
func storedPeople(f peopletest.Fixture) (rows []string) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`
		SELECT concat_ws(' ', to_jsonb(s) - '{id, created_at, changed_in, change_number, choices, had_topic}'::text[],
			(SELECT jsonb_object_agg(key, CASE WHEN (value -> 'date')::bigint < 1700000000 THEN value END) FROM jsonb_each(choices)),
			ARRAY(SELECT (topic_id, active) FROM subscriptions WHERE subscriber_id = s.id ORDER BY 1),
			ARRAY(SELECT (topic_id, kind, source, note, before) FROM subscriber_events WHERE subscriber_id = s.id ORDER BY at, id))
		FROM subscribers s
		UNION ALL SELECT (digest, erased_at, opt_out, sealed_chat_id IS NULL)::text FROM erased_chats
		ORDER BY 1`).Scan(&rows).Error)
	return rows
}

func TestABatchDoesWhatSinglePutsDoInItsOrder(t *testing.T) {
	together := peopletest.New(t)
	singly := peopletest.On(t, dbtest.New(t))
	// The first batch has two parts. The short one ends before most erasures and opt-outs are lifted.
	for seed, size := range []int{260, 40} {
		base := 5100000000 + 100*int64(seed)
		withEveryPast(singly, base)
		chats, random := withEveryPast(together, base), rand.New(rand.NewPCG(uint64(seed), 16))
		var items batch
		want := subscriber.BatchResult{Rejected: []subscriber.BatchRejected{}, StayedOut: []subscriber.BatchStayedOut{}}
		for i := range size {
			item := randomItem(random, chats)
			items = append(items, item)
			result, err := singly.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, item.ChatID, item.Changes)
			if refusal, ok := errors.AsType[*models.Error](err); ok {
				want.Rejected = append(want.Rejected, subscriber.BatchRejected{Index: i, ChatID: item.ChatID, Field: refusal.Field, Reason: refusal.Message})
				continue
			}
			require.NoError(t, err)
			if want.Saved++; result.StayedOut != nil {
				want.StayedOut = append(want.StayedOut, subscriber.BatchStayedOut{Index: i, ChatID: item.ChatID, StayedOut: *result.StayedOut})
			}
		}
		got, err := together.Subscribers.PutBatch(t.Context(), peopletest.Operator, peopletest.BotID, items)
		require.NoError(t, err)
		require.NotEmpty(t, want.Rejected)
		require.NotEmpty(t, want.StayedOut)
		require.Equal(t, want, got, "seed %d", seed)
		require.Equal(t, storedPeople(singly), storedPeople(together), "seed %d", seed)
	}
}

func TestABatchTakesFewRoundTripsAndKeepsItsOrder(t *testing.T) {
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), 0)
	f := peopletest.On(t, dbtest.Open(t, proxy.URL()))
	f.Exec(`INSERT INTO chat_moves (bot_id, old_chat_id, new_chat_id) SELECT 1, -n, -1000 - n FROM generate_series(1, 100) n`)
	var items batch
	for i := range int64(500) {
		item := subscriber.BatchItem{ChatID: 9000 - i, Changes: subscriber.Changes{Topics: &[]string{"news"}, Consent: "Form"}}
		if i >= 400 {
			item.ChatID = 399 - i
		}
		items = append(items, item)
	}
	before := proxy.RoundTrips()
	result, err := f.Subscribers.PutBatch(t.Context(), peopletest.Operator, peopletest.BotID, items)
	require.NoError(t, err)
	assert.Less(t, proxy.RoundTrips()-before, 50)
	assert.Equal(t, 500, result.Saved)
	assert.EqualValues(t, 100, f.Count(`subscribers WHERE chat_id < -1000`))
	assert.Less(t, f.Chat(9000).ID, f.Chat(8999).ID)
}

func TestABatchOutlastsADeadlock(t *testing.T) {
	f := peopletest.New(t)
	putNamed(f, 11, "A")
	putNamed(f, 12, "B")
	// Like an import, it takes the two chats in another order. It is patient, so PostgreSQL ends the batch's transaction.
	other := beginRenaming(f, 12)
	require.NoError(t, other.Exec(`SET LOCAL deadlock_timeout = '1min'`).Error)
	var putting sync.WaitGroup
	putting.Go(func() {
		var items batch
		for _, chat := range []int64{11, 12} {
			items = append(items, subscriber.BatchItem{ChatID: chat, Changes: subscriber.Changes{FirstName: new(fmt.Sprint("Put ", chat))}})
		}
		result, err := f.Subscribers.PutBatch(t.Context(), peopletest.Operator, peopletest.BotID, items)
		assert.NoError(t, err)
		assert.Equal(t, 2, result.Saved)
	})
	awaitLockWaiters(f, 1)
	require.NoError(t, other.Exec(`UPDATE subscribers SET first_name = 'Late' WHERE chat_id = 11`).Error)
	require.NoError(t, other.Commit().Error)
	putting.Wait()
	assert.Equal(t, "Put 11", f.Chat(11).FirstName)
}
