package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"example.com/sluice/sender/simulator"
)

func TestAHeldLaneIsToldThroughAnotherBotAndShownOnEveryPage(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	c, watcher := site.openChannel(server, channelSpec{subscribers: 3}), site.openChannel(server, channelSpec{})
	id := c.prepare("Never sent")

	b := server.browser()
	b.signInAs("admin")
	b.press("Settings")
	b.press("Alerts")
	b.press("Add a chat")
	b.fill("chat_id", "@team")
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`document.querySelector("[name=via_bot_id]").value = %d`, watcher.botID)))
	b.press("Add a chat")
	assert.Contains(t, b.text("dialog[open] [data-refusal]"), "looks like a username")
	b.screenshot("alerts-add")
	b.fill("chat_id", "555")
	b.press("Add a chat")
	b.press("Send a test")
	b.await("the test to arrive", `document.querySelector("[data-last-alert]").innerText.includes("Sent")`)
	assert.Equal(t, 1, watcher.bot.Copies("Test alert")[555])

	c.bot.Script(simulator.Rule{Fault: simulator.Reject(401, "Unauthorized")})
	c.api.launch(id)
	waitFor(t, "the alert", func() bool { return watcher.bot.Copies("Sending is held")[555] > 0 })
	for _, path := range []string{"/lookup", "/broadcasts", "/settings/alerts"} {
		b.visit(path)
		banner := b.text("[data-banner]")
		assert.True(t, strings.HasPrefix(banner, "@"+c.api.bot(c.botID).Username+" is held"), banner)
	}
	b.screenshot("alerts")
	assert.Equal(t, 1, watcher.bot.Copies("Sending is held")[555])
}
