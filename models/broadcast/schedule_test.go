package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

func TestSendTimeAcrossBothClockChanges(t *testing.T) {
	tests := []struct{ name, zone, wall, utc string }{
		{"BerlinBeforeSpring", "Europe/Berlin", "2030-03-30T09:00:00", "2030-03-30T08:00:00Z"},
		{"BerlinAfterSpring", "Europe/Berlin", "2030-03-31T09:00:00", "2030-03-31T07:00:00Z"},
		{"BerlinAfterAutumn", "Europe/Berlin", "2030-10-27T09:00:00", "2030-10-27T08:00:00Z"},
		{"SkippedTimeFallsAfterTheJump", "America/New_York", "2030-03-10T02:30:00", "2030-03-10T07:30:00Z"},
		{"RepeatedTimeIsTheFirst", "Europe/Berlin", "2030-10-27T02:30:00", "2030-10-27T00:30:00Z"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			zone, err := time.LoadLocation(test.zone)
			require.NoError(t, err)
			require.Equal(t, test.utc, broadcast.Options{SendAt: test.wall}.SendTime(zone).UTC().Format(time.RFC3339))
		})
	}
}

func scheduled(t *testing.T, w *sendtest.World, options broadcast.Options) broadcast.Broadcast {
	t.Helper()
	id := w.Draft(options).ID
	w.Preview(id)
	b := w.Must(w.Confirm(id))
	require.Equal(t, outbox.BroadcastScheduled, w.Get(id).Status)
	return b
}

// comeDue moves every schedule into the past, as downtime would.
func comeDue(w *sendtest.World) {
	w.Exec(`UPDATE broadcasts SET starts_at = now() - interval '1 hour', send_at = '2020-01-01T09:00:00'`)
}

var berlinMorning = broadcast.Options{SendAt: "2060-03-29T09:00", SendZone: "Europe/Berlin"}

func TestAScheduleTakesItsAudienceWhenItStarts(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(10)...)
	b := scheduled(t, w, berlinMorning)
	require.Equal(t, "2060-03-29T07:00:00Z", b.StartsAt.UTC().Format(time.RFC3339))
	require.Empty(t, w.Claim().Jobs)

	w.Subscribe(11)
	comeDue(w)
	require.Equal(t, outbox.BroadcastRunning, w.Get(b.ID).Status)
	require.Len(t, w.Drain(), 11)
}

func TestAScheduleHaltsIfItsAudienceGrewByOverATenth(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(10)...)
	id := scheduled(t, w, berlinMorning).ID
	w.Subscribe(11, 12)
	comeDue(w)
	require.Equal(t, outbox.StopAudienceGrew, w.Get(id).StopCause)
	require.Empty(t, w.Claim().Jobs)
	refused(t, models.CodeConflict)(w.Broadcasts.Resume(t.Context(), operator, id, 0))

	w.Must(w.Confirm(id))
	require.EqualValues(t, 12, w.Get(id).Counts.Total)
}

func TestAMissedScheduleThatExpiredSendsNothing(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := scheduled(t, w, berlinMorning).ID
	comeDue(w)
	w.Exec(`UPDATE broadcasts SET expires_at = now()`)
	require.Equal(t, outbox.Counts{Total: 2, Expired: 2}, w.Get(id).Counts)
}

func TestAScheduleCanBecomeADraftAgain(t *testing.T) {
	w := sendtest.New(t, 1)
	id := scheduled(t, w, berlinMorning).ID
	w.Must(w.Broadcasts.Unschedule(t.Context(), operator, id))
	comeDue(w)
	require.Equal(t, outbox.BroadcastDraft, w.Get(id).Status)
	refused(t, models.CodeConflict)(w.Confirm(id))
}

func TestALocalTimeGoesOutInWaves(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	w.Exec(`UPDATE bots SET timezone = 'Europe/London'`)
	w.Exec(`UPDATE subscribers SET timezone = (ARRAY['Asia/Tokyo', 'America/New_York', ''])[chat_id]`)
	b := scheduled(t, w, broadcast.Options{SendAt: "2060-01-05T09:00", SendZone: broadcast.SubscriberZone})
	estimate, err := w.Broadcasts.Estimate(t.Context(), operator, b.ID)
	require.NoError(t, err)
	require.Len(t, estimate.Waves, 3)
	require.True(t, estimate.Waves[0].At.Equal(*b.StartsAt))

	w.Exec(`UPDATE broadcasts SET starts_at = now()`)
	require.EqualValues(t, 3, w.Get(b.ID).Counts.Pending)
	require.Empty(t, w.Claim().Jobs)
	for chatID, hour := range map[int64]int{1: 0, 2: 14, 3: 9} {
		require.Equal(t, time.Date(2060, 1, 5, hour, 0, 0, 0, time.UTC), w.Copy(b.ID, chatID).DueAt.UTC())
	}
}

func TestALocalTimeMissedByOverAnHourWaitsForItsNextDay(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Exec(`UPDATE subscribers SET timezone = (ARRAY['Asia/Tokyo', 'UTC'])[chat_id]`)
	id := scheduled(t, w, broadcast.Options{SendAt: "2060-01-05T09:00", SendZone: broadcast.SubscriberZone}).ID
	inUTC := time.Now().UTC().Add(-10 * time.Minute).Truncate(time.Second)
	inTokyo := inUTC.Add(-9 * time.Hour)
	w.Exec(`UPDATE broadcasts SET starts_at = ?, send_at = ?`, inTokyo, inUTC.Format("2006-01-02T15:04:05"))

	w.Get(id)
	require.Equal(t, []int64{2}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, inTokyo.Add(24*time.Hour), w.Copy(id, 1).DueAt.UTC())
}

func TestABadScheduleIsRefused(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Draft(plain).ID
	for _, options := range []broadcast.Options{
		{SendAt: "tomorrow"},
		{SendAt: "2060-03-29T09:00", SendZone: "Atlantis"},
		{SendAt: "2030-03-31T02:30", SendZone: "Europe/Berlin"},
		{SendAt: "2060-03-29T09:00:00Z", SendZone: broadcast.SubscriberZone},
	} {
		refused(t, models.CodeInvalid)(w.Broadcasts.Revise(t.Context(), operator, id, func(plan *broadcast.Plan) error {
			plan.Options = options
			return nil
		}))
	}
}
