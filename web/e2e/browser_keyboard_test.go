package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const (
	enter, tab, escape = "\r", "\t", "\u001b"

	controlName = `((e) => (e.ariaLabel || e.labels?.[0]?.innerText || e.innerText).trim())`
)

// tabTo presses Tab until the focus is on the control whose name starts with label, and then types keys.
func (b *browser) tabTo(label, keys string) {
	b.t.Helper()
	named := `((e) => e.matches("a, button, input, summary, [role=textbox]") && ` + controlName + `(e).startsWith(` + jsString(label) + `))`
	b.await("a control named "+label, `[...document.querySelectorAll("*")].some((e) => e.checkVisibility() && `+named+`(e))`)
	const moreThanAnyPageHas = 120
	for range moreThanAnyPageHas {
		if read(b, chromedp.Evaluate[bool](named+`(document.activeElement)`)) {
			b.do(chromedp.KeyEvent(keys))
			return
		}
		b.do(chromedp.KeyEvent(tab))
	}
	b.t.Fatalf("Tab never reached %q", label)
}

func TestFromTheSetUpLinkToARecallByKeyboardAlone(t *testing.T) {
	t.Parallel()
	server := newSite(t).serve()
	b := server.browser()
	b.visit(server.setupLink())
	b.tabTo("Username", "admin"+tab+testPassword+enter)
	b.tabTo("Open the sandbox", enter)
	b.tabTo("Write a broadcast", enter)
	b.tabTo("Name", "Typed without a mouse"+tab+" "+enter)

	b.tabTo("Message in English", "Hello from the keyboard")
	b.tabTo("Save and continue", enter)
	b.awaitVisible("[data-recipients]")
	b.tabTo("Save and continue", enter)
	b.tabTo("Send preview", enter)
	b.await("the preview on the phone", `document.querySelector(".phone")?.innerText.includes("Hello from the keyboard")`)
	b.tabTo("Continue to confirm", enter)
	b.tabTo("Type ", b.text("#recipients")+enter)

	b.awaitSent(1)
	b.tabTo("Pause", enter)
	b.awaitBroadcast("paused")
	b.tabTo("More", enter)
	b.tabTo("Recall", enter)
	b.tabTo("Recall the broadcast", enter+escape)
	require.Equal(t, "Recall the broadcast", read(b, chromedp.Evaluate[string](controlName+`(document.activeElement)`)), "the focus returns from a dialog")
	b.do(chromedp.KeyEvent(enter))
	b.tabTo("Recall for good", enter)
	b.awaitBroadcast("cancelled")
	b.awaitText("copies deleted")
}
