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
			permits := b.Permits(Window{now, now})
			for range permits {
				b.Spend(Window{now, now}, 1)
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
		for now := someMoment.Add(elapsed); b.Permits(Window{now, now}) > 0; sent++ {
			b.Spend(Window{now, now}, 1)
		}
	}
	require.Equal(t, 1001, sent)
}

func TestSlowClaimsThatReserveAheadGiveEverySlotOnce(t *testing.T) {
	const ahead = 70 * time.Millisecond
	b, next := NewBucket(new(time.Unix(0, 0)), 100), someMoment.Add(ahead)
	for i, now := 0, someMoment; i < 50; i++ {
		w := Window{now.Add(ahead), now.Add(2 * ahead)}
		for ; b.Permits(w) > 0; next = next.Add(10 * time.Millisecond) {
			require.Equal(t, next, b.Spend(w, 1))
		}
		require.True(t, next.After(w.Until))
		// Claims take from 20 ms less than expected to 20 ms more.
		now = now.Add(ahead + time.Duration(i%5-2)*10*time.Millisecond)
	}
}

func TestAPermitOutlivesTheCommitOfAVeryDistantDatabase(t *testing.T) {
	l := Lane{savedAt: someMoment, ahead: maxAhead}
	// The claim took longer than the lane may reserve ahead, so the permit's own time has passed.
	permit := Permit{startAt: someMoment.Add(-time.Second)}
	l.Confirm(&permit)
	require.Equal(t, someMoment.Add(maxAhead), permit.startBy)
}
