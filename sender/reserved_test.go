package sender

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

// reserve claims a message as a process with a distant database does, so that its call must wait.
func (f *fixture) reserve(ahead time.Duration) outbox.Job {
	f.t.Helper()
	f.queue(11)
	grants, err := f.config.Outbox.NewClaimer().Claim(f.t.Context(), []outbox.WorkRequest{{BotID: f.botID, ClaimTime: ahead}})
	require.NoError(f.t, err)
	require.Len(f.t, grants[0].Jobs, 1)
	return grants[0].Jobs[0]
}

func TestReservedCallDoesNotStartBeforeItsTime(t *testing.T) {
	f := setup(t)
	job := f.reserve(200 * time.Millisecond)
	f.dispatcher.work(t.Context(), f.dispatcher.lane(f.botID), job, time.Now())
	assert.False(t, time.Now().Before(job.Permit.StartAt()))
}

func TestReservedCallIsGivenBackWhenTheProcessStops(t *testing.T) {
	f := setup(t)
	stopping := make(chan struct{})
	close(stopping)
	f.dispatcher.stopping = stopping

	f.dispatcher.work(t.Context(), f.dispatcher.lane(f.botID), f.reserve(time.Second), time.Now())
	assert.Equal(t, outbox.GivenBack, f.settler.queued[0].result.Outcome.Kind)
	assert.Empty(t, f.telegram.AllMessages())
}

func TestFloodWaitThatAnotherProcessStoresStopsReservedCalls(t *testing.T) {
	f := setup(t)
	l, claimBegan := f.dispatcher.lane(f.botID), time.Now()
	start(t, f.listen)

	// A signal is lost until the listener has connected, so it is repeated.
	f.eventually("the wait is heard of", func() bool {
		_, err := f.config.Lanes.ReportFlood(t.Context(), account.Shell(), f.botID, 60)
		return err == nil && l.stoppedSince(claimBegan)
	})
	assert.False(t, l.stoppedSince(time.Now()), "a later claim reads the wait itself")
}

func TestFloodsThatAPoolMeetsTogetherAreStoredAsTheLongest(t *testing.T) {
	f := setup(t)
	_, job := f.claim(11)
	l := f.dispatcher.lane(f.botID)
	for _, wait := range []time.Duration{time.Minute, time.Hour, time.Second} {
		l.seeFlood(wait)
	}

	f.dispatcher.storeFlood(t.Context(), l, job.Permit)
	gate, err := f.config.Lanes.Gate(t.Context(), account.Shell(), f.botID)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(time.Hour), gate.FloodUntil, time.Minute)
	assert.Zero(t, l.takeFlood(time.Time{}), "the other workers have nothing left to store")
}
