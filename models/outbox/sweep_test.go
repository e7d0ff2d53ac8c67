package outbox_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// crowdSize is more rows than one sweep reads.
const crowdSize = 1200

// meetCrowd claims until a queue waits for a sweep.
func (p process) meetCrowd() outbox.Crowd {
	p.t.Helper()
	for range 20 {
		if grant := p.claim(); len(grant.Crowds) > 0 {
			return grant.Crowds[0]
		}
	}
	require.FailNow(p.t, "no claim met a crowd")
	return outbox.Crowd{}
}

func (p process) sweep(crowd outbox.Crowd) {
	p.t.Helper()
	for more := true; more; {
		var err error
		crowd, more, err = p.w.Outbox.Sweep(p.t.Context(), crowd)
		require.NoError(p.t, err)
	}
}

func TestAClaimLeavesACrowdToTheSweep(t *testing.T) {
	for _, test := range []struct {
		name, arrange string
		reason        outbox.Reason
	}{
		{"QuietHours", `UPDATE subscribers SET quiet_hours = '` + quietNow() + `' WHERE chat_id < 1200`, outbox.ReasonQuietHours},
		{"Leavers", `UPDATE subscriptions SET active = false WHERE subscriber_id < 1200`, outbox.ReasonOptedOut},
		{"ExpiredMessages", `
			INSERT INTO deliveries (bot_id, chat_id, kind, message, expires_at)
			SELECT 1, n, 'direct', '{}', CASE WHEN n < 1200 THEN now() END FROM generate_series(1, 1200) n;
			DELETE FROM deliveries WHERE kind = 'copy'`, outbox.ReasonExpired},
		{"ReplacedCorrection", `
			UPDATE broadcasts SET corrected_version = 3;
			UPDATE deliveries SET status = 'sent', version = 1, message_ids = '[7]' WHERE kind = 'copy';
			INSERT INTO deliveries (bot_id, broadcast_id, kind, version, copy_id, chat_id)
			SELECT 1, broadcast_id, CASE WHEN chat_id < 1200 THEN 'edit' ELSE 'delete' END, 2, id, chat_id
			FROM deliveries WHERE kind = 'copy' ORDER BY id`, outbox.ReasonSuperseded},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := sendtest.New(t, sendtest.Chats(crowdSize)...)
			w.Launch(plain)
			w.Exec(test.arrange)
			p := newProcess(t, w)
			crowd := p.meetCrowd()
			byClaims := countRows(t, w, `reason = ?`, test.reason)
			require.Less(t, byClaims, int64(100))
			p.meetCrowd()
			require.Equal(t, byClaims, countRows(t, w, `reason = ?`, test.reason), "a claim writes nothing in a crowd")

			p.sweep(crowd)
			require.EqualValues(t, crowdSize-1, countRows(t, w, `reason = ?`, test.reason))
			require.Equal(t, []int64{crowdSize}, chatsOf(p.claim()))
		})
	}
}

func TestAnotherBroadcastGoesOnBesideACrowd(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(200)...)
	crowded := w.Launch(plain)
	w.Exec(`UPDATE subscriptions SET since = clock_timestamp()`)
	w.Launch(plain)
	p := newProcess(t, w)
	crowd := p.meetCrowd()
	require.Equal(t, 3, p.kindsIn(3)[outbox.KindCopy])

	w.Must(w.Broadcasts.Pause(t.Context(), sendtest.Operator, crowded))
	before := w.Get(crowded).Counts
	p.sweep(crowd)
	require.Equal(t, before, w.Get(crowded).Counts, "a paused broadcast is left alone")
}

func TestSweptCopiesGoOnceQuietHoursAreRemoved(t *testing.T) {
	w := sendtest.New(t, sendtest.Chats(200)...)
	w.Launch(plain)
	w.Exec(`UPDATE bots SET quiet_hours = ?`, quietNow())
	p := newProcess(t, w)
	p.sweep(p.meetCrowd())
	require.Empty(t, p.claim().Jobs)

	w.Exec(`UPDATE bots SET quiet_hours = ''`)
	_, err := w.Broadcasts.FollowClocks(t.Context())
	require.NoError(t, err)
	require.EqualValues(t, 200, countRows(t, w, `status = 'pending' AND due_at <= now()`))
	require.Len(t, p.claim().Jobs, 1)
}

func TestAClaimDoesNotWaitForARowThatASweepHolds(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := w.Launch(plain)
	w.Exec(`UPDATE subscriptions SET active = false WHERE subscriber_id = 1`)
	sweep := w.DB.With(t.Context()).Begin()
	defer sweep.Rollback()
	require.NoError(t, sweep.Exec(`SELECT FROM deliveries WHERE chat_id = 1 FOR NO KEY UPDATE`).Error)

	p := newProcess(t, w)
	require.Equal(t, 1, p.kindsIn(2)[outbox.KindCopy])
	require.NoError(t, sweep.Rollback().Error)
	p.kindsIn(2)
	require.Equal(t, outbox.Unsubscribed, w.Copy(id, 1).Status)
}
