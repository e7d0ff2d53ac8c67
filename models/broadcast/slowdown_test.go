package broadcast_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

func slowCause(t *testing.T, w *sendtest.World, id int64) broadcast.SlowCause {
	t.Helper()
	progress, err := w.Broadcasts.Progress(t.Context(), operator, id)
	require.NoError(t, err)
	if progress.Broadcast.Slowdown == nil {
		return ""
	}
	return progress.Broadcast.Slowdown.Cause
}

// standStill makes it a minute since anything happened.
func standStill(w *sendtest.World) {
	w.Exec(`UPDATE lanes SET pacing = '{}', next_slot = 'epoch', next_free_slot = 'epoch'`)
	w.Exec(`UPDATE meters SET started_at = now() - interval '1 min'`)
	w.Exec(`UPDATE deliveries SET due_at = now() - interval '1 min'`)
}

func TestABroadcastThatStandsStillSaysWhy(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	id := w.Launch(plain)
	standStill(w)
	require.Equal(t, broadcast.SlowNoSender, slowCause(t, w, id))

	w.Must(w.Broadcasts.Pause(t.Context(), operator, id))
	require.Empty(t, slowCause(t, w, id))
	w.Must(w.Broadcasts.Resume(t.Context(), operator, id, 0))
	require.Empty(t, slowCause(t, w, id), "no claim has had its chance yet")

	standStill(w)
	require.NoError(t, w.Lanes.ReportDrags(t.Context(), map[int64]lane.Drag{w.BotID: lane.DragClaimsFail}))
	require.Equal(t, broadcast.SlowClaimsFailing, slowCause(t, w, id))
	w.Exec(`UPDATE lane_drags SET seen_at = now() - interval '1 min'`)
	require.Equal(t, broadcast.SlowNoSender, slowCause(t, w, id), "the report is old")

	w.Exec(`INSERT INTO chat_rests SELECT 1, chat_id, now() + interval '1 hour' FROM generate_series(1, 3) AS chat_id`)
	require.Equal(t, broadcast.SlowChatLimit, slowCause(t, w, id))

	w.EndSpacing()
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: time.Hour})
	require.Equal(t, broadcast.SlowFloodWait, slowCause(t, w, id))
}

func TestTheListOfLiveBroadcastsKnowsWhichAreStalled(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Launch(plain)
	stalled := func() bool {
		live, err := w.Broadcasts.Live(t.Context(), operator)
		require.NoError(t, err)
		return live[0].Stalled()
	}
	standStill(w)
	require.True(t, stalled(), "no server takes its copies")
	w.Exec(`UPDATE lanes SET not_before = now() + interval '1 hour'`)
	require.False(t, stalled(), "a flood wait has an end")
}

func TestABroadcastInQuietHoursSaysSo(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Exec(`UPDATE bots SET quiet_hours = ?`, aroundNow())
	require.Empty(t, w.Claim().Jobs)
	require.Equal(t, broadcast.SlowQuietHours, slowCause(t, w, id))
}

func TestABroadcastThatSharesThePaceSaysSo(t *testing.T) {
	w := sendtest.New(t, 1, 2, 3)
	other := w.Launch(plain)
	w.Settle(w.Next(), sendtest.Delivered)
	w.Must(w.Broadcasts.Pause(t.Context(), operator, other))
	id := w.Launch(plain)
	// The pace is used up, as of a moment that the test cannot outrun.
	w.Exec(`UPDATE lanes SET pacing = json_build_object('usage', json_build_object('copies', 29.7, 'at', now() + interval '1 hour'))`)
	w.Exec(`UPDATE count_changes SET at = now() + interval '1 hour'`)
	require.Empty(t, slowCause(t, w, id), "the other is paused")

	w.Must(w.Broadcasts.Resume(t.Context(), operator, other, 0))
	require.Equal(t, broadcast.SlowOtherBroadcasts, slowCause(t, w, id))
}

func TestABroadcastThatIsStoppedAtTheGateSaysWhy(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	standStill(w)

	// Each of these outranks the one before.
	w.Exec(`UPDATE lanes SET not_before = now() + interval '1 hour'`)
	require.Equal(t, broadcast.SlowFloodWait, slowCause(t, w, id))
	w.Exec(`UPDATE lanes SET refused_revision = (SELECT token_revision FROM bots), hold_reason = ?`, lane.HoldBotFrozen)
	require.Equal(t, broadcast.SlowBotHeld, slowCause(t, w, id))
	w.Exec(`UPDATE installation SET standby_since = now(), standby_cause = 'restored'`)
	require.Equal(t, broadcast.SlowStandby, slowCause(t, w, id))
}

func TestABroadcastThatWaitsForLocalTimeSaysSo(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	w.Exec(`UPDATE subscribers SET timezone = 'America/Bogota' WHERE chat_id = 1`)
	id, _ := launchAtLocalTime(t, w, time.Minute)
	require.Equal(t, []int64{2}, sendtest.ChatsOf(w.Drain()))
	require.Equal(t, broadcast.SlowLocalTime, slowCause(t, w, id))

	w.Exec(`UPDATE subscribers SET timezone = '', quiet_hours = ?`, aroundNow())
	followClocks(t, w)
	require.Empty(t, w.Drain())
	require.Equal(t, broadcast.SlowQuietHours, slowCause(t, w, id), "its local time has come")
}

func TestABroadcastThatWaitsForRetriesSaysSo(t *testing.T) {
	w := sendtest.New(t, 1)
	id := w.Launch(plain)
	w.Settle(w.Next(), outbox.Outcome{Kind: outbox.NeverWritten, Reason: outbox.ReasonNoConnection})
	w.Exec(`UPDATE deliveries SET due_at = now() + interval '1 hour' WHERE status = 'retry'`)
	require.Equal(t, broadcast.SlowRetries, slowCause(t, w, id))
}

func TestALearnedLimitLengthensTheForecastUnlessItStartsLater(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(60)...)
	w.Exec(`UPDATE lanes SET pacing = json_build_object('full', ?::float8, 'free', json_build_object('limit', 2, 'hold', 300, 'busy_until', now()))`,
		lane.FullPace(30, 0, false))
	for seconds, options := range map[int64]broadcast.Options{30: plain, 3: {SendAt: "2060-03-09T20:00", SendZone: "UTC"}} {
		estimate, err := w.Broadcasts.Estimate(t.Context(), operator, w.Draft(options).ID)
		require.NoError(t, err)
		require.Equal(t, seconds, estimate.Free.Seconds)
		require.InDelta(t, seconds, estimate.Forecast.LastAt.Sub(*estimate.Forecast.FirstAt).Seconds(), 1.5)
	}
}
