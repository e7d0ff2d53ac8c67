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
