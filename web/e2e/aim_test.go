package e2e

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// posts reports whether a click on a spot sends a form, and keeps that form from going.
func (b *browser) posts(at spot) bool {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](`window.posted = false;
		addEventListener("submit", (event) => { window.posted = true; event.preventDefault(); }, true)`))
	b.clickAt(at)
	return read(b, chromedp.Evaluate[bool](`window.posted`))
}

// moveUnder shifts an element until its middle is at a spot, as another layout would have it.
func (b *browser) moveUnder(at spot, selector string) {
	b.t.Helper()
	b.awaitVisible(selector)
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`((element) => {
		const box = element.getBoundingClientRect();
		(element.closest("dialog") ?? element).style.translate = (%f - box.x - box.width / 2) + "px " + (%f - box.y - box.height / 2) + "px";
	})(document.querySelector(%s))`, at.X, at.Y, jsString(selector))))
}

// stopTimers makes the pages that load from now on stay in their first moment, however slow the machine is.
// Only the waits of half a second and more stand still, so that live regions are still redrawn.
func stopTimers(ctx context.Context, tab *chromedp.Target) (chromedp.Void, error) {
	_, err := cdp.Call(ctx, tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `window.timers = [];
			performance.now = () => 0;
			((start) => (window.setTimeout = (call, ms) => (ms >= 500 && ms <= 800 ? timers.push(call) : start(call, ms))))(setTimeout)`,
	})
	return chromedp.Void{}, err
}

// letTimePass ends the waits that stopTimers holds.
func (b *browser) letTimePass() {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](`timers.splice(0).forEach((call) => call())`))
}

// clickThrough clicks on a spot, and waits for the page that this brings.
func (b *browser) clickThrough(at spot) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](`window.left = true`))
	b.clickAt(at)
	b.await("the next page", `!window.left`)
}

func TestNoClickLandsOnAnotherActionAndNoAimedOneIsLost(t *testing.T) {
	t.Parallel()
	shared := newRig(t, fast(0))
	b := shared.server.browser()
	b.signInAs("admin")
	b.do(stopTimers)

	t.Run("RowsThatMove", func(t *testing.T) {
		r, b := shared.another(t, polled(fast(0))), b.in(t)
		// Each person who writes goes to the top of the list, and pushes the others down.
		const topRow = "#candidates button"
		writes := func(chat int64, name string) {
			r.bot.Write(simulator.Person{ID: chat, FirstName: name}, "/start")
			b.awaitText(name)
		}
		b.visit(r.path(""))
		writes(7000001, "Made-up Ann")
		b.do(chromedp.Focus(chromedp.CSS(topRow)))
		at := b.pointAt(topRow)
		writes(7000002, "Made-up Bob")
		assert.Equal(t, "7000001", read(b, chromedp.Evaluate[string](`document.activeElement.form?.chat_id.value ?? ""`)), "the focus follows its row")
		assert.False(t, b.posts(at), "a pointer that rested on the row before")
		b.screenshot("ignored-click")

		at = b.middleOf(topRow)
		b.moveTo(spot{1, 1})
		b.clickAt(spot{1, 1})
		writes(7000003, "Made-up Cem")
		for _, away := range []float64{90, 60, 30, 0} {
			b.moveTo(spot{at.X - away, at.Y})
		}
		assert.False(t, b.posts(at), "a hand that was on its way to the row before")

		b.moveTo(spot{1, 1})
		writes(7000004, "Made-up Dana")
		assert.True(t, b.posts(b.pointAt(topRow)), "a program that looks up the new row and clicks at once")
	})

	t.Run("PauseTwiceAndADialog", func(t *testing.T) {
		r, b := shared.another(t, fast(60)), b.in(t)
		id := r.prepareSlow(notice, 1)
		r.api.launch(id)
		b.visit(broadcastPath(id))
		at := b.pointAt("form[action$=pause] button")
		b.clickThrough(at)
		assert.False(t, b.posts(at), "the second click of two on Pause")
		assert.False(t, read(b, chromedp.Evaluate[bool](`document.documentElement.matches(".just-clicked")`)), "nothing is covered where no other action lies")

		at = b.pointAt("[data-open-dialog=cancel-broadcast]")
		b.clickAt(at)
		b.moveUnder(at, "dialog[open] [type=submit]")
		assert.False(t, b.posts(at), "the second click of two, on the dialog that the first opened")
		b.press("Go back")
		b.clickAt(at)
		b.awaitVisible("dialog[open]")
		b.letTimePass()
		assert.True(t, b.posts(at), "a click after reading the dialog, with the pointer where it was")
		r.api.act(id, "cancel")
	})

	t.Run("GiveUpTwice", func(t *testing.T) {
		r, b := shared.another(t, fast(4)), b.in(t)
		id := r.prepare(notice)
		r.loseAnswers(r.chats...)
		r.runToEnd(id)
		const giveUp = "tbody form[action*=give_up] button"
		b.visit(fmt.Sprintf("/review/deliveries?broadcast_id=%d&status=unknown", id))
		// From the first decision on, the notice of the last one keeps the rows in their places.
		b.clickThrough(b.pointAt(giveUp))
		b.letTimePass()
		at := b.pointAt(giveUp)
		b.clickThrough(at)
		require.Equal(t, at, b.middleOf(giveUp), "the next chat's button is under the pointer")
		assert.False(t, b.posts(at), "the second click of two")
		b.letTimePass()
		assert.True(t, b.posts(at), "a click after reading the page")
	})
}
