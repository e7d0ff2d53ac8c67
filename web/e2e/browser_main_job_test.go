package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// startDraft fills in the form for a new broadcast, to the topic that is offered first.
func (b *browser) startDraft(name string) {
	b.t.Helper()
	b.fill("name", name)
	b.click("[name='audience.topic']")
	b.screenshot("broadcast-new")
	b.press("Start writing")
}

func (b *browser) writeAndContinue(html string) {
	b.t.Helper()
	b.press("HTML")
	b.awaitVisible("#text")
	b.do(chromedp.SendKeys(chromedp.CSS("#text"), html))
	b.click("#save-continue")
}

func (b *browser) previewAndContinue(screenshot string) {
	b.t.Helper()
	b.press("Send preview")
	b.awaitText("has arrived")
	b.awaitVisible(".bubble")
	b.screenshot(screenshot)
	b.press("Continue to confirm")
}

func (b *browser) awaitBroadcast(status string) {
	b.t.Helper()
	b.awaitVisible(".masthead [data-status=" + status + "]")
}

func (b *browser) awaitSent(atLeast int) {
	b.t.Helper()
	b.await("copies to be sent", fmt.Sprintf(`document.querySelector("[data-count=sent]")?.innerText.replaceAll(",", "") >= %d`, atLeast))
}

// shownCounts reads the counts under the progress bar, all at one moment.
func (b *browser) shownCounts() map[string]int {
	b.t.Helper()
	return read(b, chromedp.Evaluate[map[string]int](`Object.fromEntries(
		[...document.querySelectorAll("[data-count]")].map((e) => [e.dataset.count, Number(e.innerText.replaceAll(",", ""))]))`))
}

func TestWholeJobInTheBrowser(t *testing.T) {
	t.Parallel()
	const subscribers, blocked, marker = 120, firstChat + 1, "Version 2 is out"
	site := newSite(t)
	server := site.serve()
	c := channel{botID: 1, bot: site.telegram.AddBot(simulator.BotConfig{Username: "made_up_shop_bot"})}
	b := server.browser()

	b.visit(server.setupLink())
	b.fill("username", "admin")
	b.fill("password", testPassword)
	b.press("Create the account")
	b.press("Connect a bot")
	b.fill("token", c.bot.Token())
	b.click("[name=updates][value=poll]")
	b.press("Connect")
	b.press("Add topic")
	b.fill("key", topic)
	b.fill("name", "Product news")
	b.press("Add topic")
	b.awaitText("start=news")
	c.bot.Write(simulator.Person{ID: testChat, FirstName: "Tester"}, "/start")
	b.press("Add")
	b.awaitVisible("#test-accounts [data-chat='42']")

	c.api = server.api(site.token("admin"))
	reader := simulator.Person{ID: firstChat, FirstName: "R&D", Language: "de"}
	c.bot.Write(reader, "/subscribe news")
	c.awaitReplies(reader.ID, 1)
	c.api.importChats(c.botID, topic, chatRange(firstChat+1, subscribers-1))
	c.bot.Script(simulator.Rule{ChatID: blocked, Fault: simulator.Reject(403, "Forbidden: bot was blocked by the user")})

	b.press("Overview")
	b.press("Write the first one")
	b.startDraft("Release notes")
	b.writeAndContinue("Hello <b>{{first_name}}</b>! " + marker)
	require.Equal(t, "120", b.text("[data-recipients]"))
	b.screenshot("broadcast-audience")
	b.press("Save and continue")
	b.previewAndContinue("broadcast-preview")
	require.Equal(t, 1, c.bot.Copies(marker)[testChat])

	// At one a second, the broadcast outlasts the slowest machine's way to Pause.
	b.press("Timing and safety")
	b.fill("top_speed", "1")
	b.screenshot("broadcast-options")
	b.press("Save and continue")
	b.fill("count", "12")
	b.screenshot("broadcast-confirm")
	b.press("Launch")
	b.awaitText("That is not the number of recipients shown")
	require.Empty(t, c.ledger(marker).copies)
	b.fill("count", "120")
	b.press("Launch")

	b.awaitSent(2)
	b.screenshot("broadcast-running")
	b.press("Pause")
	b.awaitBroadcast("paused")
	paused := c.awaitNoCalls(1).Counts["sent"]
	require.Less(t, paused, subscribers-1)
	b.press("Adjust")
	b.fill("top_speed", "0")
	b.press("Apply")
	b.awaitText("The change applies")
	b.screenshot("broadcast-paused")
	require.Len(t, c.ledger(marker).copies, paused, "nothing goes out during the pause")
	b.press("Resume")

	b.awaitBroadcast("completed")
	b.screenshot("broadcast-completed")
	received := len(c.ledger(marker).copies)
	require.Equal(t, subscribers-1, received)
	require.Equal(t, map[string]int{"sent": received, "failed": 1, "total": subscribers}, b.shownCounts())
	c.requireTruthful(1, marker)
	require.Equal(t, 1, c.bot.Copies("Hello R&D!")[reader.ID])
	require.Contains(t, b.text(".reasons"), "The person has blocked the bot.")
	require.NotContains(t, b.text("main"), strconv.FormatInt(blocked, 10))
}

func TestNewcomerSendsThroughTheSandbox(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	b := site.serve().browser()
	b.signInAs("admin")
	b.awaitText("Welcome to Sluice")
	b.screenshot("overview-welcome")
	b.press("Open the sandbox")
	b.press("Write a broadcast")
	b.startDraft("My first broadcast")
	b.writeAndContinue("Hello from the <b>sandbox</b>, {{first_name}}!")
	b.awaitVisible("[data-recipients]")
	b.press("Save and continue")
	b.press("Send preview")
	b.await("the preview on the phone", `document.querySelector(".phone")?.innerText.includes("Hello from the sandbox")`)
	b.screenshot("sandbox-preview")
	b.press("Continue to confirm")
	shown := b.text("#recipients")
	b.screenshot("sandbox-confirm")
	b.fill("count", shown)
	b.press("Launch")

	b.awaitSent(30)
	b.screenshot("sandbox-running")
	b.press("Overview")
	require.Contains(t, b.text("#under-way"), "of "+shown+" sent")
	b.screenshot("overview")
	b.press("My first broadcast")
	b.press("Cancel")
	b.press("Cancel the broadcast")
	b.awaitVisible("[data-count=cancelled]")
	counts, sum := b.shownCounts(), 0
	for status, count := range counts {
		if status != "total" {
			sum += count
		}
	}
	require.Equal(t, counts["total"], sum)
	require.Equal(t, strings.ReplaceAll(shown, ",", ""), strconv.Itoa(sum))
}
