package lane

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modelSeeds = 10

func TestTwentyASecondIsFoundAtTheFirstWait(t *testing.T) {
	for seed := range uint64(modelSeeds) {
		for name, l := range map[string]limiter{
			"half a second of burst": tokenBucket(20, 0.5, 3), "a second of burst": tokenBucket(20, 1, 3), "sliding window": slidingWindow(20, 1, 3),
		} {
			m := newModel(30, l, seed)
			assert.GreaterOrEqual(t, m.send(700), 0.9*20, name)
			m.at += 600
			assert.GreaterOrEqual(t, m.send(700), 0.96*20, "%s: the next broadcast", name)
			assert.Len(t, m.waits, 1, name)
		}
	}
}

// The first claim after a pause is slow, so a broadcast's first calls bunch up and meet the limit sooner.
func TestFirstGuessBearsALateFirstCall(t *testing.T) {
	const pace = 29.7
	for messages := 24; messages <= 29; messages++ {
		wait := judgedWait{After: stretch{Messages: messages, Seconds: float64(messages) / pace, Pace: pace}, Seconds: 3}
		assert.InDelta(t, 19.3, wait.estimate(judgedWait{}).limit, 0.7, "after %d messages", messages)
	}
}

func TestFirstGuessAtAWindowIsItsCount(t *testing.T) {
	const pace = 29.7
	for messages := 15; messages <= 23; messages++ {
		for _, firstClaim := range []float64{0, 0.2} {
			seconds := firstClaim + float64(messages)/pace
			wait := judgedWait{After: stretch{Messages: messages, Seconds: seconds, Pace: pace}, Seconds: 3}
			assert.InDelta(t, float64(messages)-0.5, wait.estimate(judgedWait{}).limit, 0.2, "%d messages in %.2f s", messages, seconds)
		}
	}
}

func TestSecondWaitOfAFixedWindowDoesNotCutFarBelowIt(t *testing.T) {
	for _, phase := range []float64{0.4, 0.45, 0.5} {
		m := newModel(30, fixedWindow(20, phase, 3), 1)
		m.send(700)
		assert.InDelta(t, 19, m.pace(), 1, "phase %v", phase)
	}
}

func TestAnyLimitIsFound(t *testing.T) {
	for _, c := range []struct{ rate, limit float64 }{{30, 5}, {30, 12}, {30, 20}, {30, 25}, {1000, 300}} {
		for wait, least := range map[float64]float64{1: 0.9, 3: 0.87, 10: 0.8} {
			for name, l := range map[string]limiter{
				"little burst": tokenBucket(c.limit, 0.1, wait), "some burst": tokenBucket(c.limit, 0.5, wait), "much burst": tokenBucket(c.limit, 3, wait),
				"sliding window": slidingWindow(c.limit, 1, wait), "fixed window": fixedWindow(c.limit, 0.3, wait),
			} {
				m := newModel(c.rate, l, 1)
				m.send(int(120 * c.limit))
				assert.GreaterOrEqual(t, m.send(int(600*c.limit))/c.limit, least, "%v a second, %v s waits, %s", c.limit, wait, name)
			}
		}
	}
}

func TestStrayWaitsCostLittleMoreThanThemselves(t *testing.T) {
	for _, c := range []struct {
		every int
		wait  float64
	}{{400, 1}, {200, 1}, {100, 1}, {400, 2}, {800, 3}} {
		m := newModel(30, strayEvery(c.every, c.wait), 1)
		atFullPace := float64(c.every) / (float64(c.every)/m.full + c.wait + modelLatency)
		assert.GreaterOrEqual(t, m.send(10_000)/atFullPace, 0.95, "%+v", c)
	}
	assert.GreaterOrEqual(t, newModel(30, strayEvery(400, 1), 1).send(1250), 0.88*30)
	for seed := range uint64(modelSeeds) {
		assert.GreaterOrEqual(t, newModel(30, strayAtRandom(400, 1, seed), seed).send(50_000), 0.88*30, "at random, seed %d", seed)
	}
}

func TestFrequentWaitsByChanceDoNotCutThePaceAgainAndAgain(t *testing.T) {
	for _, c := range []struct {
		rate  float64
		every int
	}{{30, 50}, {30, 100}, {1000, 400}, {1000, 2000}} {
		var share float64
		for seed := range uint64(modelSeeds) {
			m, messages := newModel(c.rate, strayAtRandom(c.every, 1, seed), seed), 60*c.every
			perSecond := m.send(messages)
			atFullPace := float64(messages) / (float64(messages)/m.full + float64(len(m.waits))*(1+modelLatency))
			share += perSecond / atFullPace / modelSeeds
		}
		assert.GreaterOrEqual(t, share, 0.8, "%+v", c)
	}
}

func TestStrayWaitsDoNotHideALimit(t *testing.T) {
	m := newModel(30, both(tokenBucket(20, 0.5, 3), strayEvery(400, 1)), 1)
	require.GreaterOrEqual(t, m.send(20_000), 0.85*20)
}

func TestALimitThatAppearsLaterIsFound(t *testing.T) {
	m := newModel(30, noLimit, 1)
	m.send(20_000)
	m.limiter = tokenBucket(15, 1, 3)
	require.GreaterOrEqual(t, m.send(3000), 0.88*15)
	require.LessOrEqual(t, len(m.waits), 6)
}

func TestGrowingWaitsAreBackedAwayFrom(t *testing.T) {
	m := newModel(30, doubling(strayEvery(60, 2)), 1)
	m.send(180)
	require.Equal(t, []float64{2, 4, 8}, m.waits)
	require.Less(t, m.pace(), 10.0)

	m = newModel(30, doubling(tokenBucket(12, 1, 2)), 1)
	require.GreaterOrEqual(t, m.send(10_000), 0.85*12)
	for _, wait := range m.waits {
		require.LessOrEqual(t, wait, 8.0)
	}
}

func TestALearnedLimitIsProbedAndFades(t *testing.T) {
	for _, limit := range []float64{5, 20} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			learned := func() *model {
				m := newModel(30, tokenBucket(limit, 0.5, 3), 1)
				m.send(200)
				m.limiter = noLimit
				require.LessOrEqual(t, m.pace(), limit)
				return m
			}
			sending := learned()
			for until := sending.at + 180; sending.at < until; {
				sending.send(10)
			}
			require.Zero(t, sending.pacer.Limit, "after three minutes of sending")

			idle := learned()
			idle.at += 6 * 3600
			require.InDelta(t, idle.full, idle.pace(), 0, "after six hours of none")
		})
	}
}

func TestPaceNeverFallsBelowOneASecond(t *testing.T) {
	m := newModel(30, doubling(strayEvery(2, 2)), 1)
	m.send(20)
	require.InDelta(t, 1, m.pacer.Limit, 0)
}
