package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

const dayInSeconds = 86400

func (c channel) disconnect() answer { return c.api.call(http.MethodDelete, c.path(""), nil) }

func (c channel) sendDirect(text string) answer {
	return c.api.call(http.MethodPost, c.path("/messages"), object{"chat_id": testChat, "text": text}, "Idempotency-Key", text)
}

func TestAdminEndsAMistakenFloodWait(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 3})
	r.site.serve() // It sleeps until the deadline too.
	id := r.prepare(notice)
	r.bot.Script(simulator.Rule{Contains: notice, Times: 1, Fault: simulator.Flood(longWait)})
	r.api.launch(id)
	r.api.awaitGate(r.botID, "waiting")

	b := r.server.browser()
	b.signInAs("admin")
	b.visit(r.path(""))
	b.press("End the wait…")
	b.screenshot("bot-end-wait")
	operator := r.server.api(r.site.token("operator"))
	operator.post(r.path("/gate"), object{"retry_after": dayInSeconds}).ok()
	operator.call(http.MethodDelete, r.path("/gate"), nil).refused(http.StatusForbidden)
	b.expectError("409")
	b.press("End the wait")
	require.Contains(t, b.text("dialog[open] [data-refusal]"), "end of the flood wait", "a later deadline was ended unseen")
	require.Equal(t, "waiting", r.api.bot(r.botID).Gate.State)

	r.bot.EndWaits()
	b.press("End the wait")
	b.awaitText("The flood wait is over.")
	r.api.awaitStatus(id, "completed")
	r.requireOneCopyEach(id, notice)
	require.False(t, decode[struct{ Gate struct{ Slowed bool } }](r.api.get(r.path(""))).Gate.Slowed)
	require.Zero(t, query[int](r.stage, `SELECT count(*) FROM flood_waits WHERE ends_at > now()`), "reports would show a wait that was not waited")

	operator.post(r.path("/gate"), object{"retry_after": dayInSeconds}).ok()
	r.sendDirect("A receipt").ok()
	for range 2 {
		require.Equal(t, "open", decode[struct{ State string }](r.api.call(http.MethodDelete, r.path("/gate"), nil)).State)
	}
	waitFor(t, "the message", func() bool { return r.bot.Copies("A receipt")[testChat] == 1 })
	require.Equal(t, 2, query[int](r.stage, `SELECT count(*) FROM audit_entries WHERE action = 'gate.open'`))
}

