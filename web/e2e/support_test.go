package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"example.com/sluice/sender/simulator"
)

// statusOf makes a request with the browser's session.
func (b *browser) statusOf(method, path string) int {
	b.t.Helper()
	return read(b, chromedp.Evaluate[int](fmt.Sprintf(`fetch(%s, {method: %q}).then((answer) => answer.status)`, jsString(path), method), chromedp.EvalAwaitPromise))
}

func TestSupportExplainsNonDeliveriesAndIsRefusedTheRest(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	c := site.openChannel(server, channelSpec{subscribers: 60})
	late, german, trial, asleep, blocked, lost, reached := int64(77), c.chats[0], c.chats[1], c.chats[2], c.chats[3], c.chats[4], c.chats[5]
	change := func(chat int64, changes object) {
		c.api.put(fmt.Sprintf("/bots/%d/subscribers/%d", c.botID, chat), changes).ok()
	}
	now := time.Now().UTC()
	wakes := now.Add(3 * time.Hour).Format("15:04")
	change(german, object{"language": "de", "username": "made_up_reader"})
	change(trial, object{"attributes": object{"plan": "trial"}})
	change(asleep, object{"timezone": "UTC", "quiet_hours": now.Add(-time.Hour).Format("15:04-") + wakes})
	id := decode[apiBroadcast](c.api.post("/broadcasts", object{
		"bot_id": c.botID, "name": "Made-up winter notice", "content": english("Winter hours"),
		"audience": object{"topic": topic, "languages": []string{"en"}, "exclude": []object{{"kind": "attribute", "attribute": "plan", "values": []string{"trial"}}}},
	})).ID
	c.api.preview(id)
	c.bot.SetChat(blocked, simulator.Blocked)
	c.bot.Script(simulator.Rule{ChatID: lost, Fault: simulator.CutOff()})
	c.bot.Script(simulator.Rule{ChatID: c.chats[30], Times: 1, Fault: simulator.Flood(1)})
	c.api.launch(id)
	c.api.awaitCount(id, "sent", 55)
	// The answers are about the launch, whatever the chats have done since.
	change(late, object{"topics": []string{topic}, "consent": "Made up for a test", "language": "en"})
	change(german, object{"language": "en"})
	change(trial, object{"attributes": object{"plan": "paid"}})

	b := server.browser()
	b.signInAs("support")
	b.press("Delivery")
	number := func(chat int64) string { return strconv.FormatInt(chat, 10) }
	explain := func(typed string) string {
		b.fill("chat", typed)
		b.press("Explain")
		b.await("the answer about "+typed, `new URLSearchParams(location.search).get("chat") === `+jsString(typed))
		return b.text("#explanation")
	}
	assert.Contains(t, explain(number(late)), "not subscribed to “Topic news” at the launch")
	assert.Contains(t, explain("@made_up_reader"), "language at the launch was de")
	assert.Contains(t, explain(number(trial)), "Left out by the segment")
	assert.Contains(t, explain(number(asleep)), "quiet hours to end at "+wakes+" their time")
	assert.Contains(t, explain(number(lost)), "outcome is unknown")
	assert.Regexp(t, `^Failed on .*\d{4}.*: The person has blocked the bot\.$`, explain(number(blocked)))
	assert.Contains(t, b.text("#timeline"), "Forbidden: bot was blocked by the user")
	b.screenshot("lookup")
	assert.Contains(t, explain(number(reached)), fmt.Sprintf("version 1, with message id %d.", c.ledger("Winter hours").copies[reached][0]))

	b.press("Unsubscribe")
	b.press("Unsubscribe")
	b.awaitText("The chat is unsubscribed from every topic of @")
	assert.Equal(t, "unsubscribed", c.api.subscriber(c.botID, reached).Status)
	audit := decode[struct{ Items []struct{ Action string } }](c.api.get(fmt.Sprintf("/audit?via=console&chat_id=%d", reached)))
	assert.Subset(t, audit.Items, []struct{ Action string }{{"subscriber.look_up"}, {"subscriber.unsubscribe"}})

	b.press("Failures")
	b.press("Which broadcasts")
	b.awaitText("The person has blocked the bot.")
	b.screenshot("failures")
	b.visit(broadcastPath(id) + "/report")
	assert.Equal(t, "1", b.text("[data-left=unsubscribed]"))
	b.awaitVisible(".pace-wait")
	b.screenshot("report")
	b.click("[data-switch-theme]")
	b.screenshot("report-other-theme")
	b.press("Timeline")
	assert.NotContains(t, b.text("#timeline"), number(reached))
	b.screenshot("timeline")

	b.expectError("status of 403")
	bot, broadcast := fmt.Sprintf("/bots/%d", c.botID), broadcastPath(id)
	for _, path := range []string{
		"/subscribers", bot + "/subscribers", bot + "/imports", "/review/deliveries?broadcast_id=" + number(id), "/settings/audit", "/settings/audit.csv",
		broadcast + "/deliveries.csv", broadcast + "/correct", broadcast + "/recall", bot + "/subscribers/" + number(reached) + "/export",
	} {
		assert.Equal(t, http.StatusForbidden, b.statusOf("GET", path), path)
	}
	for _, path := range []string{broadcast + "/resume", broadcast + "/correct", broadcast + "/recall", broadcast + "/amend-again", "/settings/alerts/1/test"} {
		assert.Equal(t, http.StatusForbidden, b.statusOf("POST", path), path)
	}
	script := server.api(site.token("support"))
	for _, path := range []string{bot + "/subscribers", broadcast + "/deliveries", broadcast + "/deliveries.csv", broadcast + "/unamended"} {
		assert.Equal(t, http.StatusForbidden, script.get(path).status, path)
	}
	for _, path := range []string{"/broadcasts", broadcast + "/previews", broadcast + "/launch", bot + "/messages"} {
		assert.Equal(t, http.StatusForbidden, script.post(path, object{}).status, path)
	}
	type verdict struct{ Status, Explanation string }
	assert.Equal(t, verdict{"excluded", "Left out: the chat was not subscribed to “Topic news” at the launch."},
		decode[verdict](script.get(broadcast+"/recipients/"+number(late))))
	c.requireTruthful(id, "Winter hours")
}
