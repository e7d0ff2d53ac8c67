package intake

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

func TestCatchingUpEndsAtItsLimitThoughUpdatesStillWait(t *testing.T) {
	t.Parallel()
	db := dbtest.New(t)
	require.NoError(t, db.With(t.Context()).Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates, catching_up_since) VALUES (1, 'made_up_bot', '', 'poll', now())`).Error)
	bots := bot.NewStore(db, bot.Config{})
	listened, err := bots.ListenedBots(t.Context())
	require.NoError(t, err)
	l := &listener{receiver: New(Config{Bots: bots}), bot: listened[0]}
	waitAfterRound := func() *bot.Hold {
		require.NoError(t, l.catchUp(t.Context(), false))
		gate, err := lane.GateOf(db.With(t.Context()), 1)
		require.NoError(t, err)
		return gate.CopiesWait
	}

	assert.NotNil(t, waitAfterRound())
	l.catchUpBegan = l.catchUpBegan.Add(-bot.CatchUpLimit)
	assert.Nil(t, waitAfterRound())
}

func TestBusyBotHasCaughtUpOnceItReadsUpdatesNewerThanTheGap(t *testing.T) {
	t.Parallel()
	p := poll{listener: &listener{catchUpBegan: time.Now()}}
	dated := func(after time.Duration) []update {
		return []update{{Update: subscriber.Update{Date: p.catchUpBegan.Add(after).Unix()}}}
	}
	assert.False(t, p.drained(dated(-time.Minute)))
	assert.True(t, p.drained(dated(time.Second)))
}
