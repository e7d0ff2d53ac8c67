package lane

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// refuseAfter lets so many calls go at the lane's pace, and has the next two, in flight together, meet a wait.
func refuseAfter(l *Lane, calls int, request Request, wait time.Duration) {
	var permits []Permit
	for range calls + 2 {
		permits = append(permits, Permit{givenAt: l.now, floodedBefore: request.FloodedBefore, counted: l.count(request, l.now)})
		l.now = l.now.Add(duration(float64(request.Messages) / l.pace(request.Paid)))
	}
	l.state.NotBefore = l.now.Add(wait)
	for _, permit := range permits[calls:] {
		l.judgeWait(permit, wait)
	}
	l.now = l.state.NotBefore
}

func laneSetTo(settings Settings) *Lane {
	l := newLane(storedLane{Settings: settings})
	l.now = someMoment
	return l
}

func TestCallsInFlightTogetherAreJudgedOnce(t *testing.T) {
	l := laneSetTo(Settings{Rate: 30})
	refuseAfter(l, 20, Request{Messages: 1}, 3*time.Second)
	require.InDelta(t, 19.5, l.pace(false), 0.1)
}

func TestCallsAtALearnedLimitStartOnTimeThoughAClaimIsLate(t *testing.T) {
	l := laneSetTo(Settings{Rate: 30})
	l.ReserveAhead(0)
	require.Zero(t, l.Reach(), "at the full pace")

	refuseAfter(l, 20, Request{Messages: 1}, 3*time.Second)
	l.ReserveAhead(0)
	first := l.bucket().Spend(l.Window(), 1)
	l.now = l.OpensAt().Add(50 * time.Millisecond)
	second := l.bucket().Spend(l.Window(), 1)
	require.True(t, second.After(l.now))
	require.InDelta(t, 1/l.pace(false), second.Sub(first).Seconds(), 1e-6)
}

func TestAPreviewJustBeforeTheLaunchDoesNotLowerTheEstimate(t *testing.T) {
	l := laneSetTo(Settings{Rate: 30})
	l.count(Request{Messages: 1}, l.now)
	l.now = l.now.Add(700 * time.Millisecond)
	refuseAfter(l, 20, Request{Messages: 1}, 3*time.Second)
	require.InDelta(t, 19.5, l.pace(false), 0.1)
}

func TestEachItemOfAnAlbumCountsTowardsTheLimit(t *testing.T) {
	l := laneSetTo(Settings{Rate: 30})
	refuseAfter(l, 4, Request{Messages: 5}, 3*time.Second)
	require.InDelta(t, 19.5, l.pace(false), 0.1)
}

func TestAWaitThatIsAboutOneChatLeavesThePace(t *testing.T) {
	l := laneSetTo(Settings{Rate: 30})
	refuseAfter(l, 20, Request{Messages: 1, FloodedBefore: true}, 3*time.Second)
	require.False(t, l.slowed(false), "the chat met a wait before")

	for range 5 {
		refuseAfter(l, 0, Request{Messages: 1}, 30*time.Second)
	}
	require.False(t, l.slowed(false), "nothing else was being sent")
}

func TestALimitThatMeetsOnlyRetriesIsLearned(t *testing.T) {
	l := laneSetTo(Settings{Rate: 30})
	refuseAfter(l, 2, Request{Messages: 1}, 3*time.Second)
	require.False(t, l.slowed(false), "it may be about one chat")
	refuseAfter(l, 2, Request{Messages: 1, FloodedBefore: true}, 3*time.Second)
	require.True(t, l.slowed(false))
}

func TestACutIsUndoneWhenTheSameChatIsRefusedAgain(t *testing.T) {
	for again, staysSlowed := range map[time.Duration]bool{3 * time.Second: false, 9 * time.Second: true} {
		l := laneSetTo(Settings{Rate: 30})
		refuseAfter(l, 20, Request{Messages: 1}, 3*time.Second)
		require.True(t, l.slowed(false))
		refuseAfter(l, 0, Request{Messages: 1, FloodedBefore: true}, again)
		require.Equal(t, staysSlowed, l.slowed(false), "after a wait of %s", again)
	}
}

func TestPaidAndFreeLimitsAreLearnedApart(t *testing.T) {
	l := laneSetTo(Settings{Rate: 1000, Paid: true})
	refuseAfter(l, 20, Request{Messages: 1}, 3*time.Second)
	require.True(t, l.slowed(false))
	require.False(t, l.slowed(true))

	l = laneSetTo(Settings{Rate: 1000, Paid: true})
	refuseAfter(l, 600, Request{Messages: 1, Paid: true}, 3*time.Second)
	require.True(t, l.slowed(true))
	require.False(t, l.slowed(false))
}

func TestFullPace(t *testing.T) {
	require.InDelta(t, 990, FullPace(1000, 0, true), 1e-9)
	require.InDelta(t, 29.7, FullPace(1000, 0, false), 1e-9, "unpaid messages of a paid bot")
	require.InDelta(t, 19.8, FullPace(30, 10, false), 1e-9, "a share left to the team's program")
}
