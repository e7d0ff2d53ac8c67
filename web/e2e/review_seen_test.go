package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// texts joins the text of every element that matches.
func (b *browser) texts(selector string) string {
	b.t.Helper()
	return read(b, chromedp.Evaluate[string](`[...document.querySelectorAll(`+jsString(selector)+`)].map((e) => e.innerText.trim()).join(" ")`))
}

func (c channel) loseAnswers(chats ...int64) {
	for _, chat := range chats {
		c.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: simulator.CutOff()})
	}
}

func (r rig) openReview(id int64, more string) *browser {
	r.site.t.Helper()
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(fmt.Sprintf("/review/deliveries?broadcast_id=%d%s", id, more))
	b.awaitText("One at a time")
	return b
}

func TestABulkDecisionReachesOnlyTheDeliveriesThatWereShown(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(5, 100), "SLUICE_SEND_TIMEOUT=5m")
	id := r.prepare(notice)
	// The rows that become unknown later have the older ids.
	late, shown, answer := r.chats[:3], r.chats[3:], make(chan struct{})
	for _, chat := range late {
		r.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: simulator.CutOff().HeldUntil(answer)})
	}
	r.loseAnswers(shown...)
	r.api.launch(id)
	r.api.awaitCount(id, "unknown", 2)
	b := r.openReview(id, "&status=unknown")
	listed := r.api.get(fmt.Sprintf("/review/deliveries?broadcast_id=%d", id))
	b.press("Send all again")
	b.awaitText("Send 2 deliveries again?")
	close(answer)
	r.api.awaitCount(id, "unknown", 5)

	request := object{"broadcast_id": id, "decision": "give_up"}
	stale := r.api.call(http.MethodPost, "/review/decisions", object{"broadcast_id": id, "decision": "send_again"}, "Sluice-Seen", listed.header.Get("Sluice-Seen"))
	assert.Contains(t, stale.refused(http.StatusConflict), "from “2” to “5”")
	b.click("#accept-all")
	b.press("Send all again")
	b.awaitText("Queued")
	require.Contains(t, b.text("main"), "Queued 2 deliveries again.")
	r.api.awaitStatus(id, "completed")
	assert.Equal(t, map[int64]int{testChat: 1, late[0]: 1, late[1]: 1, late[2]: 1, shown[0]: 2, shown[1]: 2}, r.bot.Copies(notice))

	request["as_of"] = decode[object](listed)["as_of"]
	r.api.post("/review/decisions", request).refused(http.StatusConflict)
	assert.Equal(t, 3, r.api.broadcast(id).Counts["unknown"], "a script's list had none of these")
}

func TestADecisionStaysOnItsPageAndCanBeUndone(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(5, 100))
	id := r.prepare(notice)
	r.loseAnswers(r.chats...)
	r.runToEnd(id)
	cases := r.api.cases(fmt.Sprintf("broadcast_id=%d", id))
	b := r.openReview(id, fmt.Sprintf("&status=unknown&after=%d", cases[1].ID))
	b.press("Give up")
	b.awaitText("Gave up on 1 delivery.")
	assert.Equal(t, fmt.Sprintf("%d %d", cases[3].ChatID, cases[4].ChatID), b.texts("tbody td.tabular"))
	b.screenshot("review-after-giving-up")

	b.press("Undo…")
	b.awaitText(strconv.FormatInt(cases[2].ChatID, 10))
	b.screenshot("review-undo")
	b.press("Undo")
	b.awaitText("Put 1 delivery back in Review.")
	r.requireOutcomes(id, alike(outcome{"unknown", "answer_lost"}, r.chats...))

	r.api.post("/review/decisions", object{"broadcast_id": id, "decision": "mark_sent"}).ok()
	assert.Equal(t, []reviewGroup{{"sent", "marked_sent", 5}}, decode[listing[reviewGroup]](r.api.get("/review?decided=true")).Items)
	r.api.post("/review/decisions", object{"broadcast_id": id, "reason": "marked_sent", "decision": "undo"}).ok()
	r.requireOutcomes(id, alike(outcome{"unknown", "answer_lost"}, r.chats...))

	r.eraseChat(cases[0].ChatID).ok()
	b.visit(fmt.Sprintf("/review/deliveries?broadcast_id=%d&delivery_id=%d", id, cases[0].ID))
	assert.Regexp(t, `(?s)Erased.*Give up\s*$`, b.text("tbody tr"), "an erased person cannot be sent it again")

	r.decideOn(id, cases[1].ChatID, "give_up")
	r.decideOn(id, cases[2].ChatID, "mark_sent")
	b.visit("/review?limit=1")
	require.Equal(t, "1 delivery given up", b.texts("tbody td:nth-child(2)"))
	b.screenshot("review-decided-paged")
	b.press("Next page")
	b.awaitText("First page")
	assert.Equal(t, "1 delivery marked as sent", b.texts("tbody td:nth-child(2)"))
}