func TestBotIsDisconnectedAndConnectedAgain(t *testing.T) {
	t.Parallel()
	address := freeAddress(t)
	r := newRig(t, channelSpec{subscribers: 3, settings: botSettings{Updates: "webhook"}},
		"SLUICE_LISTEN="+address, "SLUICE_PUBLIC_URL=http://"+address, "SLUICE_METRICS_TOKEN="+metricsToken)
	sent, unsent, draft := r.prepare(notice), r.prepare(laterNotice), r.prepare("A draft")
	r.runToEnd(sent)
	r.api.post(r.path("/gate"), object{"retry_after": dayInSeconds}).ok()
	message := idOf(r.sendDirect("A receipt"))
	unfinished := idOf(r.upload("topic=news&consent=made+up&draft=true", "chat_id\n5100015849\n"))

	b := r.server.browser()
	b.signInAs("admin")
	b.visit(r.path("/settings"))
	b.press("Disconnect…")
	r.api.launch(unsent)
	r.api.awaitCount(unsent, "pending", 3)
	b.expectError("409")
	b.press("Disconnect")
	require.Contains(t, b.text("dialog[open] [data-refusal]"), "unfinished broadcasts")
	require.Contains(t, b.text("dialog[open]"), "is cancelled, for good")
	b.screenshot("bot-disconnect")
	b.press("Disconnect")
	b.awaitText("This bot is disconnected")
	b.screenshot("bot-disconnected")

	webhook, _ := r.bot.Webhook()
	assert.Empty(t, webhook)
	assert.Empty(t, r.bot.Commands(""))
	assert.Zero(t, query[int](r.stage, `SELECT length(sealed_token) FROM bots`))
	status := func(path string) string { return decode[struct{ Status string }](r.api.get(path)).Status }
	assert.Equal(t, "cancelled", r.api.broadcast(unsent).Status)
	r.api.awaitCount(unsent, "cancelled", 3)
	assert.Equal(t, "cancelled", status(r.path("/messages/%d", message)))
	assert.Equal(t, "failed", status(fmt.Sprintf("/imports/%d", unfinished)))
	assert.Equal(t, message, idOf(r.sendDirect("A receipt")), "a repeated request still learns what became of the first")

	// Whatever would send is refused, and what slips past is closed.
	for _, refused := range []answer{
		r.sendDirect("Another"), r.api.post("/broadcasts", r.draft("New")), r.api.post(broadcastPath(draft)+"/previews", nil),
		r.api.post(broadcastPath(draft)+"/launch", r.api.estimate(draft)), r.api.post(broadcastPath(sent)+"/recall", nil),
		r.api.put(r.path("/token"), object{"token": r.bot.Token()}), r.api.put(r.path("/update-mode"), object{"updates": "poll"}),
		r.upload("topic=news&consent=made+up", "chat_id\n5100015849\n"),
	} {
		assert.Contains(t, refused.refused(http.StatusConflict), "disconnected")
	}
	r.stage.exec(`UPDATE deliveries SET status = 'retry' WHERE id = ?`, message)
	waitFor(t, "the late message to be closed", func() bool { return status(r.path("/messages/%d", message)) == "cancelled" })

	// The history stays, and people are still heard.
	r.requireOneCopyEach(sent, notice)
	r.api.post(r.path("/subscribers/%d/unsubscribe", r.chats[0]), nil).ok()
	r.api.call(http.MethodDelete, r.path("/subscribers/%d", r.chats[1]), nil).ok()
	r.disconnect().ok()
	metrics := fetch(t, http.MethodGet, r.server.url+"/metrics", nil, "Authorization", "Bearer "+metricsToken)
	metrics.ok()
	assert.NotContains(t, string(metrics.body), "sluice_gate_state")
	assert.Contains(t, r.site.output("doctor"), "It is disconnected")
	r.stage.exec(`UPDATE bots SET heard_at = now() - interval '2 days', restored_as_of = now()`)
	assert.Zero(t, r.server.newAdmin("made-up-reader").page("/").Find("[data-banner]").Length())
	r.stage.exec(`UPDATE bots SET restored_as_of = NULL`)

	b.visit(r.path(""))
	b.press("Connect it again")
	b.fill("token", r.bot.IssueToken())
	b.click(`[name=updates][value=poll]`)
	b.press("Connect")
	b.awaitText("is connected again")
	b.awaitText("opt-outs from that time may be lost")
	r.api.post(r.path("/go-on"), object{"cause": "updates_lost"}).ok()
	r.api.call(http.MethodDelete, r.path("/gate"), nil).ok()
	r.api.launch(draft)
	assert.Equal(t, 1, r.api.awaitStatus(draft, "completed").Counts["sent"])
	assert.Zero(t, r.bot.Copies("A receipt")[testChat])
	assert.Zero(t, r.bot.Copies(laterNotice)[r.chats[2]])
}

func TestDisconnectionOutlastsARestoreAndANewKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{}))
	before := r.site.backUp()
	r.bot.RevokeToken()
	require.Contains(t, decode[struct {
		LeftBehind string `json:"left_behind"`
	}](r.disconnect()).LeftBehind, "command menu")
	r.server.stop()

	restored := r.site.restoredTwin(before, "SLUICE_DATA_DIR="+r.site.dataDir())
	restored.output("go-live", "--ran-on", "yes")
	require.Zero(t, query[int](restored.backstage(), `SELECT length(sealed_token) FROM bots`))

	const newKey = "another made-up key that only these tests use"
	r.site.with("SLUICE_NEW_SECRET_KEY="+newKey).output("key", "rotate")
	r.site.shell = r.site.with("SLUICE_SECRET_KEY=" + newKey)
	r.site.restoredTwin(r.site.backUp()).serve()
}

