package e2e

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// pausedWithNewer returns a broadcast that an operator has paused, whose version 2 is previewed.
func (r rig) pausedWithNewer() int64 {
	id := r.prepareSlow(notice, 1)
	r.api.launch(id)
	r.api.awaitCount(id, "sent", 1)
	r.api.act(id, "pause")
	r.api.mend(id, laterNotice)
	return id
}

func TestPageOfALaunchedBroadcast(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	b := shared.server.browser()
	b.signInAs("operator")

	t.Run("FollowsAnotherOperator", func(t *testing.T) {
		r, b := shared.another(t, fast(60)), b.in(t)
		id := r.pausedWithNewer()
		b.visit(broadcastPath(id))
		b.awaitText("Newer, and not going out")
		b.screenshot("broadcast-paused-newer")
		r.api.post(broadcastPath(id)+"/resume", object{"version": 2}).ok()
		b.awaitNoText("Newer, and not going out")
		r.finishFast(id)
	})

	t.Run("ResumeOnVersion1AfterACorrection", func(t *testing.T) {
		r, b := shared.another(t, fast(60)), b.in(t)
		id := r.pausedWithNewer()
		b.visit(broadcastPath(id))
		b.stopFollowing()
		r.api.post(broadcastPath(id)+"/correct", object{"version": 2}).ok()
		b.press("Resume on version 1")
		require.Contains(t, b.text("[data-refusal]"), "version going out from “1” to “2”")
		require.Contains(t, r.api.post(broadcastPath(id)+"/resume", object{"version": 1}).refused(http.StatusConflict), "from version 1 to version 2")
		require.Equal(t, "paused", r.api.steered(id).Status)
	})

	t.Run("GoingOnFromACanaryIsConfirmed", func(t *testing.T) {
		r, b := shared.another(t, fast(12)), b.in(t)
		id, release := r.prepareWith(notice, object{"canary_count": 2}), make(chan struct{})
		r.bot.FailNext(1, simulator.Fault{}.HeldUntil(release))
		r.api.launch(id)
		b.visit(broadcastPath(id))
		pause := b.pointAt("form[action$='/pause'] button")
		b.do(chromedp.Focus(chromedp.CSS("form[action$='/pause'] button")))
		close(release)
		b.awaitText("The canary has gone out")
		require.Equal(t, "DIV", read(b, chromedp.Evaluate[string](`document.activeElement.tagName`)), "the focus is on no action")
		require.False(t, b.posts(pause), "another action took the place of Pause")

		b.visit(broadcastPath(id))
		b.screenshot("broadcast-canary")
		b.press("Resume")
		b.awaitText("The canary reached 2 chats")
		b.screenshot("broadcast-canary-going-on")
		r.api.requireAtCanary(id, 2)
		b.press("Send to 10 more recipients")
		r.api.awaitStatus(id, "completed")
	})

	t.Run("CanaryInDoubt", func(t *testing.T) {
		r, b := shared.another(t, fast(12)), b.in(t)
		id := r.prepareWith(notice, object{"canary_count": 2})
		r.bot.FailNext(2, simulator.BadGateway())
		r.api.launch(id)
		r.api.requireAtCanary(id, 0)
		b.visit(broadcastPath(id))
		require.Contains(t, b.text("main"), "The canary reached 0 chats, and may have reached 2 more")
		b.screenshot("broadcast-canary-in-doubt")
	})

	t.Run("ExpiryAtACanary", func(t *testing.T) {
		r, b := shared.another(t, fast(12)), b.in(t)
		id := r.prepareWith(notice, object{"canary_count": 2, "expires_at": "2099-01-01T00:00:00Z"})
		r.api.launch(id)
		r.api.requireAtCanary(id, 2)
		r.stage.exec(`UPDATE broadcasts SET expires_at = now() WHERE id = ?`, id)
		r.api.awaitStatus(id, "completed")
		b.visit(broadcastPath(id))
		require.Equal(t, "Expired", b.text("[data-status]"))
		b.awaitText("Nobody went on from its canary")
		b.screenshot("broadcast-expired")
		require.Contains(t, r.audited(id, "broadcast.complete"), "expired before 10 got it")
	})

	t.Run("LaunchFromAStaleConfirm", func(t *testing.T) {
		r, b := shared.another(t, fast(3)), b.in(t)
		id := r.prepare(notice)
		b.visit(broadcastPath(id) + "/confirm")
		b.fill("count", "3")
		r.runToEnd(id)
		b.press("Launch")
		launcher := decode[struct{ Name string }](r.api.get("/me")).Name
		require.Contains(t, b.text("[data-refusal]"), launcher+" launched this broadcast already, to an audience of 3")
	})

	t.Run("LaunchFromOnesOwnStaleTab", func(t *testing.T) {
		r := shared.another(t, fast(3))
		confirm := broadcastPath(r.prepare(notice)) + "/confirm"
		person := r.server.newAdmin(unique("made-up"))
		form := url.Values{"version": {"1"}, "recipients": {"3"}, "count": {"3"}}
		person.submit(confirm, form)
		require.Contains(t, person.page(person.submit(confirm, form).header.Get("Location")).Text(), "launched this broadcast already")
	})

	t.Run("PaidShowsItsCapAndItsStars", func(t *testing.T) {
		r, b := shared.another(t, fast(25)), b.in(t)
		id := r.prepareWith(notice, object{"paid": false})
		b.visit(broadcastPath(id) + "/confirm")
		b.press("Choose Paid")
		b.press("Set a cap")
		b.fill("stars_cap", "2")
		b.press("Save cap")
		b.awaitText("It spends at most 2 Stars")
		r.api.launch(id)
		require.Contains(t, r.audited(id, "broadcast.revise"), "paid from “off” to “on”")
		require.Contains(t, r.audited(id, "broadcast.revise"), "Stars cap from none to “2”")
		require.Contains(t, r.audited(id, "broadcast.launch"), "paid, with a Stars cap of 2")

		r.api.awaitRest(id)
		b.visit(broadcastPath(id))
		require.Regexp(t, `Stars spent\s+at most 2`, b.text("main"))
		b.screenshot("broadcast-at-cap")
		b.awaitText("Go on for free")
		r.api.mend(id, laterNotice)
		b.press("Resume on version 2, for free")
		r.api.awaitStatus(id, "completed")
		require.Len(t, r.bot.Copies(laterNotice), 5+1, "the rest, and the preview")
		b.visit(broadcastPath(id) + "/report")
		require.Regexp(t, `Stars spent\s+≤ 2\s+For 20 paid messages`, b.text(".stats"))
		b.screenshot("report-paid")
	})

	t.Run("PaidAtTheFreeRate", func(t *testing.T) {
		r, b := shared.another(t, atRate(3, 30)), b.in(t)
		id := r.prepareWith(notice, object{"paid": false})
		b.visit(broadcastPath(id) + "/confirm")
		b.awaitText("must raise the rate")
		b.screenshot("confirm-paid-at-free-rate")
		r.api.patch(broadcastPath(id), object{"paid": true}).ok()
		require.Contains(t, r.warnings(id), "must raise the rate")
	})

	t.Run("PaidDraftAfterPaidIsTurnedOff", func(t *testing.T) {
		r, b := shared.another(t, fast(3)), b.in(t)
		id := r.prepareWith(notice, object{"stars_cap": 5})
		r.api.patch(r.path(""), object{"paid": false, "rate": 30}).ok()
		r.api.patch(broadcastPath(id), object{"name": "Still open to changes"}).ok()
		b.visit(broadcastPath(id) + "/confirm")
		b.awaitText("Choose Free")
		b.screenshot("confirm-paid-turned-off")
		b.press("Choose Free")
		b.awaitVisible("[name=count]")
	})
}
