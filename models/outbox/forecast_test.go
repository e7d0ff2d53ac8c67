package outbox_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomInput runs for hours or days, on the eve of a change of the clocks in Europe.
func randomInput(random *rand.Rand) outbox.ForecastInput {
	clock := func() bot.Clock {
		return bot.Clock{
			Timezone:   oneOf(random, "", "Europe/Berlin", "Asia/Kolkata", "America/New_York"),
			QuietHours: oneOf[bot.QuietHours](random, "", bot.QuietOff, "22:00-08:00", "02:30-03:15", "09:00-07:00"),
		}
	}
	from := time.Date(2030, 3, 30, random.IntN(24), random.IntN(60), 7, 0, time.UTC)
	input := outbox.ForecastInput{
		Timetable: outbox.Timetable{Bot: clock().Or(bot.Clock{Timezone: "UTC"}), Urgent: random.IntN(5) == 0},
		From:      from, Pace: oneOf(random, 0.01, 0.05), MessagesEach: oneOf(random, 1, 4),
		ExpiresAt: oneOf(random, time.Time{}, from.Add(time.Duration(random.IntN(30*60))*time.Minute)),
		StarsCap:  oneOf[int64](random, 0, 0, 40),
	}
	input.LocalTime = oneOf[outbox.WallTime](random, "", "2030-03-30T21:00:00")
	for range 1 + random.IntN(5) {
		cohort := outbox.Cohort{Clock: clock(), Copies: 1 + random.Int64N(150)}
		if input.LocalTime != "" {
			cohort.TurnAt = input.LocalTime.NextTurn(input.Zone(cohort.Clock), from)
		}
		cohort.Slot = input.First(cohort.Clock, cohort.TurnAt, from)
		input.Cohorts = append(input.Cohorts, cohort)
	}
	return input
}

// sendOneByOne takes each copy from the head of the queue, and asks the timetable what the claim asks it.
func sendOneByOne(input outbox.ForecastInput) (sent []time.Time) {
	type row struct {
		outbox.Cohort
		// place mixes the cohorts evenly, as subscribers' ids do.
		place float64
	}
	var queue []*row
	for _, cohort := range input.Cohorts {
		for i := range cohort.Copies {
			queue = append(queue, &row{cohort, (float64(i) + 0.5) / float64(cohort.Copies)})
		}
	}
	slices.SortStableFunc(queue, func(a, b *row) int { return int(1e6 * (a.place - b.place)) })
	for now := input.From; len(queue) > 0; {
		head := slices.MinFunc(queue, func(a, b *row) int { return a.DueAt.Compare(b.DueAt) })
		if head.DueAt.After(now) {
			now = head.DueAt
		}
		expired := !input.ExpiresAt.IsZero() && !now.Before(input.ExpiresAt)
		if expired || (input.StarsCap > 0 && outbox.StarsFor(int64((len(sent)+1)*input.MessagesEach)) > input.StarsCap) {
			break
		}
		if head.Slot = input.Revised(head.Clock, head.Slot, now); !head.DueAt.After(now) {
			sent, queue = append(sent, now), slices.DeleteFunc(queue, func(r *row) bool { return r == head })
			now = now.Add(time.Duration(float64(time.Second) * float64(input.MessagesEach) / input.Pace))
		}
	}
	return sent
}

func TestAForecastOfCohortsIsThatOfTheirCopiesOneByOne(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		input := randomInput(rand.New(rand.NewPCG(seed, 0)))
		forecast, sent := input.Forecast(), sendOneByOne(input)
		description := fmt.Sprintf("seed %d: %+v", seed, input)

		var copies, inWaves int64
		for _, cohort := range input.Cohorts {
			copies += cohort.Copies
		}
		for _, wave := range forecast.Waves {
			inWaves += wave.Recipients
		}
		require.Equal(t, copies, forecast.Reached+forecast.Expired+forecast.OverCap, description)
		require.Equal(t, copies, inWaves, description)
		require.Equal(t, len(sent) == 0, forecast.Reached == 0, description)
		// Which of two mixed cohorts has the next copy is not known, so each may be one out.
		slack := len(input.Cohorts)
		require.InDelta(t, len(sent), forecast.Reached, float64(slack), description)
		if len(sent) > 0 {
			each := time.Duration(float64(time.Second) * float64(input.MessagesEach) / input.Pace)
			require.WithinDuration(t, sent[0], *forecast.FirstAt, 0, description)
			// Short quiet hours can end before the queue reaches a copy, which then keeps its place.
			reordered := sent[len(sent)-1].Sub(sent[0]) / 50
			require.WithinDuration(t, sent[len(sent)-1], *forecast.LastAt, time.Duration(slack)*each+reordered, description)
		}
	}
}

func TestAForecastEndsInTheLastYearThatCanBeTyped(t *testing.T) {
	t.Parallel()
	due := time.Date(9999, 6, 1, 9, 0, 0, 0, time.UTC)
	input := outbox.ForecastInput{From: time.Now(), Pace: 1, MessagesEach: 1, Cohorts: []outbox.Cohort{{Slot: outbox.Slot{DueAt: due}, Copies: 3}}}
	require.Equal(t, due.Add(2*time.Second), *input.Forecast().LastAt)
}

func BenchmarkForecastOfAMillionOnTwoThousandClocks(b *testing.B) {
	input := outbox.ForecastInput{From: time.Now(), Pace: 29.7, MessagesEach: 10}
	for i := range 2000 {
		clock := bot.Clock{
			Timezone:   fmt.Sprintf("Etc/GMT+%d", 1+i%10),
			QuietHours: bot.QuietHours(fmt.Sprintf("2%d:%02d-0%d:00", i/10%4, i/40%5*10, i/200)),
		}
		input.Cohorts = append(input.Cohorts, outbox.Cohort{Clock: clock, Slot: input.First(clock, time.Time{}, input.From), Copies: 500})
	}
	for b.Loop() {
		require.EqualValues(b, 1_000_000, input.Forecast().Reached)
	}
}
