package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// launchInWaves starts a broadcast at a local time that the bot's clocks showed
// three hours ago, and stops it at its canary. It returns that time.
func (r rig) launchInWaves() (id int64, wave time.Time) {
	const minutes = "2006-01-02T15:04"
	wave = time.Now().UTC().Add(-3 * time.Hour).Truncate(time.Minute)
	id = r.prepareWith(notice, object{"send_at": wave.Add(24 * time.Hour).Format(minutes), "send_zone": "subscriber", "canary_count": 1})
	r.api.launch(id)
	r.stage.exec(`UPDATE broadcasts SET starts_at = now()`)
	r.api.awaitCount(id, "pending", len(r.chats))
	r.api.act(id, "pause")
	r.stage.exec(`UPDATE broadcasts SET send_at = ?`, wave.Format(minutes)+":00")
	r.stage.exec(`UPDATE deliveries SET due_at = ? WHERE kind = 'copy'`, wave)
	r.server.restart() // Its cursor has passed those times.
	r.api.act(id, "resume")
	r.api.awaitCount(id, "sent", 1)
	r.api.awaitStatus(id, "paused")
	return id, wave
}

func TestLocalTimeThatPassesDuringAPauseWaitsForItsNextTurn(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(5))
	id, wave := r.launchInWaves()
	onTime, late := r.chats[4], 3
	r.stage.exec(`UPDATE deliveries SET due_at = now() - interval '30 minutes' WHERE kind = 'copy' AND chat_id = ?`, onTime)
	r.stage.exec(`UPDATE meters SET moved_at = now() - interval '2 hours'`)
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id))
	b.awaitText("wait for their next " + wave.Format("15:04"))
	b.screenshot("paused-in-waves")

	r.api.act(id, "resume")
	waitFor(t, "the copy that is nearly on time", func() bool { return r.bot.Copies(notice)[onTime] == 1 })
	require.Equal(t, late, query[int](r.stage, `SELECT count(*) FROM deliveries WHERE status = 'pending' AND due_at = ?`, wave.Add(24*time.Hour)))

	r.stage.exec(`UPDATE deliveries SET due_at = now() WHERE status = 'pending'`)
	r.api.act(id, "pause")
	r.api.act(id, "resume")
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
}

func TestLongWaveGoesOnAfterAShortPause(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(5))
	id, _ := r.launchInWaves()
	r.api.act(id, "resume")
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
}
