package sender

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender/simulator"
)

func TestSignalsWakeTheLaneAndTheChores(t *testing.T) {
	f := setup(t)
	chore := Chore{waker: newWaker()}
	f.chores = []Chore{{}, chore}
	start(t, f.listen)

	// A signal is lost until the listener has connected, so each is repeated.
	signal := func(subject models.Subject) bool {
		return models.Notify(f.config.DB.With(t.Context()), subject, f.botID) == nil
	}
	f.eventually("the lane is woken", func() bool { return signal(models.LaneHasWork) && takeIfDue(f.dispatcher.lane(f.botID)) })
	assert.Empty(t, chore.waker)
	f.eventually("the chore is woken", func() bool { return signal(models.ChoreWaiting) && len(chore.waker) == 1 })
}

func TestStoppingSenderFinishesItsCallsAndClaimsNoMore(t *testing.T) {
	f := setup(t)
	answer := make(chan struct{})
	f.telegram.FailNext(1, simulator.Fault{}.HeldUntil(answer))
	inFlight := f.queue(11)
	stop, done := start(t, f.Run)
	f.eventually("the call has reached Telegram", func() bool { return len(f.telegram.Messages(11)) == 1 })

	stop()
	late := f.queue(12)
	assert.False(t, isClosed(done))
	close(answer)
	<-done
	assert.Equal(t, outbox.Sent, f.status(inFlight))
	assert.Equal(t, outbox.Pending, f.status(late))
}
