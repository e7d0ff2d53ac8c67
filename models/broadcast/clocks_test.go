package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func followClocks(t *testing.T, w *sendtest.World) {
	t.Helper()
	for worked := true; worked; {
		var err error
		worked, err = w.Broadcasts.FollowClocks(t.Context())
		require.NoError(t, err)
	}
}

// aroundNow is quiet hours from an hour ago until two hours on, at UTC.
func aroundNow() string {
	now := time.Now().UTC()
	return now.Add(-time.Hour).Format("15:04-") + now.Add(2*time.Hour).Format("15:04")
}

func quietCopies(b broadcast.Broadcast) int64 {
	return b.Tallies.Where(func(t outbox.Tally) bool { return t.Reason == outbox.ReasonQuietHours }).Counts().Pending
}

func TestABotsQuietHoursMoveEveryCopyAndOnePersonGoesFirst(t *testing.T) {
	const chats = 4100
	w := sendtest.New(t, sendtest.Chats(chats)...)
	id := w.Launch(plain)
	w.Exec(`UPDATE bots SET quiet_hours = ?`, aroundNow())
	followClocks(t, w)
	require.EqualValues(t, chats, quietCopies(w.Get(id)))

	w.Exec(`UPDATE bots SET quiet_hours = ''`)
	w.Exec(`UPDATE subscribers SET quiet_hours = 'off' WHERE chat_id = ?`, chats)
	_, err := w.Broadcasts.FollowClocks(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, chats, w.Next().Call.ChatID)
	followClocks(t, w)
	require.Zero(t, quietCopies(w.Get(id)))
}

func TestAChangeOfClockOutwaitsAClaimThatReadTheOldOne(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	claim := w.DB.With(t.Context()).Begin()
	defer claim.Rollback()
	require.NoError(t, lane.Lock(claim, w.BotID))
	require.NoError(t, claim.Exec(`UPDATE deliveries SET due_at = now() + interval '6 hours', reason = 'quiet_hours' WHERE kind = 'copy'`).Error)

	w.Exec(`UPDATE subscribers SET quiet_hours = 'off'`)
	followed := make(chan error, 1)
	go func() {
		_, err := w.Broadcasts.FollowClocks(t.Context())
		followed <- err
	}()
	require.Eventually(t, func() bool {
		var waits bool
		w.DB.With(t.Context()).Raw(`SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`).Scan(&waits)
		return waits || len(followed) > 0
	}, time.Minute, 5*time.Millisecond)
	require.NoError(t, claim.Commit().Error)
	require.NoError(t, <-followed)
	require.Zero(t, quietCopies(w.Get(id)))
}

// launchAtLocalTime starts a broadcast at the local time that clocks at UTC showed a while ago, and returns that time.
func launchAtLocalTime(t *testing.T, w *sendtest.World, ago time.Duration) (id int64, at time.Time) {
	t.Helper()
	id = scheduled(t, w, broadcast.Options{SendAt: "2060-01-05T09:00", SendZone: broadcast.SubscriberZone}).ID
	at = time.Now().UTC().Add(-ago).Truncate(time.Second)
	w.Exec(`UPDATE broadcasts SET starts_at = ?, send_at = ?`, at, at.Format(outbox.WallLayout))
	return w.Get(id).ID, at
}

func TestAClaimSeesAChangedZoneBeforeTheChoreDoes(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id, at := launchAtLocalTime(t, w, time.Minute)
	w.Exec(`UPDATE subscribers SET timezone = 'America/Bogota' WHERE chat_id = 1`)
	require.Equal(t, []int64{2}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, at.Add(5*time.Hour), w.Copy(id, 1).DueAt.UTC())
}

func TestACopyWhoseTurnCameInQuietHoursGoesOnceTheyAreOff(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`UPDATE subscribers SET quiet_hours = ?`, aroundNow())
	_, at := launchAtLocalTime(t, w, time.Minute)
	longAgo := at.Add(-5 * time.Hour)
	w.Exec(`UPDATE broadcasts SET starts_at = ?, send_at = ?`, longAgo, longAgo.Format(outbox.WallLayout))
	w.Exec(`UPDATE deliveries SET turn_at = ? WHERE kind = 'copy'`, longAgo)
	require.Empty(t, w.Drain())

	w.Exec(`UPDATE subscribers SET quiet_hours = 'off'`)
	followClocks(t, w)
	require.Len(t, w.Drain(), 1)
}

