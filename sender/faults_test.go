package sender

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func TestPanicInACallLeavesItsRowInDoubtAndTheSenderRunning(t *testing.T) {
	f := setup(t)
	f.dispatcher.config.Client = nil
	first, second := f.queue(11), f.queue(12)
	start(t, f.Run)

	f.eventually("both are tried", func() bool { return f.status(first) == outbox.Unknown && f.status(second) == outbox.Unknown })
	assert.True(t, f.log.contains("nil pointer"))
}

func TestPanicAfterACallKeepsItsResult(t *testing.T) {
	f := setup(t)
	f.dispatcher.config.Observe = func(outbox.Call, outbox.Outcome, time.Duration) { panic("a bug") }
	id := f.queue(11)
	start(t, f.Run)

	f.eventually("it is sent", func() bool { return f.status(id) == outbox.Sent })
}

func TestPanicInASettleKeepsTheResults(t *testing.T) {
	s := newSettler(Config{})
	s.add(outbox.Result{}, nil)
	require.ErrorIs(t, s.settleRound(t.Context()), models.ErrPanic)
	assert.Equal(t, 1, s.waiting())
}

func TestChoreGoesOnAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c runningChore
		c.start(t, func(context.Context, int64) (bool, error) { panic("a bug") })
		assert.Equal(t, 2, c.stepsAfter(time.Hour))
	})
}

func TestResultsOfOtherBotsDoNotWaitForOneThatHadASetback(t *testing.T) {
	f := setup(t)
	const troubled = 7
	f.settler.setbacks[troubled] = &setback{size: 1, retryAt: time.Now().Add(time.Hour)}
	f.settler.add(outbox.Result{Job: outbox.Job{BotID: troubled}}, nil)
	_, released := f.deliver(11)

	require.NoError(t, f.settler.settleRound(t.Context()))
	assert.True(t, released.Load())
	assert.Equal(t, 1, f.settler.waiting())
}

func TestStoppingSenderGivesUpAndLogsAFloodWaitThatItCannotStore(t *testing.T) {
	f := setup(t)
	f.telegram.FailNext(1, simulator.Flood(3600))
	f.refuse("lanes", "not_before > 'epoch'")
	f.queue(11)
	stop, done := start(t, f.Run)
	f.awaitFault("store a flood wait")

	stop()
	f.eventually("the sender has stopped", func() bool { return isClosed(done) })
	assert.True(t, f.log.contains("a flood wait that could not be stored"))
	assert.True(t, f.log.contains("retry_after=35"))
}
