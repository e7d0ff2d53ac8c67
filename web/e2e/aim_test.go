package e2e

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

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
func stopTimers(ctx context.Context, tab *chromedp.Target) (chromedp.Void, error) {
	_, err := cdp.Call(ctx, tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `window.timers = []; window.setTimeout = (call) => timers.push(call)`,
	})
	return chromedp.Void{}, err
}

func TestNoClickLandsOnAnotherAction(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	news := site.openChannel(server, polled(atRate(20, 30)))
	b := server.browser()
	b.signInAs("admin")

	// Each person who writes goes to the top of the list, and pushes the others down.
	const topRow = "#candidates button"
	writes := func(chat int64, name string) {
		news.bot.Write(simulator.Person{ID: chat, FirstName: name}, "/start")
		b.awaitText(name)
	}
	b.visit(news.path(""))
	writes(7000001, "Made-up Ann")
	b.do(chromedp.Focus(chromedp.CSS(topRow)))
	at := b.pointAt(topRow)
	writes(7000002, "Made-up Bob")
	assert.Equal(t, "7000001", read(b, chromedp.Evaluate[string](`document.activeElement.form.chat_id.value`)), "the focus follows its row")
	assert.False(t, b.posts(at), "a click that was aimed at the row before")
	b.screenshot("ignored-click")
	b.visit(news.path(""))
	assert.True(t, b.posts(b.pointAt(topRow)), "a click that is aimed")

	news.bot.Script(simulator.Rule{Contains: "Spring sale", Skip: 3, Times: 1, Fault: simulator.Flood(longWait)})
	id := news.prepare("Spring sale")
	news.api.launch(id)
	news.api.awaitGate(news.botID, "waiting")
	b.visit(broadcastPath(id))
	at = b.pointAt("[data-open-dialog=cancel-broadcast]")
	b.clickAt(at)
	b.moveUnder(at, "dialog[open] [type=submit]")
	assert.False(t, b.posts(at), "the second click of two, on the dialog that the first opened")

	b.do(stopTimers)
	b.visit(broadcastPath(id))
	at = b.pointAt("form[action$=pause] button")
	b.clickAt(at)
	b.moveUnder(at, "form[action$=resume] button")
	assert.False(t, b.posts(at), "the second click of two, on the page that the first brought")
	b.do(chromedp.Evaluate[chromedp.Void](`const cover = timers.splice(0); cover.forEach((call) => call())`))
	b.awaitClickable()
}
