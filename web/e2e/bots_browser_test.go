package e2e

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestAdminTakesOverABotAndSetsItUp(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	bot := site.telegram.AddBot(simulator.BotConfig{Username: "made_up_shop_bot", Stars: 12500})
	// No update is made until it is gone, so the simulator never calls it.
	oldWebhook := site.telegram.URL + "/old-program/" + bot.Token()
	bot.SetWebhook(oldWebhook, "")
	b := site.serve().browser()
	b.signInAs("admin")
	b.visit("/bots")
	b.screenshot("bots-empty")

	b.press("Connect a bot")
	b.fill("token", bot.Token())
	b.await("no answer to be preselected", `!document.querySelector("[name=updates]:checked")`)
	b.click("[name=updates][value=poll]")
	b.press("Connect")
	b.awaitText("This bot already has a webhook")
	b.screenshot("bot-connect")
	assert.NotContains(t, b.text("main"), bot.Token())
	webhook, _ := bot.Webhook()
	require.Equal(t, oldWebhook, webhook, "nothing changes before the admin agrees")
	b.click("#take_over")
	b.press("Connect") // The token is not typed again.
	b.awaitText("is connected")

	b.press("Add topic")
	b.fill("key", "news")
	b.fill("name", "Product news")
	b.fill("description", "New features and releases.")
	b.fill("frequency", "About once a week")
	b.press("Add topic")
	b.awaitText("https://t.me/made_up_shop_bot?start=news")

	bot.Write(simulator.Person{ID: testChat, FirstName: "Made <b>up</b>", Username: "made_up"}, "/start")
	b.awaitText("Made <b>up</b>")
	b.screenshot("bot")
	b.press("Add")
	b.awaitVisible("#test-accounts [data-chat='42']")

	b.press("Updates")
	b.awaitText("no webhook is in the way")
	assert.Contains(t, b.text("#diagnosis"), "Taken over from")
	assert.NotContains(t, b.text("#diagnosis"), "old-program")
	b.screenshot("bot-updates")

	b.click(".tabs a[href$='/settings']")
	b.awaitText("12,500 Stars")
	b.fill("welcome_text", "Welcome to the <b>shop</b>!")
	b.press("Save settings")
	assert.Equal(t, "shop", b.text(".bubble b"))
	b.screenshot("bot-settings")
	b.visit("/bots")
	b.screenshot("bots")
}

func TestSandboxShowsTroubleAndTheRecoveryFromIt(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	api, b := server.api(site.token("admin")), server.browser()
	botID := decode[apiBot](api.post("/sandbox", nil)).ID
	id := api.createDraft(draft{BotID: botID, Name: unique("Trial"), Audience: draftAudience{Topic: "status"}, Content: english(notice)}).ID
	waitFor(t, "the made-up subscribers", func() bool { return api.estimate(id).Recipients == 150 })
	api.preview(id)
	api.post("/sandbox/trouble", object{"trouble": "meteor"}).refused(http.StatusUnprocessableEntity)

	b.signInAs("operator")
	b.visit("/sandbox")
	b.await("the choice", `document.querySelector("#sandbox-trouble").value = "frozen", true`)
	b.press("Apply")
	b.awaitText("Applied.")
	b.screenshot("sandbox-trouble")
	api.launch(id)
	api.awaitGate(botID, "held")

	api.post("/sandbox/trouble", object{"trouble": "proxy_refuses"}).ok()
	assert.Contains(t, api.awaitGate(botID, "waiting").Gate.Reason, "not answering")
	api.post("/sandbox/trouble", object{"trouble": "none"}).ok()
	api.awaitCount(id, "sent", 10)
}

func TestSandboxRunsABroadcastAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	api, b := server.api(site.token("admin")), server.browser()
	b.signInAs("admin")
	b.visit("/sandbox")
	b.press("Open the sandbox")
	b.awaitVisible("button.bubble-button")

	b.do(chromedp.SendKeys(chromedp.CSS("#phone-text"), "/unsubscribe offers"))
	b.press("Send")
	b.await("the bot's answer", `document.querySelectorAll(".bubble").length === 4 && document.querySelector("#phone-text").value === ""`)
	b.press("/subscribe")
	b.await("the bot's buttons", `document.querySelectorAll(".bubble").length === 6`)
	// htmx wires new buttons up only once they have settled.
	b.await("a button to press", `!document.querySelector(".htmx-added") && (document.querySelector(".bubble:last-of-type button").click(), true)`)
	b.await("the press to be answered", `document.querySelectorAll(".bubble").length > 6`)

	botID := decode[apiBot](api.post("/sandbox", nil)).ID
	draftTo := func(topic, text string) int64 {
		return api.createDraft(draft{BotID: botID, Name: unique("Trial"), Audience: draftAudience{Topic: topic}, Content: english(text)}).ID
	}
	id := draftTo("status", "<b>Hello {{first_name}}</b>\nAll is <tg-spoiler>well</tg-spoiler>, <i>see</i> <a href=\"https://example.com\">here</a>.<blockquote>A quote</blockquote>")
	waitFor(t, "the made-up subscribers", func() bool { return api.estimate(id).Recipients == 150 })
	api.preview(id)
	b.awaitText("Hello Tester")
	b.screenshot("sandbox")
	api.launch(id)
	counts := api.awaitStatus(id, "completed").Counts
	assert.Equal(t, 150, counts["sent"]+counts["failed"]+counts["unknown"])
	assert.Positive(t, counts["failed"], "some have blocked the bot")
	assert.Equal(t, 1, counts["unknown"], "one answer is lost")

	b.visit("about:blank")
	server.restart()
	api.preview(draftTo("news", "After the restart"))
	b.visit("/sandbox")
	b.awaitText("After the restart")
	b.press("/status")
	b.await("the answer to /status", `document.querySelectorAll(".bubble").length === 3`)
	b.visit("/bots/" + strconv.FormatInt(botID, 10))
	assert.Contains(t, b.text(".masthead-title"), "Sandbox")
	b.screenshot("bot-sandbox")
}
