package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func anyOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// trial is a broadcast with random options.
type trial struct {
	id int64
	// launchBy is its schedule or its early expiry, and zero if it has neither.
	launchBy      time.Time
	expiresMidway bool
	// interval is the time that its top speed gives a copy, and zero without one.
	interval time.Duration
}

// prepareAtRandom previews a broadcast to chats of mixed clocks, with options of every kind.
// Whatever does not go within seconds of the lead waits for over an hour.
func (c channel) prepareAtRandom(t *testing.T, random *rand.Rand, lead time.Duration) (made trial) {
	quiet, _ := quietNow()
	c.configure(object{"quiet_hours": anyOf(random, "", quiet)})
	var file strings.Builder
	file.WriteString("chat_id,timezone,quiet_hours\n")
	for _, chat := range chatRange(firstChat, 8+random.IntN(16)) {
		fmt.Fprintf(&file, "%d,%s,%s\n", chat, anyOf(random, "", "", "UTC", utcPlus3, utcMinus5), anyOf(random, "", "", "off", quiet))
	}
	c.importCSV(file.String())
	messagesEach := 1
	if random.IntN(3) == 0 {
		made.id, messagesEach = c.prepareAlbum(t), 3
	} else {
		made.id = c.prepare(notice)
	}

	now, topSpeed := time.Now().UTC(), anyOf(random, 0, 10, 20)
	options := object{
		"urgent":       random.IntN(4) == 0,
		"canary_count": anyOf(random, 0, 0, 2, 50), "stars_cap": anyOf(random, 0, 0, 1),
	}
	switch random.IntN(5) {
	case 0:
		options["expires_at"] = now.Add(time.Hour)
	case 1:
		made.launchBy, made.expiresMidway, topSpeed = now.Add(lead), true, 1
		options["expires_at"], options["canary_count"], options["stars_cap"] = made.launchBy, 0, 0
	case 2, 3:
		made.launchBy = now.Add(lead).Truncate(time.Second)
		options["send_at"], options["send_zone"] = made.launchBy.Format(wallLayout), anyOf(random, "UTC", "subscriber", "subscriber")
		if random.IntN(2) == 0 {
			options["expires_at"] = now.Add(6 * time.Hour)
		}
	}
	if options["top_speed"] = topSpeed; topSpeed > 0 {
		made.interval = time.Duration(messagesEach) * time.Second / time.Duration(topSpeed)
	}
	t.Logf("options %v, subscribers:\n%s", options, file.String())
	c.api.call(http.MethodPatch, broadcastPath(made.id), options).ok()
	return made
}

// copyTimes are when Telegram took each copy of the notice, in order.
func (c channel) copyTimes() (times []time.Time) {
	for _, message := range c.bot.AllMessages() {
		if message.ChatID != testChat && strings.Contains(message.Text, notice) {
			times = append(times, message.At)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

func TestTheForecastHoldsAgainstTheLedger(t *testing.T) {
	t.Parallel()
	shared := newSite(t)
	running := shared.serve()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			for lead := 3 * time.Second; !shared.rigFor(t, running, fast(0)).tryForecast(t, seed, lead); lead *= 2 {
				t.Logf("the machine took over %s to launch it", lead)
			}
		})
	}
}

// tryForecast holds one broadcast against its forecast. It reports false if the launch came too late to tell.
func (r rig) tryForecast(t *testing.T, seed uint64, lead time.Duration) bool {
	made := r.prepareAtRandom(t, rand.New(rand.NewPCG(seed, 13)), lead)
	told, counted := r.api.forecast(made.id), r.api.estimate(made.id)
	launch := r.api.post(broadcastPath(made.id)+"/launch", counted)
	if !made.launchBy.IsZero() && time.Now().After(made.launchBy) {
		return false
	}
	t.Logf("told %+v", told)
	forecast := told.Forecast
	require.Equal(t, counted.Recipients, forecast.Reached+forecast.Expired+forecast.OverCap)
	if forecast.Reached == 0 {
		launch.refused(http.StatusConflict)
		return true
	}
	launch.ok()
	// The ledger shows a forecast that is too slow. One that is too fast looks there like a busy machine.
	require.GreaterOrEqual(t, forecast.LastAt.Sub(forecast.FirstAt), time.Duration(forecast.Reached-1)*made.interval)
	if made.expiresMidway {
		require.True(t, forecast.LastAt.Before(made.launchBy))
		counts, sent := r.api.awaitStatus(made.id, "completed").Counts, len(r.copyTimes())
		require.LessOrEqual(t, sent, forecast.Reached)
		require.Equal(t, counts["total"]-sent, counts["expired"])
	} else {
		require.False(t, forecast.FirstAt.Before(made.launchBy))
		r.requireGoesAsTold(made.id, told)
	}
	r.requireTruthful(made.id, notice)
	return true
}

// requireGoesAsTold watches the copies that go now, and reads the due times of the rest.
func (r rig) requireGoesAsTold(id int64, told apiForecast) {
	t, forecast, horizon := r.api.t, told.Forecast, time.Now().Add(30*time.Minute)
	soon, later := r.api.estimate(id).Recipients, map[int64]int{}
	for _, wave := range told.Waves {
		if wave.At.After(horizon) {
			soon, later[wave.At.Unix()] = soon-wave.Recipients, later[wave.At.Unix()]+wave.Recipients
		}
	}
	soon = min(soon, forecast.Reached)

	paused := forecast.CanaryAt != nil && forecast.CanaryAt.Before(horizon)
	if paused {
		require.Equal(t, 2, r.api.awaitStatus(id, "paused").Counts["sent"], "the canary")
		r.api.act(id, "resume")
	}
	r.api.awaitCount(id, "total", forecast.Reached)
	r.api.awaitCount(id, "sent", soon)
	switch {
	case forecast.Reached == soon && forecast.OverCap > 0:
		r.api.awaitStatus(id, "paused")
	case len(later) == 0:
		r.api.awaitStatus(id, "completed")
	}

	due := map[int64]int{}
	for _, at := range query[[]time.Time](r.stage, `SELECT due_at FROM deliveries WHERE broadcast_id = ? AND status = 'pending' AND due_at > ?`, id, horizon) {
		due[at.Unix()]++
	}
	require.Equal(t, later, due)
	times := r.copyTimes()
	require.Len(t, times, soon)
	if soon == 0 {
		return
	}
	// A busy machine makes copies late, and never early.
	const early, late = 100 * time.Millisecond, 10 * time.Minute
	require.WithinRange(t, times[0], forecast.FirstAt.Add(-early), forecast.FirstAt.Add(late))
	if forecast.Reached == soon {
		require.WithinRange(t, times[soon-1], forecast.LastAt.Add(-early), forecast.LastAt.Add(late))
	}
}
