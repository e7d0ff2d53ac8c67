package bot_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/web/localdb/dbtest"
)

func TestZoneIsReadAsMeantByGoAndPostgreSQL(t *testing.T) {
	t.Parallel()
	tx := dbtest.New(t).With(t.Context())
	for typed, want := range map[string]string{
		"europe/berlin": "+01:00 +02:00", "utc": "+00:00 +00:00", "gmt+0": "+00:00 +00:00", "CET": "+01:00 +02:00", "eet": "+02:00 +03:00",
		"UTC+3": "+03:00 +03:00", "GMT + 03:00": "+03:00 +03:00", "utc−5": "-05:00 -05:00", "+14": "+14:00 +14:00", "-1200": "-12:00 -12:00",
		"Etc/GMT+3": "-03:00 -03:00", "Moscow": "+03:00 +03:00", "new york": "-05:00 -04:00", "port-au-prince": "-05:00 -04:00", "us/eastern": "-05:00 -04:00",
		"UTC+5:30": "+05:30 +05:30", "+0545": "+05:45 +05:45", "+3:30": "+03:30 +03:30", "+4:30": "+04:30 +04:30", "+6:30": "+06:30 +06:30",
		"+8:45": "+08:45 +08:45", "+9:30": "+09:30 +09:30", "-9:30": "-09:30 -09:30",
	} {
		name, err := bot.ParseZone(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, name, must(bot.ParseZone(bot.ZoneLabel(name)))(t))
		var offsets []string
		for _, month := range []time.Month{time.January, time.July} {
			at := time.Date(2026, month, 15, 12, 0, 0, 0, time.UTC).In(must(bot.Zone(name))(t))
			offsets = append(offsets, at.Format("-07:00"))
			var clock string
			require.NoError(t, tx.Raw(`SELECT (?::timestamptz AT TIME ZONE ?)::text`, at, name).Scan(&clock).Error)
			assert.Equal(t, at.Format(time.DateTime), clock, typed)
		}
		assert.Equal(t, want, strings.Join(offsets, " "), typed)
	}
	for _, typed := range []string{"Factory", "Local", "localtime", "posixrules", "Europe", "Eastern", "../UTC", "3", "UTC+15", "UTC-3:30", "+3:70"} {
		_, err := bot.ParseZone(typed)
		assert.Error(t, err, typed)
	}
	assert.Empty(t, must(bot.ParseZone("N/A"))(t))
}

func TestQuietHoursAreReadAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	for want, spellings := range map[bot.QuietHours][]string{
		"22:00-08:00": {"22-8", "22.00 – 8.00", "10pm-8am", "10 PM to 8 AM", "22:00:00-08:00:00"},
		"23:30-00:00": {"23:30-24"}, "00:00-07:15": {"12am-7:15am"}, "": {"N/A", "none", " "}, "off": {"OFF"},
	} {
		for _, typed := range spellings {
			assert.Equal(t, want, must(bot.ParseQuietHours(typed))(t), typed)
		}
	}
	for _, typed := range []string{"22", "10-8am", "25-8", "8-8", "0-24", "22-8-9", "night"} {
		_, err := bot.ParseQuietHours(typed)
		assert.Error(t, err, typed)
	}
}