func TestOnlyWhatMayHaveArrivedCanBeMarkedAsSent(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(1, 100))
	id := r.prepare(notice)
	r.bot.FailNext(1, simulator.MalformedFlood(""))
	r.runToEnd(id)
	r.stage.skipWait(r.channel)
	b := r.openReview(id, "&status=held&reason=flood_without_wait")
	assert.NotContains(t, b.text("main"), "as sent")
	held := r.api.cases(fmt.Sprintf("broadcast_id=%d", id))[0]
	assert.Contains(t, r.api.post("/review/decisions", object{"delivery_id": held.ID, "decision": "mark_sent"}).refused(http.StatusConflict), "was refused")
	r.api.post("/review/decisions", object{"broadcast_id": id, "decision": "mark_sent"}).refused(http.StatusConflict)
}

func TestAnUnknownPreviewCannotBeMarkedAsSent(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(1, 100))
	id := r.api.createDraft(r.draft(notice)).ID
	r.loseAnswers(testChat)
	r.api.post(broadcastPath(id)+"/previews", nil).ok()
	var preview int64
	waitFor(t, "the preview's answer to be lost", func() bool {
		preview = query[int64](r.stage, `SELECT COALESCE(max(id), 0) FROM deliveries WHERE kind = 'preview' AND status = 'unknown'`)
		return preview != 0
	})
	assert.Contains(t, r.api.post("/review/decisions", object{"delivery_id": preview, "decision": "mark_sent"}).refused(http.StatusConflict), "preview")
	assert.False(t, r.api.broadcast(id).Previewed)
}

func (r rig) pauseAtCanaryWithTwoInDoubt(canary int) (id int64) {
	r.site.t.Helper()
	id = r.prepareWith(notice, object{"canary_count": canary})
	r.bot.FailNext(2, simulator.GatewayTimeout())
	r.api.launch(id)
	r.api.awaitStatus(id, "paused")
	return id
}

func TestSendAgainGoesDuringACanarysPauseAndOtherwiseSaysWhyNot(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(10, 100))
	id := r.pauseAtCanaryWithTwoInDoubt(3)
	b := r.openReview(id, "")
	b.press("Send again")
	b.click("dialog[open] [name=accept_duplicates]")
	b.press("Send again")
	r.api.awaitCount(id, "sent", 2)
	assert.Equal(t, 7, r.api.awaitStatus(id, "paused").Counts["pending"], "the rest still waits for a person")

	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	r.api.act(id, "resume")
	r.api.act(id, "pause")
	again := r.api.post("/review/decisions", object{"broadcast_id": id, "decision": "send_again", "accept_duplicates": true})
	assert.Contains(t, decode[struct{ Waits string }](again).Waits, "until it is resumed")
}

func TestPauseHoldsWhatIsSentAgainAtACanary(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(5, 100))
	id := r.pauseAtCanaryWithTwoInDoubt(2)
	r.api.post(r.path("/gate"), object{"retry_after": longWait}).ok()
	b := r.openReview(id, "")
	b.press("Send all again")
	assert.Contains(t, b.text("dialog[open]"), "The canary's pause does not hold this back")
	assert.InDelta(t, read(b, chromedp.Evaluate[float64](`innerHeight / 2`)), b.middleOf("dialog[open]").Y, 1, "the dialog is centred")
	b.screenshot("canary-send-again-dialog")
	b.click("dialog[open] [name=accept_duplicates]")
	b.press("Send all again")
	b.awaitText("Queued 2 deliveries again.")
	assert.EqualValues(t, 2, decode[object](r.api.get(broadcastPath(id) + "/progress"))["sent_again"])

	b.visit(broadcastPath(id))
	require.Contains(t, b.text("main"), "does not hold back 2 copies")
	assert.Contains(t, b.texts("#past-canary-1"), "may have reached 2 more")
	b.screenshot("canary-sent-again")
	b.press("Pause")
	b.awaitText("An operator paused it")
	r.stage.skipWait(r.channel)
	// A preview takes the same lane, so its arrival shows that the copies had their chance.
	r.newVersion(id, english(laterNotice))
	require.Equal(t, 5, r.api.broadcast(id).Counts["pending"])

	r.api.act(id, "resume")
	r.api.requireAtCanary(id, 2)
	r.api.act(id, "pause")
	r.api.requireAtCanary(id, 2)
}
