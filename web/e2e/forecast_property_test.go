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

// prepareAtRandom previews a broadcast to chats of mixed clocks, with options of every kind.
// Whatever does not go within seconds waits for over an hour.
func (c channel) prepareAtRandom(t *testing.T, random *rand.Rand) (id int64, expiresMidway bool) {
	quiet, _ := quietNow()
	c.configure(object{"quiet_hours": anyOf(random, "", quiet)})
	file := "chat_id,timezone,quiet_hours\n"
	for _, chat := range chatRange(firstChat, 8+random.IntN(16)) {
		file += fmt.Sprintf("%d,%s,%s\n", chat, anyOf(random, "", "", "UTC", utcPlus3, utcMinus5), anyOf(random, "", "", "off", quiet))
	}
	c.importCSV(file)
	if random.IntN(3) == 0 {
		id = c.prepareAlbum(t)
	} else {
		id = c.prepare(notice)
	}

	now := time.Now().UTC()
	options := object{
		"urgent": random.IntN(4) == 0, "top_speed": anyOf(random, 0, 10, 20),
		"canary_count": anyOf(random, 0, 0, 2, 50), "stars_cap": anyOf(random, 0, 0, 1),
	}
	switch random.IntN(5) {
	case 0:
		options["expires_at"] = now.Add(time.Hour)
	case 1:
		options["expires_at"], options["top_speed"], options["canary_count"], expiresMidway = now.Add(4*time.Second), 1, 0, true
	case 2, 3:
		options["send_at"], options["send_zone"] = now.Add(4*time.Second).Format(wallLayout), anyOf(random, "UTC", "subscriber", "subscriber")
		if random.IntN(2) == 0 {
			options["expires_at"] = now.Add(6 * time.Hour)
		}
	}
	t.Logf("options %v, subscribers:\n%s", options, file)
	c.api.call(http.MethodPatch, broadcastPath(id), options).ok()
	return id, expiresMidway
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
			r := shared.rigFor(t, running, fast(0))
			id, expiresMidway := r.prepareAtRandom(t, rand.New(rand.NewPCG(seed, 13)))
			told := r.api.forecast(id)
			t.Logf("told %+v", told)
			require.Equal(t, r.api.estimate(id).Recipients, told.Forecast.Reached+told.Forecast.Expired+told.Forecast.OverCap)
			if told.Forecast.Reached == 0 {
				r.api.post(broadcastPath(id)+"/launch", r.api.estimate(id)).refused(http.StatusConflict)
				return
			}
			r.api.launch(id)
			if expiresMidway {
				r.requireExpiresAsTold(id, told)
			} else {
				r.requireGoesAsTold(id, told)
			}
			r.requireTruthful(id, notice)
		})
	}
}

// requireExpiresAsTold allows for a busy machine, which sends fewer copies in the time and never more.
func (r rig) requireExpiresAsTold(id int64, told apiForecast) {
	t := r.api.t
	counts, sent := r.api.awaitStatus(id, "completed").Counts, len(r.copyTimes())
	require.LessOrEqual(t, sent, told.Forecast.Reached)
	require.GreaterOrEqual(t, sent, told.Forecast.Reached-3)
	require.Equal(t, counts["total"]-sent, counts["expired"])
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
	const early, late = 100 * time.Millisecond, 10 * time.Second
	require.WithinRange(t, times[0], forecast.FirstAt.Add(-early), forecast.FirstAt.Add(late))
	if forecast.Reached == soon {
		require.WithinRange(t, times[soon-1], forecast.LastAt.Add(-early), forecast.LastAt.Add(late))
	}
}