func TestWebhookBotWithARevokedTokenCanStepAside(t *testing.T) {
	t.Parallel()
	r := newWebhookRig(t)
	r.bot.RevokeToken()
	r.api.put(r.path("/update-mode"), object{"updates": "off"}).ok()

	r.api.put(r.path("/token"), object{"token": r.bot.IssueToken()}).ok()
	diagnosis := func() string { return decode[struct{ Summary string }](r.api.get(r.path("/diagnosis"))).Summary }
	require.Contains(t, diagnosis(), "earlier webhook is still set")
	r.api.put(r.path("/update-mode"), object{"updates": "off"}).ok()
	require.Contains(t, diagnosis(), "has no webhook")
}

// Nothing is backdated, since the time that it takes is part of the promise.
func TestIdleBotsNoticeARevokedTokenAndANewName(t *testing.T) {
	t.Parallel()
	renamed := newWebhookRig(t)
	renamed.api.put(renamed.path("/update-mode"), object{"updates": "poll"}).ok()
	renamed.api.importChats(renamed.botID, topic, []int64{firstChat})
	renamed.api.post("/alerts", object{"chat_id": 555, "via_bot_id": renamed.botID, "events": []string{"lane_held"}}).ok()
	renamed.bot.Rename("made_up_anew_bot", "Made up anew")
	var revoked []channel
	for _, mode := range []string{"off", "poll", "webhook"} {
		c := renamed.site.openChannel(renamed.server, channelSpec{settings: botSettings{Updates: mode}})
		c.bot.RevokeToken()
		revoked = append(revoked, c)
	}
	admin := renamed.server.newAdmin("made-up")

	t.Run("Revoked", func(t *testing.T) {
		for _, c := range revoked {
			waitFor(t, "the gate to be held", func() bool { return c.api.bot(c.botID).Gate.State == "held" })
			waitFor(t, "the alert", func() bool { return renamed.bot.Copies("@" + c.bot.Username())[555] == 1 })
			assert.Contains(t, admin.page(c.path("")).Find("[data-gate]").Text(), "Held")
		}
	})
	t.Run("Renamed", func(t *testing.T) {
		waitFor(t, "the new name", func() bool { return renamed.api.bot(renamed.botID).Username == "made_up_anew_bot" })
		page := admin.page(renamed.path("")).Text()
		assert.Contains(t, page, "Made up anew")
		assert.Contains(t, page, "https://t.me/made_up_anew_bot?start="+topic)
		waitFor(t, "the listener to know its name", func() bool {
			renamed.bot.Write(simulator.Person{ID: firstChat}, "/stop@made_up_anew_bot")
			return renamed.statusAfterIntake(firstChat) == "unsubscribed"
		})
	})
}

