package outbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// secondBot adds a bot to w's database, and returns the World that acts as that bot.
func secondBot(w *sendtest.World, chatIDs ...int64) *sendtest.World {
	w.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'second_made_up_bot', '', 'off')`)
	w.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (2, 'news', 'News')`)
	w.Exec(`INSERT INTO test_accounts SELECT 2, chat_id FROM test_accounts`)
	w.Exec(`
		WITH added AS (INSERT INTO subscribers (bot_id, chat_id) SELECT 2, unnest(?::bigint[]) RETURNING id)
		INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 2, id, true FROM added`, models.Array(chatIDs))
	second := *w
	second.BotID = 2
	return &second
}

// claimBoth claims for both bots in one call, each with a full 25 ms of permits saved.
func claimBoth(t *testing.T, w *sendtest.World, firstBusy, secondBusy int) (first, second outbox.Grant) {
	t.Helper()
	w.Exec(`UPDATE lanes SET next_slot = clock_timestamp() - interval '25 ms', next_free_slot = 'epoch'`)
	grants, err := w.Outbox.NewClaimer().Claim(t.Context(), []outbox.WorkRequest{{BotID: 1, Busy: firstBusy}, {BotID: 2, Busy: secondBusy}})
	require.NoError(t, err)
	require.Len(t, grants, 2)
	byBot := map[int64]outbox.Grant{}
	for _, grant := range grants {
		byBot[grant.BotID] = grant
		for _, job := range grant.Jobs {
			require.Equal(t, grant.BotID, job.BotID)
		}
	}
	return byBot[1], byBot[2]
}

func chatsOf(grant outbox.Grant) (chatIDs []int64) {
	for _, job := range grant.Jobs {
		chatIDs = append(chatIDs, job.Call.ChatID)
	}
	return chatIDs
}

func TestEachBotOfAClaimHasItsOwnPermits(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(30)...)
	other := secondBot(w, sendtest.Chats(30)...)
	w.Exec(`UPDATE bots SET paid = true, rate = CASE id WHEN 1 THEN 1000 ELSE 200 END`)
	w.Launch(broadcast.Options{Paid: true})
	other.Launch(broadcast.Options{Paid: true})

	// A claim that comes over half a second late has no savings, so try again.
	first, second := claimBoth(t, w, 0, 0)
	for tries := 0; len(first.Jobs) == 1 && tries < 5; tries++ {
		first, second = claimBoth(t, w, 0, 0)
	}
	require.Len(t, first.Jobs, 25)
	require.Len(t, second.Jobs, 5)

	var spent int
	require.NoError(t, w.DB.With(t.Context()).Raw(`
		SELECT count(*) FROM lanes l WHERE next_slot > (SELECT max(claimed_at) FROM deliveries WHERE bot_id = l.bot_id)`).Scan(&spent).Error)
	require.Equal(t, 2, spent, "both lanes have stored what they spent")
}

func TestAClosedLaneGetsNothingWhileTheOtherSends(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	other := secondBot(w, 11, 12, 13)
	w.Launch(plain)
	other.Launch(plain)

	w.Exec(`UPDATE lanes SET not_before = now() + interval '1 hour' WHERE bot_id = 1`)
	waiting, open := claimBoth(t, w, 0, 0)
	require.Empty(t, waiting.Jobs)
	require.WithinDuration(t, time.Now().Add(time.Hour), waiting.Next, time.Minute)
	require.Equal(t, []int64{11}, chatsOf(open))

	w.SkipWaits()
	w.Exec(`UPDATE lanes SET refused_revision = 1 WHERE bot_id = 2`)
	open, held := claimBoth(t, w, 0, 0)
	require.Equal(t, []int64{1}, chatsOf(open))
	require.Empty(t, held.Jobs)
	require.Zero(t, held.Next)
}

func TestEachBotOfAClaimHasItsOwnWorkers(t *testing.T) {
	w := sendtest.New(t)
	other := secondBot(w)
	reply(t, w, 50, "from the first")
	reply(t, other, 60, "from the second")

	full, idle := claimBoth(t, w, 30, 0)
	require.Empty(t, full.Jobs)
	require.True(t, full.PoolFull)
	require.Equal(t, []int64{60}, chatsOf(idle))
	require.False(t, idle.PoolFull)
}

func TestEachBotOfAClaimHasItsOwnRowsAndSpacing(t *testing.T) {
	w := sendtest.New(t)
	other := secondBot(w)
	reply(t, other, 50, "from the second")
	first, second := claimBoth(t, w, 0, 0)
	require.Empty(t, first.Jobs)
	require.Equal(t, []int64{50}, chatsOf(second))

	w.Exec(`UPDATE chat_rests SET until = until + interval '1 hour'`)
	reply(t, w, 50, "from the first")
	reply(t, other, 50, "from the second, too soon")
	first, second = claimBoth(t, w, 0, 0)
	require.Equal(t, []int64{50}, chatsOf(first))
	require.Equal(t, "from the first", first.Jobs[0].Call.Message.Text)
	require.Empty(t, second.Jobs)
}
