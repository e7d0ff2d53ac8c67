package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestMinutesOfRefusedConnectionsFailNobody(t *testing.T) {
	t.Parallel()
	// With three attempts allowed, retries that went on through the outage would fail their chats.
	r := newRig(t, atRate(200, 100), "SLUICE_MAX_ATTEMPTS=3", "SLUICE_LOG_LEVEL=debug")
	id := r.prepareSlow(notice, 20)
	r.api.launch(id)
	r.awaitMoreSent(id, 5)
	// A port that closes under a call resets it, and that is a lost answer.
	r.api.act(id, "pause")
	r.awaitNoCalls(id)
	r.site.telegram.RefuseConnections()
	r.api.act(id, "resume")

	require.Contains(t, r.api.awaitGate(r.botID, "waiting").Gate.Reason, "not answering")
	r.awaitNoCalls(id)
	attempts := func() int { return query[int](r.stage, `SELECT count(*) FROM attempts`) }
	probes := func() int { return query[int](r.stage, `SELECT probes FROM lanes`) }
	atTheTrip := attempts()

	// Twelve probes stand for four minutes: the pauses double from 1 s to 30 s.
	var skippedAt time.Time
	for failed := probes(); failed < 12; failed = probes() {
		skippedAt = time.Now()
		r.stage.skipPauses(r.channel)
		waitFor(t, "a probe to fail", func() bool { return probes() > failed })
	}
	require.WithinRange(t, r.api.bot(r.botID).Gate.NotBefore, skippedAt.Add(30*time.Second), time.Now().Add(30*time.Second))
	require.Equal(t, atTheTrip, attempts(), "deliveries were tried during the outage")

	_, secret, _ := strings.Cut(r.bot.Token(), ":")
	for _, path := range []string{r.path(""), broadcastPath(id) + "/progress", broadcastPath(id) + "/deliveries?limit=1000", "/audit"} {
		got := r.api.get(path)
		got.ok()
		require.NotContains(t, string(got.body), secret, path)
	}
	stored := query[string](r.stage, `SELECT string_agg(description, ' ') FROM attempts`)
	require.Contains(t, stored, "refused")
	require.NotContains(t, stored+r.server.wholeLog(), secret)

	require.NoError(t, r.site.telegram.Restore())
	r.stage.skipPauses(r.channel)
	r.finishFast(id)
	r.requireOneCopyEach(id, notice)
}

func TestSilentTelegramLeavesAboutOnePoolUnknown(t *testing.T) {
	t.Parallel()
	const pool = 50
	r := newRig(t, atRate(150, pool), "SLUICE_SEND_TIMEOUT=4s")
	id := r.prepareSlow(notice, 5)
	r.api.launch(id)
	r.awaitMoreSent(id, 5)

	r.site.telegram.GoSilent()
	r.speedUp(id)
	r.api.awaitGate(r.botID, "waiting")
	unknown := r.awaitNoCalls(id).Counts["unknown"]
	// The two timeouts before the breaker's third each free a worker.
	require.LessOrEqual(t, unknown, pool+2)
	require.Positive(t, unknown)

	require.NoError(t, r.site.telegram.Restore())
	r.stage.skipPauses(r.channel)
	counts := r.api.awaitStatus(id, "completed").Counts
	require.Equal(t, unknown, counts["unknown"])
	require.Equal(t, len(r.chats)-unknown, counts["sent"])
	r.requireTruthful(id, notice)
}
