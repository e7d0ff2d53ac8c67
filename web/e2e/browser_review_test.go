package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestOperatorReviewsLostAnswersInTheBrowser(t *testing.T) {
	t.Parallel()
	r := newRig(t, atRate(40, 100))
	id := r.prepare(notice)
	lost := []int64{firstChat + 5, firstChat + 20, firstChat + 35}
	for _, chat := range lost {
		r.bot.Script(simulator.Rule{ChatID: chat, Times: 1, Fault: simulator.GatewayTimeout()})
	}
	r.runToEnd(id)
	b := r.server.browser()
	b.signInAs("operator")
	require.Contains(t, b.text("#attention"), "3 deliveries wait for review")
	b.screenshot("overview-attention")

	b.press("Review")
	b.awaitVisible(".reasons")
	b.screenshot("review")
	b.press("Decide on these")
	b.awaitText("HTTP 504")
	b.screenshot("review-cases")
	b.press("Give up")
	b.awaitText("Gave up on 1 delivery.")
	b.press("Send all again")
	b.awaitText("This can make a duplicate")
	b.click("#accept-all")
	b.screenshot("review-again")
	b.press("Send all again")
	b.awaitText("Nothing to review")

	b.visit(broadcastPath(id))
	b.awaitSent(39)
	b.awaitBroadcast("completed")
	require.Equal(t, map[string]int{"sent": 39, "failed": 1, "total": 40}, b.shownCounts())
	b.press("Broadcasts")
	b.awaitText("39 of 40")
	b.screenshot("broadcasts")
}

func TestOperatorSchedulesAPaidBroadcastInTheBrowser(t *testing.T) {
	t.Parallel()
	spec := fast(300)
	spec.telegram.Stars = 10
	r := newRig(t, spec)
	draft := r.draft(notice)
	draft.Paid = false
	id := r.api.createDraft(draft).ID
	r.api.preview(id)
	b := r.server.browser()
	b.signInAs("operator")

	b.visit(broadcastPath(id))
	b.press("Choose Paid")
	b.awaitText("The bot's balance is short")
	b.awaitText("minimum of 10,000 Stars")
	b.screenshot("broadcast-confirm-short-balance")
	r.bot.SetStars(10_000)
	b.press("Set a cap")
	b.fill("stars_cap", "8")
	b.press("Save cap")
	b.awaitText("Pauses before it passes 8 Stars")
	require.NotContains(t, b.text("#check"), "balance is short")

	b.press("Timing and safety")
	b.click("[name=timing][value=local]")
	b.awaitVisible("#send_at")
	b.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("#send_at").value = "2099-07-01T09:00"`))
	b.fill("canary_percent", "5")
	b.press("Save and continue")
	b.awaitText("1 Jul 2099, 09:00 in each subscriber's own zone")
	b.screenshot("broadcast-confirm-paid")
	b.fill("count", "300")
	b.press("Schedule")
	b.awaitBroadcast("scheduled")
	b.awaitVisible("#waves table")
	b.screenshot("broadcast-scheduled")
	b.press("Back to draft")
	b.awaitBroadcast("draft")
	b.press("More")
	b.press("Delete draft")
	b.awaitText("Delete this draft?")
	b.press("Delete draft")
	b.awaitText("No broadcasts yet")
}
