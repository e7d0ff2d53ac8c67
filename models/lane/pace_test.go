package lane

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var someMoment = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// However claims are timed, no stretch of time holds more than its share plus maxCatchUp.
func TestBucketNeverOutrunsItsPace(t *testing.T) {
	property := rapid.Custom(func(t *rapid.T) bool {
		pace := float64(rapid.IntRange(1, 1000).Draw(t, "pace"))
		b, now := NewBucket(new(time.Unix(0, 0)), pace), someMoment
		var times []time.Time
		var spent []int
		for _, gap := range rapid.SliceOfN(rapid.IntRange(0, 700_000), 1, 60).Draw(t, "gaps") {
			now = now.Add(time.Duration(gap) * time.Microsecond / time.Duration(1+gap%20))
			permits := b.Permits(now)
			for range permits {
				b.Spend(now, 1)
			}
			times, spent = append(times, now), append(spent, permits)
		}
		for from := range times {
			total := 0
			for to := from; to < len(times); to++ {
				if total += spent[to]; float64(total) > (times[to].Sub(times[from])+maxCatchUp).Seconds()*pace+1.001 {
					return false
				}
			}
		}
		return true
	})
	for seed := range 200 {
		require.True(t, property.Example(seed), "seed %d", seed)
	}
}

func TestLateClaimsLoseNothingWithinTheCatchUp(t *testing.T) {
	b, sent := NewBucket(new(someMoment), 1000), 0
	for elapsed := time.Duration(0); elapsed <= time.Second; elapsed += 20 * time.Millisecond {
		for now := someMoment.Add(elapsed); b.Permits(now) > 0; sent++ {
			b.Spend(now, 1)
		}
	}
	require.Equal(t, 1001, sent)
}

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
