package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// strictness is what a broadcast and a direct message both tell.
type strictness struct {
	ID     int64  `json:"id"`
	Status string `json:"status"`
	Strict bool   `json:"strict"`
}

// awaitDirect returns a direct message once it has ended.
func (c channel) awaitDirect(id int64) (message strictness) {
	c.api.t.Helper()
	waitFor(c.api.t, "the direct message to end", func() bool {
		message = decode[strictness](c.api.get(c.path("/messages/%d", id)))
		return message.Status != "pending" && message.Status != "sending" && message.Status != "retry"
	})
	return message
}

func TestServerErrorIsUnknownByDefault(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(atRate(40, 100)))
	arrives := func(chat int64, fault simulator.Fault) {
		r.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: fault.AfterDelivering()})
	}

	const talker, customer, reader = 7001, 7002, 7003
	arrives(talker, simulator.BadGateway())
	r.bot.Write(simulator.Person{ID: talker}, "/help")
	waitFor(t, "the reply to be unknown", func() bool {
		return query[bool](r.stage, `SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'reply' AND status = 'unknown')`)
	})

	id := r.prepare(notice)
	want := map[int64]outcome{}
	for i, fault := range []simulator.Fault{
		simulator.BadGateway(), simulator.Reject(500, "Internal Server Error"), simulator.ProxyPage(503), simulator.Respond(520, ""),
	} {
		arrives(r.chats[10*i], fault)
		want[r.chats[10*i]] = outcome{"unknown", "server_error"}
	}
	r.runToEnd(id)
	r.requireOutcomes(id, want)

	send := func(body object) answer {
		return r.api.call(http.MethodPost, r.path("/messages"), body, "Idempotency-Key", fmt.Sprint(body["chat_id"]))
	}
	arrives(customer, simulator.BadGateway())
	receipt := object{"chat_id": customer, "text": "A made-up receipt"}
	message := decode[strictness](send(receipt))
	require.Equal(t, strictness{message.ID, "unknown", true}, r.awaitDirect(message.ID))
	require.Equal(t, message.ID, decode[strictness](send(receipt)).ID)
	require.Len(t, r.bot.Messages(customer), 1)
	receipt["strict"] = false
	send(receipt).refused(http.StatusConflict)

	arrives(reader, simulator.GatewayTimeout())
	message = decode[strictness](send(object{"chat_id": reader, "text": "A made-up warning", "strict": false}))
	require.Equal(t, strictness{message.ID, "sent", false}, r.awaitDirect(message.ID))
	require.Len(t, r.bot.Messages(reader), 2)

	// The choice covers a broadcast's copies, and not its previews.
	risky := r.prepareWith(laterNotice, lenient)
	arrives(testChat, simulator.BadGateway())
	r.api.post(broadcastPath(risky)+"/previews", nil).ok()
	waitFor(t, "the preview to be unknown", func() bool {
		return query[bool](r.stage, `SELECT EXISTS (SELECT FROM deliveries WHERE kind = 'preview' AND status = 'unknown')`)
	})
	require.True(t, decode[strictness](r.api.post(broadcastPath(risky)+"/duplicate", nil)).Strict)
}

func TestOutageOfServerErrorsCostsAboutOnePool(t *testing.T) {
	t.Parallel()
	// Three trials, and room for a pause that is skipped while one is in flight.
	const pool, trials = 50, 3 + 2
	r := newRig(t, atRate(150, pool))
	id := r.prepare(notice)
	// getMe keeps answering, so only a send can tell that the outage is over.
	r.bot.Script(simulator.Rule{Skip: 5, Fault: simulator.BadGateway().AfterDelivering()})
	r.api.launch(id)
	r.api.awaitGate(r.botID, "waiting")
	require.Zero(t, r.api.broadcast(id).Counts["retry"])

	// Twenty pauses stand for eight minutes.
	pauses := func() int { return query[int](r.stage, `SELECT probes FROM lanes`) }
	for before := pauses(); before < 20; before = pauses() {
		r.stage.skipPauses(r.channel)
		waitFor(t, "a trial or a probe to fail", func() bool { return pauses() > before })
	}
	require.LessOrEqual(t, query[int](r.stage, `SELECT lost_trials FROM lanes`), trials, "the rest were sends to nobody")
	require.Less(t, time.Until(r.api.bot(r.botID).Gate.NotBefore), 31*time.Second)
	unknown := r.awaitNoCalls(id).Counts["unknown"]
	require.LessOrEqual(t, unknown, pool+2+trials)

	r.bot.ClearFaults()
	r.stage.skipPauses(r.channel)
	require.Equal(t, len(r.chats)-unknown, r.api.awaitStatus(id, "completed").Counts["sent"])
	r.requireTruthful(id, notice)
}

func TestUpgradeMakesWhatIsUnfinishedStrict(t *testing.T) {
	t.Parallel()
	site := newSiteAtRelease(t, "v0.1")
	stage := site.backstage()
	waiting := query[[]int64](stage, `SELECT id FROM deliveries WHERE kind = 'copy' AND status = 'pending' ORDER BY id LIMIT 3`)
	afterServerError, neverLeft, sentAgain := waiting[0], waiting[1], waiting[2]
	stage.exec(`UPDATE deliveries SET status = 'retry', failing_since = now() WHERE id IN (?, ?)`, afterServerError, neverLeft)
	stage.exec(`UPDATE deliveries SET may_have_arrived = true WHERE id IN (?, ?)`, afterServerError, sentAgain)

	site.token("support") // Any such command migrates.
	require.Equal(t, []string{"completed false", "paused true", "draft true"}, query[[]string](stage, `SELECT status || ' ' || strict FROM broadcasts ORDER BY id`))
	require.Equal(t, []string{"unknown", "retry", "pending"}, query[[]string](stage, `SELECT status FROM deliveries WHERE id IN ? ORDER BY id`, waiting))
}
