package sender

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func TestJobClaimedBeforeAFloodIsGivenBackWithoutACall(t *testing.T) {
	f := setup(t)
	l, claimBegan := f.dispatcher.lane(f.botID), time.Now()
	_, job := f.claim(11)
	stored := l.seeFlood(time.Second)
	stored()

	f.dispatcher.work(t.Context(), l, job, claimBegan)
	held := f.settler.queued
	require.Len(t, held, 1)
	assert.Equal(t, outbox.GivenBack, held[0].result.Outcome.Kind)
	assert.Empty(t, f.telegram.AllMessages())
}

func TestFloodWaitIsStoredAheadOfItsResult(t *testing.T) {
	f := setup(t)
	f.telegram.FailNext(1, simulator.Flood(600))
	allow := f.refuse("attempts", "true")
	defer allow()
	id := f.queue(11)
	start(t, f.Run)

	f.awaitFault("settle deliveries")
	assert.Equal(t, outbox.Sending, f.status(id))
	assert.True(t, f.inFloodWait())
}

func TestProcessKeepsAFloodWaitThatTheDatabaseRefuses(t *testing.T) {
	f := setup(t)
	_, job := f.claim(11)
	l := f.dispatcher.lane(f.botID)
	allow := f.refuse("lanes", "not_before > 'epoch'")
	stored := make(chan struct{})
	done := l.seeFlood(time.Minute)
	go func() {
		defer close(stored)
		defer done()
		f.dispatcher.storeFlood(t.Context(), l, job.Permit)
	}()

	f.awaitFault("store a flood wait")
	assert.True(t, l.stoppedSince(time.Now()))

	allow()
	<-stored
	assert.True(t, f.inFloodWait())
	assert.False(t, l.stoppedSince(time.Now()))
}
