package sender

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/outbox"
)

// nextRequest wakes the lane, and returns what it asks for.
func nextRequest(t *testing.T, l *localLane) outbox.WorkRequest {
	t.Helper()
	l.wakeBy(time.Now())
	request, due, _ := l.take(time.Now())
	require.True(t, due)
	return request
}

// takeIfDue reports whether the lane was due, and uses up its wake-up.
func takeIfDue(l *localLane) bool {
	_, due, _ := l.take(time.Now())
	return due
}

func jobs(n int) []outbox.Job { return make([]outbox.Job, n) }

func TestLaneIsDueOnceAtItsEarliestWakeUp(t *testing.T) {
	l, now := &localLane{}, time.Now()
	assert.False(t, takeIfDue(l), "nothing has woken it")
	for _, after := range []time.Duration{time.Hour, time.Minute, 2 * time.Hour} {
		l.wakeBy(now.Add(after))
	}

	_, due, at := l.take(now)
	assert.False(t, due)
	assert.Equal(t, now.Add(time.Minute), at)
	_, due, _ = l.take(at)
	assert.True(t, due)
	_, due, _ = l.take(at)
	assert.False(t, due)
}

func TestWakeUpDuringAClaimOutlastsItsAnswer(t *testing.T) {
	for name, grant := range map[string]outbox.Grant{"NothingWaits": {}, "NextSlotIsLater": {Next: time.Now().Add(time.Hour)}} {
		t.Run(name, func(t *testing.T) {
			l := &localLane{}
			request := nextRequest(t, l)
			l.wakeBy(time.Now())
			l.accept(request, grant)
			assert.True(t, takeIfDue(l))
		})
	}
}

func TestFreedWorkerWakesOnlyALaneWhosePoolWasFull(t *testing.T) {
	for _, full := range []bool{false, true} {
		l := &localLane{waker: newWaker()}
		l.accept(nextRequest(t, l), outbox.Grant{Jobs: jobs(3), PoolFull: full})
		require.False(t, takeIfDue(l))

		l.release()
		assert.Equal(t, full, takeIfDue(l))
		assert.Equal(t, full, len(l.waker) == 1)
		assert.Equal(t, 2, nextRequest(t, l).Busy)
	}
}

func TestWorkerFreedDuringAClaimThatFindsThePoolFullWakesTheLane(t *testing.T) {
	l := &localLane{}
	l.accept(nextRequest(t, l), outbox.Grant{Jobs: jobs(1)})

	request := nextRequest(t, l)
	l.release()
	l.accept(request, outbox.Grant{PoolFull: true})
	assert.True(t, takeIfDue(l), "no worker is left to wake it later")
}

// The dispatcher and the workers share a lane, and a race between them is too rare to provoke.
func TestLaneIsReadAndChangedOnlyUnderItsLock(t *testing.T) {
	l := &localLane{}
	for name, use := range map[string]func(){
		"wakeBy":       func() { l.wakeBy(time.Now()) },
		"take":         func() { l.take(time.Now()) },
		"accept":       func() { l.accept(outbox.WorkRequest{}, outbox.Grant{}) },
		"release":      l.release,
		"seeFlood":     func() { l.seeFlood(time.Second) },
		"stored":       l.seeFlood(time.Second),
		"stoppedSince": func() { l.stoppedSince(time.Now()) },
	} {
		l.mu.Lock()
		started, done := make(chan struct{}), make(chan struct{})
		go func() {
			close(started)
			use()
			close(done)
		}()
		<-started
		for range 100 {
			runtime.Gosched()
		}
		assert.False(t, isClosed(done), name)
		l.mu.Unlock()
		<-done
	}
}

func TestLaneAsksForNothingUntilEveryFloodIsStored(t *testing.T) {
	l := &localLane{waker: newWaker()}
	firstStored, secondStored := l.seeFlood(time.Second), l.seeFlood(time.Second)
	l.wakeBy(time.Now())
	assert.False(t, takeIfDue(l))
	firstStored()
	assert.False(t, takeIfDue(l))
	secondStored()
	assert.True(t, takeIfDue(l))
}

func TestStoredFloodWakesTheLane(t *testing.T) {
	l := &localLane{waker: newWaker()}
	stored := l.seeFlood(time.Second)
	stored()
	assert.True(t, takeIfDue(l))
	assert.Len(t, l.waker, 1)
}

func TestLaneKnowsWhichClaimsMayHaveMissedAFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, before := &localLane{}, time.Now()
		assert.False(t, l.stoppedSince(before))

		time.Sleep(time.Millisecond)
		stored := l.seeFlood(time.Second)
		time.Sleep(time.Millisecond)
		assert.True(t, l.stoppedSince(time.Now()), "the database has not heard of the flood")

		stored()
		assert.True(t, l.stoppedSince(before))
		assert.False(t, l.stoppedSince(time.Now()))
	})
}
