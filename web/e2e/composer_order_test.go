package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// These tests force orders of events that a busy machine brings about by chance.

// holdNextRequest keeps the next request to a path that ends so in the browser, until release.
func (c composer) holdNextRequest(pathEnd string, start func()) (release func()) {
	c.t.Helper()
	c.script(`window.release = null; document.addEventListener("htmx:beforeSend", function hold({detail: {xhr, pathInfo}}) {
		if (!pathInfo.requestPath.endsWith(` + jsString(pathEnd) + `)) return;
		document.removeEventListener("htmx:beforeSend", hold);
		xhr.send = (body) => { window.release = () => XMLHttpRequest.prototype.send.call(xhr, body) };
		window.settled = false;
		document.addEventListener("htmx:afterSettle", ({detail}) => { window.settled ||= detail.xhr === xhr });
	})`)
	start()
	c.await("the request to be held", `window.release`)
	return func() {
		c.t.Helper()
		c.script(`release()`)
		c.await("the answer to be drawn", `window.settled`)
	}
}

func TestLateAnswerDoesNotBringBackWorkThatWasGivenUp(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Saved")
	for _, giveUp := range []string{"[data-discard]", "[aria-label='Sign out']"} {
		c.setSource("Unwanted")
		c.reopen()
		c.awaitText("kept your unsaved changes")
		release := c.holdNextRequest("/write", func() { c.press("Add a row of link buttons") })
		// The next page is slow to come.
		c.script(`navigation.addEventListener("navigate", (event) => event.preventDefault())`)
		c.script(`document.querySelector(` + jsString(giveUp) + `).click(); document.querySelector("dialog[open] [data-agree]")?.click()`)
		release()
		require.NotContains(t, read(c.browser, chromedp.Evaluate[string](`JSON.stringify(localStorage)`)), "Unwanted", giveUp)
		c.reopen()
		require.Equal(t, "Saved", c.source())
	}
}

func TestComposerIsReadyAsSoonAsItIsDrawn(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Saved")

	// An observer runs before any timer can.
	c.script(`new MutationObserver((_, observer) => {
		if (!document.querySelector("#button-0-0")) return;
		observer.disconnect();
		window.atOnce = {editor: Boolean(document.querySelector("#editor")), focus: document.activeElement.id === "button-0-0"};
		[...document.querySelectorAll("button")].find((button) => button.innerText.trim() === "Add a button beside").click();
	}).observe(document.body, {childList: true, subtree: true})`)
	c.press("Add a row of link buttons")
	c.await("the new row", `window.atOnce`)
	require.Equal(t, map[string]bool{"editor": true, "focus": true}, read(c.browser, chromedp.Evaluate[map[string]bool](`atOnce`)))
	c.awaitFocus("button-0-1")
}
