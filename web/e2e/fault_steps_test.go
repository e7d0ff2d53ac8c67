package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// notice is the text of a fault test's broadcast, and laterNotice that of a second one.
const notice, laterNotice = "Service notice", "Another day's news"

// longWait is a retry_after that no test sits out.
const longWait = 600

// rig is one server with one channel, as most fault tests begin.
type rig struct {
	channel
	site   site
	server *server
	stage  backstage
}

func newRig(t testing.TB, spec channelSpec, env ...string) rig {
	t.Helper()
	return newRigAt(newSite(t, env...), spec)
}

func newRigAt(site site, spec channelSpec) rig {
	site.t.Helper()
	server := site.serve()
	return rig{channel: site.openChannel(server, spec), site: site, server: server, stage: site.backstage()}
}

// atRate is a paid channel with that many calls a second, and so that many in its pool.
func atRate(subscribers, rate int) channelSpec {
	spec := fast(subscribers)
	spec.settings.Rate = rate
	return spec
}

func polled(spec channelSpec) channelSpec {
	spec.settings.Updates = "poll"
	return spec
}

// prepareWith is prepare for a broadcast with options, such as "strict".
func (c channel) prepareWith(text string, options object) int64 {
	c.api.t.Helper()
	id := c.prepare(text)
	c.api.call(http.MethodPatch, broadcastPath(id), options).ok()
	return id
}

// prepareSlow gives a test the time to strike mid-run on any machine. finishFast ends it.
func (c channel) prepareSlow(text string, perSecond int) int64 {
	c.api.t.Helper()
	return c.prepareWith(text, object{"top_speed": perSecond})
}

func (c channel) finishFast(id int64) apiBroadcast {
	c.api.t.Helper()
	c.speedUp(id)
	return c.api.awaitStatus(id, "completed")
}

func (c channel) speedUp(id int64) {
	c.api.t.Helper()
	require.Positive(c.api.t, c.api.broadcast(id).Counts["pending"], "the faults were to strike mid-run")
	c.api.call(http.MethodPatch, broadcastPath(id)+"/tuning", object{"top_speed": 0}).ok()
}

// runToEnd launches a prepared broadcast, and waits until it is completed.
func (c channel) runToEnd(id int64) apiBroadcast {
	c.api.t.Helper()
	c.api.launch(id)
	return c.api.awaitStatus(id, "completed")
}

// launchIntoWait launches a broadcast that meets a long flood wait after so
// many calls, and returns once no call is in flight.
func (c channel) launchIntoWait(id int64, after int) {
	c.api.t.Helper()
	c.bot.Script(simulator.Rule{Skip: after, Times: 1, Fault: simulator.Flood(longWait)})
	c.api.launch(id)
	c.api.awaitGate(c.botID, "waiting")
	require.Positive(c.api.t, c.awaitNoCalls(id).Counts["pending"], "the wait was to begin mid-run")
}

func (c channel) awaitNoCalls(id int64) apiBroadcast {
	c.api.t.Helper()
	return c.api.awaitBroadcast(id, "the calls in flight to end", func(b apiBroadcast) bool { return b.Counts["sending"] == 0 })
}

// awaitMoreSent waits until n more copies are sent than now.
func (c channel) awaitMoreSent(id int64, n int) {
	c.api.t.Helper()
	c.api.awaitCount(id, "sent", c.api.broadcast(id).Counts["sent"]+n)
}

// calls counts the sends, edits and deletions that reached Telegram, whatever came of them.
func (c channel) calls() int { return c.bot.Totals().Deliveries }

func (c channel) awaitCalls(n int) {
	c.api.t.Helper()
	waitFor(c.api.t, fmt.Sprintf("%d calls", n), func() bool { return c.calls() >= n })
}

// requireSilence shows that the channel's bot makes no call, for as long as it
// takes the same servers to send a whole broadcast of another bot.
func (r rig) requireSilence() {
	r.site.t.Helper()
	before := r.calls()
	witness := r.site.openChannel(r.server, channelSpec{subscribers: 20})
	id := witness.prepare(notice)
	r.stage.wake(r.channel)
	witness.runToEnd(id)
	require.Equal(r.site.t, before, r.calls(), "calls were made")
}

// awaitIntake waits until Sluice has confirmed every update.
func (c channel) awaitIntake() {
	c.api.t.Helper()
	waitFor(c.api.t, "the updates to be confirmed", func() bool { return c.bot.PendingUpdates() == 0 })
}

// replies are the bot's messages to a chat, apart from the notices.
func (c channel) replies(chat int64) []simulator.Message {
	return slices.DeleteFunc(c.bot.Messages(chat), func(m simulator.Message) bool {
		return strings.Contains(m.Text, notice) || strings.Contains(m.Text, laterNotice)
	})
}

func (c channel) awaitReplies(chat int64, n int) []simulator.Message {
	c.api.t.Helper()
	waitFor(c.api.t, fmt.Sprintf("%d replies to chat %d", n, chat), func() bool { return len(c.replies(chat)) >= n })
	return c.replies(chat)
}

func (c channel) path(format string, args ...any) string {
	return fmt.Sprintf("/bots/%d", c.botID) + fmt.Sprintf(format, args...)
}

// outcome is what became of a delivery.
type outcome struct{ status, reason string }

// notSent returns the outcome of each row that is not plainly sent.
func notSent(rows []apiDelivery) map[int64]outcome {
	outcomes := map[int64]outcome{}
	for _, row := range rows {
		if f := (outcome{row.Status, row.Reason}); f != (outcome{status: "sent"}) {
			outcomes[row.ChatID] = f
		}
	}
	return outcomes
}

// requireOutcomes holds a broadcast of the notice against the ledger, and requires
// that every subscriber has a row, which is plainly sent unless it is in want.
func (c channel) requireOutcomes(id int64, want map[int64]outcome) map[int64]apiDelivery {
	t := c.api.t
	t.Helper()
	rows := c.requireTruthful(id, notice)
	require.Equal(t, want, notSent(rows))
	require.Len(t, rows, len(c.chats))
	byChat := map[int64]apiDelivery{}
	for _, row := range rows {
		byChat[row.ChatID] = row
	}
	return byChat
}

func alike(f outcome, chats ...int64) map[int64]outcome {
	outcomes := map[int64]outcome{}
	for _, chat := range chats {
		outcomes[chat] = f
	}
	return outcomes
}

// listing is the first page of a list in the API.
type listing[T any] struct {
	Items []T `json:"items"`
}
