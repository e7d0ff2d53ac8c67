package bot_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
)

// In Berlin in 2026, 02:00 becomes 03:00 on 29 March, and 03:00 becomes 02:00 on 25 October.
func TestQuietHoursFollowTheWallClock(t *testing.T) {
	t.Parallel()
	berlin := must(bot.Zone("Europe/Berlin"))(t)
	tests := []struct {
		name      string
		hours     bot.QuietHours
		at, until string
	}{
		{"UnsetIsNeverQuiet", "", "2026-01-10T23:00:00+01:00", ""},
		{"OffIsNeverQuiet", "off", "2026-01-10T23:00:00+01:00", ""},
		{"JustBeforeTheStart", "22:00-08:00", "2026-01-10T21:59:59+01:00", ""},
		{"StartIsQuiet", "22:00-08:00", "2026-01-10T22:00:00+01:00", "2026-01-11T08:00:00+01:00"},
		{"AfterMidnight", "22:00-08:00", "2026-01-11T07:59:59.5+01:00", "2026-01-11T08:00:00+01:00"},
		{"EndIsNotQuiet", "22:00-08:00", "2026-01-11T08:00:00+01:00", ""},
		{"WithinOneDay", "13:00-14:30", "2026-01-10T12:10:00Z", "2026-01-10T14:30:00+01:00"},
		{"ShortNight", "22:00-08:00", "2026-03-28T23:00:00+01:00", "2026-03-29T08:00:00+02:00"},
		{"LongNight", "22:00-08:00", "2026-10-24T23:00:00+02:00", "2026-10-25T08:00:00+01:00"},
		{"SkippedEndComesAtTheJump", "22:00-02:30", "2026-03-29T01:00:00+01:00", "2026-03-29T03:00:00+02:00"},
		{"RepeatedEndComesTheFirstTime", "22:00-02:30", "2026-10-25T01:00:00+02:00", "2026-10-25T02:30:00+02:00"},
		{"RepeatedHourIsQuietAgain", "22:00-02:30", "2026-10-25T02:10:00+01:00", "2026-10-25T02:30:00+01:00"},
		{"EndAtTheMomentTheClockGoesBack", "22:00-03:00", "2026-10-25T01:00:00+02:00", "2026-10-25T03:00:00+01:00"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			end, quiet := test.hours.Until(must(time.Parse(time.RFC3339, test.at))(t), berlin)
			require.Equal(t, test.until != "", quiet)
			if quiet {
				assert.Equal(t, test.until, end.In(berlin).Format(time.RFC3339Nano))
			}
		})
	}
}

// The oracle watches the clock minute by minute, around changes of an hour, of
// half an hour, and at midnight.
func TestQuietHoursEndWhenAWatcherOfTheClockSaysSo(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	clock := func() string {
		return time.Time{}.Add(time.Duration(random.IntN(48)) * 30 * time.Minute).Format("15:04")
	}
	for _, name := range []string{"America/New_York", "Australia/Lord_Howe", "America/Santiago"} {
		zone := must(bot.Zone(name))(t)
		for range 300 {
			hours, err := bot.ParseQuietHours(clock() + "-" + clock())
			if err != nil {
				continue // Start and end were equal.
			}
			from, to, _ := strings.Cut(string(hours), "-")
			isQuiet := func(at time.Time) bool {
				now := at.In(zone).Format("15:04")
				if from < to {
					return from <= now && now < to
				}
				return from <= now || now < to
			}
			_, change := time.Date(2026, time.Month(1+6*random.IntN(2)), 1, 0, 0, 0, 0, zone).ZoneBounds()
			at := change.Add(time.Duration(random.IntN(26*60)-24*60) * time.Minute)
			want := at
			for isQuiet(want) {
				want = want.Add(time.Minute)
			}
			end, quiet := hours.Until(at, zone)
			require.Equal(t, isQuiet(at), quiet, "%s at %s", hours, at)
			require.True(t, !quiet || end.Equal(want), "%s at %s: got %s, want %s", hours, at, end, want)
		}
	}
}
