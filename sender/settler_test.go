package sender

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/outbox"
)

// deliver hands the settler a delivered message. released turns true when its worker is freed.
func (f *fixture) deliver(chatID int64) (id int64, released *atomic.Bool) {
	f.t.Helper()
	id, job := f.claim(chatID)
	released = &atomic.Bool{}
	outcome := outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{1}}
	f.settler.add(outbox.Result{Job: job, Outcome: outcome, TokenRevision: job.TokenRevision}, func() { released.Store(true) })
	return id, released
}

// settleUntilStopped runs the settler as Sender.Run does: the end of ctx says that no more results will come.
func (s *settler) settleUntilStopped(ctx context.Context) {
	s.run(context.WithoutCancel(ctx), ctx.Done())
}

func TestIdleSettlerWakesForAResult(t *testing.T) {
	f := setup(t)
	start(t, f.settler.settleUntilStopped)
	id, released := f.deliver(11)

	f.eventually("the worker is freed", released.Load)
	assert.Equal(t, outbox.Sent, f.status(id))
}

func TestIdleSettlerStopsWhenTheCallsAreDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stop, done := start(t, newSettler(Config{}).settleUntilStopped)
		synctest.Wait()
		assert.False(t, isClosed(done))
		stop()
		synctest.Wait()
		assert.True(t, isClosed(done))
	})
}

func TestSettlerHoldsAResultUntilTheDatabaseTakesItEvenWhenStopping(t *testing.T) {
	f := setup(t)
	id, released := f.deliver(11)
	allow := f.refuse("deliveries", "status = 'sent'")
	stopping, stop := context.WithCancel(t.Context())
	stop()
	_, done := start(t, func(context.Context) { f.settler.settleUntilStopped(stopping) })

	f.awaitFault("settle deliveries")
	assert.False(t, released.Load(), "a held result keeps its worker busy")

	allow()
	<-done
	assert.Equal(t, outbox.Sent, f.status(id))
	assert.True(t, released.Load())
}

func TestRefusedResultDoesNotHoldBackTheOthers(t *testing.T) {
	f := setup(t)
	_, refusedReleased := f.deliver(11)
	id, released := f.deliver(12)
	allow := f.refuse("deliveries", "status = 'sent' AND chat_id = 11")
	defer allow()
	start(t, f.settler.settleUntilStopped)

	f.eventually("the other worker is freed", released.Load)
	assert.Equal(t, outbox.Sent, f.status(id))
	assert.False(t, refusedReleased.Load())
}
