package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

const pollInbox = `htmx.trigger("#inbox-poll", "refresh")`

func (b *browser) run(script string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](script))
}

// awaitPolled is awaitText for the inbox, without the wait for its next poll.
func (b *browser) awaitPolled(text string) {
	b.t.Helper()
	b.await("the inbox to show "+text, `document.body.innerText.includes(`+jsString(text)+`) || (document.querySelector(".htmx-request") || `+pollInbox+`, false)`)
}

func TestInboxByKeyboardWhileOthersWrite(t *testing.T) {
	t.Parallel()
	r := newRig(t, polled(channelSpec{}))
	ann, ben := simulator.Person{ID: firstChat, FirstName: "Made-up Ann"}, simulator.Person{ID: firstChat + 1, FirstName: "Made-up Ben"}
	r.bot.Write(ben, "Hello")
	r.awaitIntake()
	for n := range 55 {
		r.bot.Write(ann, fmt.Sprint("Question ", n))
	}
	r.awaitIntake()
	anns := r.path("/conversations/%d", ann.ID)
	unread := func() bool { return decode[struct{ Unread bool }](r.api.get(anns)).Unread }

	b := r.server.browser()
	b.signInAs("support")
	require.Equal(t, "2", b.text(".rail-count"))
	b.click(".rail-count")
	keys := func(typed string) { b.do(chromedp.KeyEvent(typed)) }
	send := func() { b.do(chromedp.KeyEvent(enter, chromedp.KeyModifiers(chromedp.ModifierCtrl))) }
	keyDown := func(event string) {
		b.run(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {bubbles: true, cancelable: true, ` + event + `}))`)
	}
	// chromedp would type the letter too, although the page has taken the key.
	startWriting := func() { keyDown(`key: "r", code: "KeyR"`) }
	// This passes the second after which a new message counts as seen, if it is on show.
	skipNoticing := func() {
		b.run(`{ const now = performance.now.bind(performance); performance.now = () => now() + 2000; dispatchEvent(new Event("pageshow")) }`)
	}
	awaitDraft := func(text string) {
		b.await("the answer to read "+text, `document.querySelector("#answer")?.value === `+jsString(text))
	}

	b.awaitText("Choose a conversation")
	keys("jjk" + enter)
	b.await("the conversation to be read", `document.title.startsWith("(1)")`)
	b.press("Show older messages")
	b.awaitText("Question 0")
	keyDown(`key: "к", code: "KeyR"`)
	keys("a joke?")
	keyDown(`key: "Escape", isComposing: true`)
	keys("!")
	awaitDraft("a joke?!")

	// The draft stays with its conversation.
	keys(escape + "j" + enter)
	b.await("Ben's conversation", `document.querySelector("#talk-name")?.innerText === "Made-up Ben"`)
	awaitDraft("")
	assert.NotContains(t, b.text("main"), "a joke")
	keys("k" + enter)
	awaitDraft("a joke?!")
	startWriting()

	// What comes while the reader is further up moves nothing, and does not count as seen.
	b.run(`thread.scrollTop = -150; window.first = messages.firstElementChild; window.firstTop = first.getBoundingClientRect().top`)
	r.bot.Write(ann, "One more thing")
	b.awaitPolled("One more thing")
	b.awaitVisible("#to-newest")
	b.await("all to be as it was", `first.isConnected && Math.abs(first.getBoundingClientRect().top - firstTop) < 2 && document.activeElement.id === "answer"`)
	r.api.put(anns+"/writing", object{"writing": true}).ok()
	b.awaitPolled("is writing an answer")
	b.screenshot("inbox-writing")
	require.True(t, unread())
	r.api.call(http.MethodPost, anns+"/messages", object{"text": "A colleague's answer"}, "Idempotency-Key", "first").ok()
	b.awaitPolled("A colleague's answer")
	skipNoticing()
	send()
	b.awaitText("The latest answer is by")
	b.screenshot("inbox-refused")
	b.await("the focus to return", `document.activeElement.id === "answer"`)
	keys(" Cheers")
	awaitDraft("a joke?! Cheers")

	// A hidden tab marks nothing read. Once it is on show, it has seen what came.
	b.run(`document.addEventListener("htmx:beforeSwap", function hide({detail}) {
		if (!detail.xhr.responseText.includes("Thank you")) return;
		Object.defineProperty(document, "hidden", {value: true, configurable: true});
		document.removeEventListener("htmx:beforeSwap", hide, true);
	}, true)`)
	r.bot.Write(ann, "Thank you")
	b.awaitPolled("Thank you")
	skipNoticing()
	require.True(t, read(b, chromedp.Evaluate[bool](`!document.querySelector("[data-mark-read]")`)) && unread())
	b.run(`delete document.hidden; document.dispatchEvent(new Event("visibilitychange"))`)
	waitFor(t, "the conversation to be read", func() bool { return !unread() })
	send()
	assert.Equal(t, "a joke?! Cheers", r.awaitReplies(ann.ID, 2)[1].Text)
	b.await("an empty field with the focus", `document.activeElement.id === "answer" && !document.activeElement.value && !document.querySelector("#kept-work *")`)

	keys(escape + "a")
	b.screenshot("inbox-assign")
	keys(enter)
	b.awaitText("Mine (1)")
	keys("?")
	b.awaitVisible("#inbox-keys")
	b.screenshot("inbox-keys")
	keys("e" + escape + "e")
	b.awaitText("The conversation is closed")
	assert.Equal(t, "closed", decode[struct{ State string }](r.api.get(anns)).State)

	// No row slips under a pointer that is on its way to another.
	b.run(`performance.now = () => 0; conversations.dispatchEvent(new PointerEvent("pointermove"))`)
	r.bot.Write(ann, "And another")
	b.awaitPolled("Open (2)")
	assert.NotContains(t, b.text("#conversations"), "And another")
	b.run(`performance.now = () => 2000`)
	b.awaitPolled("And another")
}