func TestCheckupIsMadeOnceAndKeepsFloodWaits(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{})
	r.site.serve()
	waiting, flooded, proxied := r.site.openChannel(r.server, channelSpec{}), r.site.openChannel(r.server, channelSpec{}), r.site.openChannel(r.server, channelSpec{})
	waiting.api.post(waiting.path("/gate"), object{"retry_after": dayInSeconds}).ok()
	r.stage.exec(`UPDATE bots SET checked_at = now() + interval '1 day'`)
	flooded.bot.Script(simulator.Rule{Method: "getMe", Fault: simulator.Flood(longWait)})
	proxied.bot.Script(simulator.Rule{Method: "getMe", Fault: simulator.Reject(http.StatusNotFound, "Not Found")})
	calls := func() []int { return []int{r.bot.Calls()["getMe"], waiting.bot.Calls()["getMe"]} }
	before := calls()

	// The second round shows that each server has been through the first.
	r.stage.exec(`UPDATE bots SET checked_at = now() - interval '1 day'`)
	r.api.awaitGate(flooded.botID, "waiting")
	r.stage.exec(`UPDATE bots SET checked_at = now() + interval '1 day'`)
	proxied.bot.ClearFaults()
	proxied.bot.Rename("made_up_anew_bot", "Made up anew")
	r.stage.exec(`UPDATE bots SET checked_at = now() - interval '1 day' WHERE id = ?`, proxied.botID)
	waitFor(t, "a bot that met a proxy's 404 to be checked again", func() bool { return r.api.bot(proxied.botID).Username == "made_up_anew_bot" })
	require.Equal(t, []int{before[0] + 1, before[1]}, calls())

	drill := r.site.restoredTwin(r.site.backUp())
	drill.backstage().exec(`UPDATE bots SET checked_at = now() - interval '1 day'`)
	drill.serve().stop()
	require.Equal(t, before[0]+1, calls()[0], "a call on standby")
}

func TestChoiceToGoOnCanBeTakenBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{}))
	waits := func() bool { return strings.Contains(string(r.api.get(r.path("")).body), `"cause":"failing"`) }
	r.bot.SetWebhook(r.server.url+"/made-up", "")
	waitFor(t, "the broadcasts to wait", waits)
	r.api.post(r.path("/go-on"), object{"cause": "failing"}).ok()
	require.False(t, waits())

	admin := r.server.newAdmin("made-up")
	admin.submit(admin.page(r.path("")).Find("#going-on form").AttrOr("action", ""), nil)
	require.True(t, waits())
}

func TestRecallThatADisconnectionCutOffCanGoOnOnceTheBotIsBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, channelSpec{subscribers: 2})
	id := r.prepare(notice)
	r.runToEnd(id)
	r.api.post(r.path("/gate"), object{"retry_after": dayInSeconds}).ok()
	r.api.act(id, "recall")
	r.disconnect().ok()
	waitFor(t, "the deletions to fail", func() bool {
		return query[int](r.stage, `SELECT count(*) FROM deliveries WHERE kind = 'delete' AND status = 'failed' AND reason = 'disconnected'`) == 2
	})
	again := object{"bot_id": r.botID, "broadcast_id": id, "kind": "delete", "status": "failed", "reason": "disconnected", "decision": "send_again"}
	require.Contains(t, r.api.post("/review/decisions", again).refused(http.StatusConflict), "disconnected")

	require.Equal(t, r.botID, r.api.connectBot(botSettings{Token: r.bot.Token(), Updates: "off"}).ID)
	r.api.call(http.MethodDelete, r.path("/gate"), nil).ok()
	r.api.post("/review/decisions", again).ok()
	waitFor(t, "the copies to be deleted", func() bool { return r.bot.Calls()["deleteMessage"]+r.bot.Calls()["deleteMessages"] == 2 })
}

func TestSandboxIsClosedAndOpenedAgain(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	api := site.serve().api(site.token("admin"))
	id := idOf(api.post("/sandbox", nil))
	api.call(http.MethodDelete, fmt.Sprintf("/bots/%d", id), nil).ok()
	api.get("/sandbox/chat").refused(http.StatusNotFound)
	require.Equal(t, id, idOf(api.post("/sandbox", nil)))

	api.post("/sandbox/trouble", object{"trouble": "long_flood"}).ok()
	api.call(http.MethodPost, fmt.Sprintf("/bots/%d/messages", id), object{"chat_id": 5100015849, "text": "Made up"}, "Idempotency-Key", "one").ok()
	require.Greater(t, time.Until(api.awaitGate(id, "waiting").Gate.NotBefore), 30*time.Minute)
}
