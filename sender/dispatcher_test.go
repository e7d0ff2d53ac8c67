package sender

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/outbox"
)

// newOfflineDispatcher has no database, so it cannot run.
func newOfflineDispatcher() *dispatcher {
	return newDispatcher(Config{Log: slog.New(slog.DiscardHandler)}, nil)
}

func TestDispatcherAsksTheDueLanesAndSleepsUntilTheNext(t *testing.T) {
	d, now := newOfflineDispatcher(), time.Now()
	latest := now.Add(time.Hour)
	d.lane(1).wakeBy(now)
	d.lane(2).wakeBy(now.Add(time.Minute))
	d.lane(3).wakeBy(now.Add(2 * time.Hour))
	d.lane(4) // It waits for a signal.

	requests, next := d.due(now, latest)
	assert.Equal(t, []outbox.WorkRequest{{BotID: 1}}, requests)
	assert.Equal(t, now.Add(time.Minute), next)

	requests, next = d.due(next, latest)
	assert.Equal(t, []outbox.WorkRequest{{BotID: 2}}, requests)
	assert.Equal(t, latest, next)
}

func TestWakeUpJustBeforeTheDispatcherSleepsIsNotLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, began := newOfflineDispatcher(), time.Now()
		d.wake(1)
		d.wake(2)

		sleep(t.Context(), time.Hour, d.waker)
		assert.Zero(t, time.Since(began))
		requests, _ := d.due(began, began)
		assert.ElementsMatch(t, []outbox.WorkRequest{{BotID: 1}, {BotID: 2}}, requests)

		sleep(t.Context(), time.Hour, d.waker)
		assert.Equal(t, time.Hour, time.Since(began), "one round serves both wake-ups")
	})
}

func TestIdleDispatcherListensForWakeUps(t *testing.T) {
	f := setup(t)
	start(t, func(ctx context.Context) { f.dispatcher.run(ctx, ctx) })
	for range 2 {
		f.dispatcher.wake(f.botID)
		f.eventually("the wake-up is taken", func() bool { return len(f.dispatcher.waker) == 0 })
	}
}

func TestLaneThatAnotherProcessHasLockedIsAskedAgain(t *testing.T) {
	f := setup(t)
	tx := f.config.DB.With(t.Context()).Begin()
	defer tx.Rollback()
	require.NoError(t, tx.Exec(`SELECT FROM lanes FOR UPDATE`).Error)

	require.NoError(t, f.dispatcher.claim(t.Context(), []outbox.WorkRequest{{BotID: f.botID}}, time.Now()))
	assert.True(t, takeIfDue(f.dispatcher.lane(f.botID)))
}

func TestLaneWhoseClaimFailedIsAskedAgainAfterAPause(t *testing.T) {
	f := setup(t)
	f.queue(11)
	f.refuse("deliveries", "status = 'sending'")

	l, began := f.dispatcher.lane(f.botID), time.Now()
	require.NoError(t, f.dispatcher.claim(t.Context(), []outbox.WorkRequest{{BotID: f.botID}}, began))
	f.awaitFault("claim the bot's deliveries")
	l.wakeBy(began)
	_, due, at := l.take(began)
	require.False(t, due, "a wake-up does not end the pause")
	_, due, _ = l.take(at)
	assert.True(t, due)
}
