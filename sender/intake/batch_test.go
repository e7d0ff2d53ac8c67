package intake_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

// setupAfar puts the database a round trip away.
func setupAfar(t *testing.T, roundTrip time.Duration) (*fixture, *dbtest.Proxy) {
	t.Helper()
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), 0)
	db, err := models.Open(t.Context(), proxy.URL())
	require.NoError(t, err)
	t.Cleanup(db.Close)
	f := newFixtureOn(t, db)
	proxy.SetRoundTrip(roundTrip)
	return f, proxy
}

func (f *fixture) crowdWrites(people int, text string) (updates []simulator.Update) {
	for i := range people {
		updates = append(updates, f.telegram.Write(simulator.Person{ID: int64(1000 + i)}, text))
	}
	return updates
}

func TestBatchCostsFewRoundTripsHoweverLongItIs(t *testing.T) {
	f, proxy := setupAfar(t, 0)
	// The first batch also prepares its statements.
	_, err := f.forward(f.crowdWrites(1, "/subscribe offers")...)
	require.NoError(t, err)
	for _, text := range []string{"/subscribe news", "/stop"} {
		before := proxy.RoundTrips()
		result, err := f.forward(f.crowdWrites(300, text)...)
		require.NoError(t, err)
		assert.Equal(t, intake.BatchResult{Recorded: 300}, result)
		assert.Less(t, proxy.RoundTrips()-before, 15, text)
	}
	assert.Equal(t, 301, f.count(`subscriptions WHERE NOT active`))
	assert.Zero(t, f.count(`subscribers WHERE cardinality(topic_ids) > 0`))
}

func TestWebhookCallsThatOverlapShareTransactions(t *testing.T) {
	f, _ := setupAfar(t, 10*time.Millisecond)
	var calls errgroup.Group
	for _, update := range f.crowdWrites(40, "/start") {
		calls.Go(func() error { return f.receiver.Receive(t.Context(), f.bot, update.JSON) })
	}
	require.NoError(t, calls.Wait())
	assert.Len(t, f.replies(), 40)
	assert.Less(t, f.count(`(SELECT DISTINCT xmin::text FROM updates) transactions`), 20)
}

func TestBatchLeavesWhatItsUpdatesWouldOneByOne(t *testing.T) {
	const erasedWhoStops, erasedWhoReturns, erasedWhoBlocks = 21, 22, 23
	play := func(f *fixture, take func(simulator.Update)) {
		for _, chatID := range []int64{erasedWhoStops, erasedWhoReturns, erasedWhoBlocks} {
			_, err := f.config.Subscribers.Erase(t.Context(), admin, f.bot.ID, chatID, subscriber.EveryBot)
			require.NoError(t, err)
		}
		f.exec(`UPDATE erased_chats SET erased_at = erased_at - interval '1 hour'`)
		owner := simulator.Person{ID: 12, GroupID: -50}
		f.telegram.SetAdmins(owner.GroupID, owner.ID)
		for _, text := range []string{"/start", "/subscribe news", "/language ru", "/stop", "/subscribe offers", "/language en", "/status"} {
			take(f.telegram.Write(ann, text))
			take(f.telegram.Write(owner, text))
		}
		take(f.telegram.Block(ann))
		take(f.telegram.Unblock(ann))
		inOld, inNew := f.telegram.UpgradeGroup(owner, -10050)
		take(inOld)
		take(inNew)
		owner.GroupID = -10050
		take(f.telegram.Write(owner, "/status"))
		take(f.telegram.Write(simulator.Person{ID: erasedWhoStops}, "/stop"))
		take(f.telegram.Write(simulator.Person{ID: erasedWhoReturns}, "/stop"))
		take(f.telegram.Write(simulator.Person{ID: erasedWhoReturns}, "/start"))
		take(f.telegram.Block(simulator.Person{ID: erasedWhoBlocks}))
	}
	stored := func(f *fixture) (rows []string) {
		require.NoError(t, f.db.With(t.Context()).Raw(`
			SELECT concat_ws(' ', 'chat', chat_id, language, reach,
				ARRAY(SELECT (topic_id, active) FROM subscriptions WHERE subscriber_id = s.id ORDER BY topic_id),
				ARRAY(SELECT (kind, topic_id, source, note, before) FROM subscriber_events WHERE subscriber_id = s.id ORDER BY id))
			FROM subscribers s
			UNION ALL SELECT concat_ws(' ', 'replies', chat_id, array_agg((left(key, 5), message ->> 'text') ORDER BY id)) FROM deliveries GROUP BY chat_id
			UNION ALL SELECT concat_ws(' ', 'updates', chat_id, count(*)) FROM updates WHERE chat_id IN (21, 23, 11) GROUP BY chat_id
			ORDER BY 1`).Scan(&rows).Error)
		return rows
	}
	oneByOne, together := setup(t), newFixture(t)
	play(oneByOne, func(update simulator.Update) { oneByOne.receive(update) })
	play(together, func(simulator.Update) {})
	// The administrators are looked up only now, so the old group must still answer.
	together.telegram.MigrateChat(-50, 0)
	together.pollAll()

	assert.Equal(t, stored(oneByOne), stored(together))
	assert.Equal(t, []string{"offers"}, together.chat(-10050).Topics)
	assert.Zero(t, together.count(`updates WHERE chat_id IN (21, 23)`), "an erased person's id is not written back")
}

func TestIDThatComesBackWithinOneBatchIsANewUpdate(t *testing.T) {
	f := setup(t)
	result, err := f.forward(message(5, time.Now().AddDate(0, 0, -8), "/subscribe news"), message(5, time.Now(), "/stop"))
	require.NoError(t, err)
	assert.Equal(t, intake.BatchResult{Recorded: 2}, result)
	assert.Empty(t, f.chat(11).Topics)
}

func TestOptOutReachesTheJournalBeforeItIsConfirmed(t *testing.T) {
	f := setup(t)
	var pendingAtFlush []int
	f.config.Stored = func(context.Context) { pendingAtFlush = append(pendingAtFlush, f.telegram.PendingUpdates()) }
	f.receiver = intake.New(f.config)
	f.receive(f.telegram.Write(ann, "/start"))
	assert.Empty(t, pendingAtFlush, "a greeting changes no consent")

	f.receive(f.telegram.Write(ann, "STOP"))
	f.pollAll()
	assert.Equal(t, []int{2, 2}, pendingAtFlush, "once for the webhook's call, and once for the poll")
}