func TestAScheduleStartsSoonerForSomeoneWhoJoinsFurtherEast(t *testing.T) {
	w := sendtest.New(t, 1)
	b := scheduled(t, w, broadcast.Options{SendAt: "2060-01-05T09:00", SendZone: broadcast.SubscriberZone})
	w.Subscribe(2)
	w.Exec(`UPDATE subscribers SET timezone = 'Asia/Tokyo' WHERE chat_id = 2`)
	followClocks(t, w)
	require.WithinDuration(t, b.StartsAt.Add(-9*time.Hour), *w.Get(b.ID).StartsAt, 0)
}

func TestAScheduleThatIsMadeAnewForgetsItsLastCount(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Exec(`UPDATE subscribers SET timezone = 'America/Bogota' WHERE chat_id = 2`)
	id := scheduled(t, w, broadcast.Options{SendAt: "2060-01-05T09:00", SendZone: broadcast.SubscriberZone}).ID
	w.Exec(`UPDATE broadcasts SET waves_counted_at = now() - interval '30 minutes'`)
	w.Must(w.Broadcasts.Unschedule(t.Context(), sendtest.Operator, id))

	w.Exec(`UPDATE broadcasts SET send_at = ?`, time.Now().UTC().Add(-10*time.Minute).Format(outbox.WallLayout))
	told := w.Must(w.Confirm(id)).StartsAt
	followClocks(t, w)
	require.WithinDuration(t, *told, *w.Get(id).StartsAt, 0, "the time had passed at UTC when it was confirmed")
}

func forecastOf(t *testing.T, w *sendtest.World, id int64) outbox.Forecast {
	t.Helper()
	outlook, err := w.Broadcasts.Forecast(t.Context(), sendtest.Operator, id)
	require.NoError(t, err)
	return outlook.Forecast
}

func TestAWaitingCopyFollowsTheClockOfAGroupThatMoved(t *testing.T) {
	const group, supergroup = -5, -1005
	for name, chats := range map[string][]int64{"alone": {group}, "merged with its supergroup": {group, supergroup}} {
		t.Run(name, func(t *testing.T) {
			w := sendtest.New(t, chats...)
			w.Exec(`UPDATE bots SET quiet_hours = ?`, aroundNow())
			id := w.Launch(plain)
			require.NoError(t, w.DB.Tx(t.Context(), func(tx *gorm.DB) error { return subscriber.MoveChat(tx, w.BotID, group, supergroup) }))
			require.EqualValues(t, 1, forecastOf(t, w, id).Reached)

			w.Exec(`UPDATE subscribers SET quiet_hours = 'off'`)
			followClocks(t, w)
			require.Equal(t, []int64{supergroup}, sendtest.ChatsOf(w.Drain()))
			require.Equal(t, outbox.BroadcastCompleted, w.Get(id).Status)
		})
	}
}

func TestACancelledScheduleIsForecastToReachNobody(t *testing.T) {
	w := sendtest.New(t, 1)
	id := scheduled(t, w, berlinMorning).ID
	w.Exec(`UPDATE broadcasts SET status = 'cancelled'`)
	require.Equal(t, outbox.Forecast{Waves: []outbox.Wave{}}, forecastOf(t, w, id))
}

func TestAPreviewShowsTheDateOfTheSchedule(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`UPDATE bots SET timezone = 'Pacific/Auckland'`)
	id := w.Draft(broadcast.Options{SendAt: "2060-03-09T20:00", SendZone: "UTC"}).ID
	w.Must(w.Broadcasts.Save(t.Context(), sendtest.Operator, id, sendtest.Text("Of {{notice_date}}"), nil))
	w.Must(w.Broadcasts.Preview(t.Context(), sendtest.Operator, id, 0))
	require.Contains(t, w.Next().Call.Message.Text, "Of 2060-03-10")
}
