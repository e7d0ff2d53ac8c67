package sender

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func TestAFullPoolIsBlamedOnWhatItsJobsWaitFor(t *testing.T) {
	var w dragWatch
	now := time.Now()
	w.count(now, 30, 30)
	require.Empty(t, w.take(now.Add(time.Second)), "the pool is not full")

	w.noteGrant(outbox.Grant{PoolFull: true}, 0)
	require.Equal(t, lane.DragTelegram, w.take(now.Add(2*time.Second)))
	w.count(now.Add(2*time.Second), 0, -25)
	require.Equal(t, lane.DragDatabase, w.take(now.Add(3*time.Second)))
}

func TestSlowFailingAndLockedClaimsAreDrags(t *testing.T) {
	var w dragWatch
	now := time.Now()
	w.noteGrant(outbox.Grant{}, time.Second)
	require.Empty(t, w.take(now), "a lane without work")
	w.noteGrant(outbox.Grant{Jobs: make([]outbox.Job, 1)}, time.Second)
	require.Equal(t, lane.DragDatabase, w.take(now))

	w.noteNoGrant(now, errors.New("made up"))
	require.Equal(t, lane.DragClaimsFail, w.take(now))
	w.noteGrant(outbox.Grant{}, 0)
	w.noteNoGrant(now, nil)
	require.Empty(t, w.take(now), "locked for a moment")
	w.noteNoGrant(now.Add(time.Minute), nil)
	require.Equal(t, lane.DragClaimsFail, w.take(now))
}

// awaitDrag runs the dispatcher until other processes can read that it has the drag.
func (f *fixture) awaitDrag(want lane.Drag) {
	f.t.Helper()
	start(f.t, f.Run)
	report := f.dispatcher.dragChore().Step
	f.eventually("the drag is reported", func() bool {
		_, err := report(f.t.Context())
		drag, readErr := lane.DragOn(f.config.DB.With(f.t.Context()), f.botID)
		return err == nil && readErr == nil && drag == want
	})
}

func TestCallsThatTelegramLeavesOpenAreReported(t *testing.T) {
	f := setup(t)
	release := make(chan struct{})
	defer close(release)
	f.telegram.Script(simulator.Rule{Fault: simulator.Fault{}.HeldUntil(release)})
	f.exec(`UPDATE bots SET rate = 10`)
	for chatID := range int64(11) {
		f.queue(chatID + 1)
	}
	f.awaitDrag(lane.DragTelegram)
}

func TestClaimsThatFailAreReported(t *testing.T) {
	f := setup(t)
	f.queue(1)
	f.refuse("deliveries", "status = 'sending'")
	f.awaitDrag(lane.DragClaimsFail)
}

func TestATokenThatCannotBeOpenedIsReported(t *testing.T) {
	f := setup(t)
	f.exec(`UPDATE bots SET sealed_token = sealed_token || 'x'`)
	f.awaitDrag(lane.DragToken)
}
