package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
	"example.com/sluice/web/localdb/dbtest"
)

func TestCallsReservedAheadKeepThePromisesThroughAWaitAPauseAndAStop(t *testing.T) {
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), 0)
	r := newRigAt(newSiteOn(t, proxy.URL()), fast(400))
	other := r.site.serve()
	id := r.prepareSlow(notice, 40)
	proxy.SetRoundTrip(10 * time.Millisecond)

	r.launchIntoWait(id, 20)
	r.stage.skipWait(r.channel)
	r.awaitMoreSent(id, 10)
	other.stop()
	r.api.post(broadcastPath(id)+"/pause", nil).ok()
	paused := r.awaitNoCalls(id)
	require.Len(t, r.bot.Copies(notice), paused.Counts["sent"]+1, "the copies and the preview")

	r.api.post(broadcastPath(id)+"/resume", object{}).ok()
	r.finishFast(id)
	proxy.SetRoundTrip(0)
	r.requireOneCopyEach(id, notice)
}

func TestSIGTERMWithASilentDatabaseExitsAndLogsTheFloodWaitInMemory(t *testing.T) {
	t.Parallel()
	proxy := dbtest.NewProxy(t, dbtest.URL(t), 0)
	r := newRigAt(newSiteOn(t, proxy.URL(), "SLUICE_SEND_TIMEOUT=4s"), polled(fast(1)))
	id := r.prepare(notice)
	answer := make(chan struct{})
	r.bot.FailNext(1, simulator.Flood(longWait).HeldUntil(answer))
	calls := r.calls() + 1
	r.api.launch(id)
	r.awaitCalls(calls)

	proxy.SetSilent(true)
	close(answer)
	r.server.stop()
	require.Contains(t, r.server.log(), "a flood wait that could not be stored")
}
