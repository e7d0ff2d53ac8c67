package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestLookUpTakesEveryWayOfNamingAChat(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(1, 100))
	r.api.put(r.path("/subscribers/300033"), object{"username": "reader_100"}).ok()
	b := r.server.browser()
	b.signInAs("support")
	for _, typed := range []string{"t.me/reader_100/", "t.me/reader_100?start=x", "reader_100.t.me", "300 033", "tg://user?id=300033"} {
		b.visit("/lookup?chat=" + url.QueryEscape(typed))
		assert.Contains(t, b.text("main"), "The chat today", typed)
		found := r.api.get("/lookup?chat=" + url.QueryEscape(typed))
		assert.Contains(t, string(found.body), `"chat_id":300033`, typed)
	}
}

func TestLookUpTellsOfScheduledBroadcastsAndDirectMessages(t *testing.T) {
	t.Parallel()
	const stranger = 7000001
	r := newRig(t, atRate(1, 100))
	r.runToEnd(r.prepare(notice))
	scheduled := r.prepareWith(laterNotice, object{"name": "Made-up launch party", "send_at": "2099-07-01T09:00", "send_zone": "UTC"})
	r.api.launch(scheduled)
	r.loseAnswers(stranger)
	r.api.call(http.MethodPost, r.path("/messages"), object{"chat_id": stranger, "text": "A receipt"}, "Idempotency-Key", "receipt").ok()
	waitFor(t, "the answer to be lost", func() bool { return len(r.api.reviewGroups()) == 1 })

	b := r.server.browser()
	b.signInAs("support")
	b.visit(fmt.Sprintf("/lookup?chat=%d", r.chats[0]))
	assert.Contains(t, b.text("[name=broadcast_id]"), "Made-up launch party")
	assert.Regexp(t, `(?s)Made-up launch party\s+Scheduled.*the chat is in its audience`, b.text("main"))
	b.visit(fmt.Sprintf("/lookup?chat=%d", stranger))
	assert.Regexp(t, `(?s)Direct messages.*may have arrived`, b.text("main"))
	assert.NotContains(t, b.text("main"), "A receipt", "support reads no direct message")
	b.screenshot("lookup-direct")
}

func TestANetworkErrorIsToldInAPlainSentence(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(2, 100), "SLUICE_SEND_TIMEOUT=2s")
	id := r.prepare(notice)
	r.bot.Script(simulator.Rule{ChatID: r.chats[0], Fault: simulator.Hang()}, simulator.Rule{ChatID: r.chats[1], Fault: simulator.Reset()})
	r.api.launch(id)
	b := r.server.browser()
	b.signInAs("operator")
	r.api.awaitStatus(id, "completed")
	for _, page := range []string{broadcastPath(id), fmt.Sprintf("/review/deliveries?broadcast_id=%d", id)} {
		b.visit(page)
		assert.Contains(t, b.text("main"), "No answer came from Telegram in time.")
		assert.Contains(t, b.text("main"), "The connection to Telegram was cut.")
		assert.NotRegexp(t, `tcp|N\.N|Ns`, b.text("main"))
	}
	b.screenshot("review-network-errors")
}

func TestReadingMovesNoRetentionClock(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(2, 100))
	id := r.prepare(notice)
	r.runToEnd(id)
	r.stage.exec(`UPDATE broadcasts SET finished_at = now() - interval '31 days', worked_on_at = now() - interval '31 days'`)
	r.api.get(fmt.Sprintf("/lookup?broadcast_id=%d&chat=%d", id, r.chats[0])).ok()
	r.api.get(broadcastPath(id) + "/deliveries.csv").ok()

	r.site.with("SLUICE_RETENTION_DAYS=30").serve().awaitOutput(`pruned old rows.* deliveries=3`)
	require.Empty(t, r.api.deliveries(id, ""))
}
