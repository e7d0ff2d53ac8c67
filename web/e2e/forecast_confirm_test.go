package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// onScreens runs subtests that each get a channel of their own, and share a server and a browser.
func onScreens(t *testing.T) func(name string, test func(t *testing.T, r rig, b *browser)) {
	shared := newSite(t)
	running := shared.serve()
	b := running.browser()
	b.signInAs("operator")
	return func(name string, test func(t *testing.T, r rig, b *browser)) {
		t.Run(name, func(sub *testing.T) {
			b.t = sub
			defer func() { b.t = t }()
			test(sub, shared.rigFor(sub, running, channelSpec{subscribers: 3}), b)
		})
	}
}

func (b *browser) visitConfirm(id int64) {
	b.t.Helper()
	b.visit(broadcastPath(id) + "/confirm")
	b.awaitVisible("#recipients")
}

func TestConfirmSaysWhatWillHappen(t *testing.T) {
	t.Parallel()
	run := onScreens(t)
	quiet, end := quietNow()

	run("inside quiet hours", func(t *testing.T, r rig, b *browser) {
		r.configure(object{"quiet_hours": quiet})
		id := r.prepare(notice)
		b.visitConfirm(id)
		require.Regexp(t, `Takes about\s*[12] h`, b.text(".figures"))
		b.awaitText("Quiet hours hold it back for 3 of the recipients")
		b.awaitVisible(`#check time[datetime="` + end.Format(time.RFC3339) + `"]`)

		r.api.call(http.MethodPatch, broadcastPath(id), object{"expires_at": end.Add(-time.Minute)}).ok()
		require.Contains(t, r.api.post(broadcastPath(id)+"/launch", r.api.estimate(id)).refused(http.StatusConflict), "before quiet hours end")
		b.visitConfirm(id)
		require.Contains(t, b.text("[data-blocker]"), "Nobody would get it")
		b.screenshot("confirm-reaches-nobody")

		r.change(r.chats[0], object{"quiet_hours": "off"})
		b.visitConfirm(id)
		require.Equal(t, "2", b.text("#never"))
		b.screenshot("confirm-in-quiet-hours")

		r.api.launch(id)
		b.visit(broadcastPath(id))
		b.awaitText("The rest will not get it")
	})

	run("quiet hours that were set after it was drawn", func(t *testing.T, r rig, b *browser) {
		id := r.prepare(notice)
		b.visitConfirm(id)
		r.configure(object{"quiet_hours": quiet})
		b.expectError("409")
		b.fill("count", "3")
		b.press("Launch")
		b.awaitText("quiet hours from none to")
		require.Equal(t, "draft", r.api.broadcast(id).Status)
	})

	run("with an expiry before the send can end", func(t *testing.T, r rig, b *browser) {
		r.api.importChats(r.botID, topic, chatRange(firstChat+100, 500))
		at := time.Now().UTC().Add(time.Hour).Truncate(time.Second)
		b.visitConfirm(r.prepareWith(notice, object{"send_at": at, "top_speed": 2, "expires_at": at.Add(100 * time.Second)}))
		b.awaitText("303 of the recipients will never get it")
	})

	run("with a canary larger than the audience", func(t *testing.T, r rig, b *browser) {
		b.visitConfirm(r.prepareWith(notice, object{"canary_count": 5}))
		b.awaitText("everyone gets it with no pause")
		require.NotContains(t, b.text("#check"), "pauses after")
	})

	run("a recipient's values", func(t *testing.T, r rig, b *browser) {
		r.change(r.chats[1], object{"attributes": object{"city": "Porto"}})
		id := r.prepare("Rain in {{attr.city|town}}")
		b.visitConfirm(id)
		require.Equal(t, "Rain in Porto", b.text(".bubble-text"))
		type preflight struct{ Samples []struct{ Text string } }
		require.Equal(t, "Rain in Porto", decode[preflight](r.api.get(broadcastPath(id) + "/preflight")).Samples[0].Text)
		require.Empty(t, decode[preflight](r.server.api(r.site.token("support")).get(broadcastPath(id)+"/preflight")).Samples)
	})

	run("the date of the notice", func(t *testing.T, r rig, b *browser) {
		r.configure(object{"timezone": "Pacific/Auckland"})
		id := r.prepareWith("Of {{notice_date}}", object{"send_at": "2060-03-09T20:00", "send_zone": "UTC"})
		for _, page := range []string{"/confirm", "/preview", "/write"} {
			b.visit(broadcastPath(id) + page)
			b.awaitText("Of 2060-03-10")
		}
	})

	run("every language, before Launch on a phone", func(t *testing.T, r rig, b *browser) {
		r.change(r.chats[2], object{"language": "pt"})
		d := r.draft("")
		d.Content["variants"] = object{"en": object{"text": "Hello {{first_name}}"}, "pt": object{"text": "Olá"}, "de": object{"text": "Guten Tag"}}
		id := r.api.createDraft(d).ID
		r.api.preview(id)
		b.visitConfirm(id)
		b.await("every bubble to show", `[...document.querySelectorAll(".bubble")].filter(b => b.checkVisibility()).length === 3`)
		b.screenshot("confirm-languages")
		b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
		b.await("the message to come first", `[...document.querySelectorAll(".bubble")].every(b =>
			b.getBoundingClientRect().bottom < document.querySelector(".launch-form").getBoundingClientRect().top)`)
	})

	run("a preview that fails after one arrived", func(t *testing.T, r rig, b *browser) {
		id := r.prepare(notice)
		r.bot.SetChat(testChat, simulator.Blocked)
		b.visit(broadcastPath(id) + "/preview")
		b.press("Send it again")
		b.awaitText("Failed")
		require.NotContains(t, b.text("main"), "has arrived")
		b.awaitText("The preview did not arrive")
		b.screenshot("preview-failed-later")
		b.visitConfirm(id)
		b.awaitText("The latest preview did not arrive")
	})
}
