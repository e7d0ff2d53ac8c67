package lane

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestPaceClimbsSlowlyAfterAWait(t *testing.T) {
	l := Lane{Settings: Settings{Rate: 30}, state: state{RefusedShare: 0.5, RecoveringSince: someMoment}, now: someMoment}
	shareAfter := func(d time.Duration) float64 {
		l.now = someMoment.Add(d)
		return l.share()
	}

	require.InDelta(t, 0.4, shareAfter(-time.Minute), 1e-9, "during the wait")
	require.InDelta(t, 0.4, shareAfter(steadyFor), 1e-9)
	require.InDelta(t, 0.5, shareAfter(retryRefusedAt), 1e-9)
	require.Equal(t, 1.0, shareAfter(5*time.Minute))
	for d := time.Second; d <= recoveredAt; d += time.Second {
		require.GreaterOrEqual(t, shareAfter(d), shareAfter(d-time.Second))
	}
	climb := func(at time.Duration) float64 { return shareAfter(at+time.Second) - shareAfter(at-time.Second) }
	require.Less(t, climb(retryRefusedAt), climb(time.Minute))
	require.Less(t, climb(retryRefusedAt), climb(4*time.Minute))
}

func TestPaceNeverFallsBelowOneASecond(t *testing.T) {
	l := Lane{Settings: Settings{Rate: 30}, state: state{RefusedShare: 0.001, RecoveringSince: someMoment}, now: someMoment}
	require.Equal(t, 1.0, l.pace(false))
}

func TestFullPace(t *testing.T) {
	require.InDelta(t, 990, FullPace(1000, 0, true), 1e-9)
	require.InDelta(t, 29.7, FullPace(1000, 0, false), 1e-9, "unpaid messages of a paid bot")
	require.InDelta(t, 19.8, FullPace(30, 10, false), 1e-9, "a share left to the team's program")
}
