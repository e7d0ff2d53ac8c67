package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestLostAnswerIsUnknownAndNeverRepeated(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(90, 100), "SLUICE_SEND_TIMEOUT=4s")
	id := r.prepare(notice)
	want := map[int64]outcome{}
	for i, loss := range []struct {
		fault  simulator.Fault
		reason string
	}{
		{simulator.Hang(), "timeout"},
		{simulator.Reset(), "answer_lost"},
		{simulator.GatewayTimeout(), "timeout"},
		{simulator.CutOff(), "answer_lost"},
		{simulator.Reject(500, "Internal Server Error: restart"), "server_error"},
		{simulator.Respond(200, `{"ok":true,"result":null}`), "answer_unclear"},
		{simulator.Respond(200, "<html>Sign in to this network</html>"), "answer_unclear"},
		{simulator.Respond(307, ""), "answer_unclear"},
	} {
		chat := r.chats[10*i+5]
		r.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: loss.fault.AfterDelivering()})
		want[chat] = outcome{"unknown", loss.reason}
	}
	r.runToEnd(id)

	r.server.restart()
	r.stage.skipPauses(r.channel)
	r.requireSilence()
	r.requireOutcomes(id, want)
	require.Len(t, r.bot.Copies(notice), len(r.chats)+1, "everyone, and the test account, has a copy")
}

// Go's HTTP client repeats some requests by itself when a connection that it
// has used before breaks.
func TestAnswerLostOnAReusedConnectionIsNotRepeated(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	var used sync.Map
	var armed atomic.Bool
	server := site.behind(func(w http.ResponseWriter, r *http.Request) {
		_, reused := used.LoadOrStore(r.RemoteAddr, true)
		if reused && strings.HasSuffix(r.URL.Path, "/sendMessage") && armed.Swap(false) {
			site.telegram.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		site.telegram.ServeHTTP(w, r)
	}).serve()
	news := site.openChannel(server, channelSpec{subscribers: 30})
	id := news.prepare(notice)
	armed.Store(true)
	news.runToEnd(id)

	unknown := news.api.deliveries(id, "unknown")
	require.Len(t, unknown, 1)
	news.requireOutcomes(id, alike(outcome{"unknown", "answer_lost"}, unknown[0].ChatID))
	require.Len(t, news.bot.Messages(unknown[0].ChatID), 1)
}

func TestAnswerThatComesAfterItsLeaseStillResolvesTheRow(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	id := r.prepare(notice)
	answer := make(chan struct{})
	r.bot.FailNext(1, simulator.Fault{}.HeldUntil(answer))
	calls := r.calls()
	r.api.launch(id)
	r.awaitCalls(calls + 1)
	r.stage.endLeases(r.channel)
	r.api.awaitCount(id, "unknown", 1)

	close(answer)
	r.api.awaitCount(id, "sent", 1)
	r.requireOneCopyEach(id, notice)
}

// lenient are the options that choose retries after a server error.
var lenient = object{"strict": false}

func TestWithoutStrictA502IsRetriedAndItsNoticeNumberShowsTheDuplicate(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1))
	id := r.prepareWith("Notice {{notice_number}} of {{notice_date}}", lenient)
	r.bot.FailNext(1, simulator.BadGateway().AfterDelivering())
	r.runToEnd(id)

	type row struct {
		Status         string `json:"status"`
		Attempts       int    `json:"attempts"`
		MayHaveArrived bool   `json:"may_have_arrived"`
	}
	require.Equal(t, []row{{"sent", 2, true}}, decode[listing[row]](r.api.get(broadcastPath(id)+"/deliveries")).Items)
	want := query[string](r.stage, `SELECT format('Notice %s of %s', id, (launched_at AT TIME ZONE 'UTC')::date) FROM broadcasts`)
	require.Len(t, r.bot.Messages(firstChat), 2)
	for _, message := range r.bot.Messages(firstChat) {
		require.Equal(t, want, message.Text)
	}
}

func TestTurningStrictOnStopsARetryThatWaits(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1), "SLUICE_MAX_ATTEMPTS=100")
	id := r.prepareWith(notice, lenient)
	r.bot.Script(simulator.Rule{Fault: simulator.BadGateway()})
	r.api.launch(id)
	r.api.awaitCount(id, "retry", 1)
	r.api.act(id, "pause")
	r.awaitNoCalls(id)
	r.api.call(http.MethodPatch, broadcastPath(id)+"/tuning", object{"strict": true}).ok()
	r.requireOutcomes(id, alike(outcome{"unknown", "server_error"}, firstChat))
}

func TestRetriesEndAtTheAttemptCap(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(10), "SLUICE_MAX_ATTEMPTS=2")
	id := r.prepareWith(notice, lenient)
	r.bot.Script(simulator.Rule{ChatID: firstChat, Fault: simulator.BadGateway()})
	calls := r.calls()
	r.runToEnd(id)

	rows := r.requireOutcomes(id, alike(outcome{"unknown", "server_error"}, firstChat))
	require.Equal(t, 2, rows[firstChat].Attempts)
	require.Equal(t, calls+len(r.chats)+1, r.calls())
}

func TestRetriesEndAtTheAgeCapWhichPausesDoNotUseUp(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(1), "SLUICE_MAX_RETRY_AGE=1h", "SLUICE_MAX_ATTEMPTS=100")
	id := r.prepareWith(notice, lenient)
	r.bot.Script(simulator.Rule{Fault: simulator.BadGateway()})
	r.api.launch(id)
	r.api.awaitCount(id, "retry", 1)
	// pauseAndAge stops the row, and moves its first failure two hours back.
	pauseAndAge := func() (attempts int) {
		r.api.act(id, "pause")
		r.awaitNoCalls(id)
		r.stage.exec(`UPDATE deliveries SET failing_since = failing_since - interval '2 hours' WHERE kind = 'copy'`)
		return r.api.deliveries(id, "")[0].Attempts
	}
	resumeForAnAttempt := func(attempts int) (row apiDelivery) {
		r.api.act(id, "resume")
		r.stage.skipPauses(r.channel)
		waitFor(t, "one more attempt", func() bool {
			row = r.api.deliveries(id, "")[0]
			return row.Attempts > attempts && row.Status != "sending"
		})
		return row
	}

	attempts := pauseAndAge()
	r.stage.exec(`UPDATE broadcasts SET stopped_at = stopped_at - interval '2 hours'`)
	require.Equal(t, "retry", resumeForAnAttempt(attempts).Status, "those two hours were a pause")

	resumeForAnAttempt(pauseAndAge())
	r.requireOutcomes(id, alike(outcome{"unknown", "server_error"}, firstChat))
}
