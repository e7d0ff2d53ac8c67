package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestTheSandboxsPhotoShowsAndItsVoicePlaysInTheInbox(t *testing.T) {
	t.Parallel()
	b := newSite(t).serve().browser()
	b.signInAs("admin")
	b.visit("/sandbox")
	b.click("form[action='/sandbox'] button")
	b.press("Photo")
	b.awaitText("A made-up photo")
	b.press("Voice message")
	b.awaitText("A made-up voice message")
	b.screenshot("sandbox-files")

	b.press("Open the inbox")
	b.awaitText("Tester (made up)")
	b.visit("/inbox/1/100000001")
	b.await("the photo", `document.querySelector(".line-file img")?.naturalWidth === 480`)
	b.awaitVisible("audio")
	b.click("h1") // A browser plays nothing before a click.
	b.do(chromedp.Evaluate[chromedp.Void](`void Object.assign(document.querySelector("audio"), {muted: true}).play()`))
	b.await("the voice to play", `((audio) => audio.currentTime > 0 && Math.round(audio.duration) === 2)(document.querySelector("audio"))`)
	b.screenshot("inbox-files")

	b.visit(read(b, chromedp.Evaluate[string](`document.querySelector("audio").getAttribute("src")`)))
	b.await("the voice to load in a tab of its own", `document.querySelector("video")?.readyState > 1`)
}
