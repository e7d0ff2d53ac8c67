package e2e

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// secondTab opens another tab of the same browser, on the same draft.
func (c composer) secondTab() composer {
	c.t.Helper()
	ctx, closeTab := chromedp.NewContext(c.ctx)
	c.t.Cleanup(closeTab)
	c.browser = &browser{t: c.t, server: c.server, ctx: ctx}
	// A tab lives as long as the context of its first step, so that one has no deadline.
	_, err := chromedp.Run(ctx, chromedp.Steps(stopTrackingStyles, chromedp.EmulateViewport(wideWidth, wideHeight)))
	require.NoError(c.t, err)
	c.reopen()
	return c
}

// each runs parts that share a browser, each on a draft of its own.
func (c composer) each(t *testing.T, text string, parts map[string]func(*testing.T, composer)) {
	for name, part := range parts {
		t.Run(name, func(t *testing.T) {
			c := c
			c.browser = &browser{t: t, server: c.server, ctx: c.ctx}
			c.id = c.api.createDraft(c.draft(text)).ID
			c.visit("/account")
			c.script(`localStorage.clear()`)
			c.reopen()
			part(t, c)
		})
	}
}

func (c composer) awaitSource(markup string) {
	c.t.Helper()
	c.await("the text to be "+markup, `document.querySelector("#text")?.value === `+jsString(markup)+` && !document.querySelector("[inert]")`)
}

func (c composer) awaitSaved(version int) {
	c.t.Helper()
	c.awaitIn("#composer-state", fmt.Sprintf("Version %d is saved", version))
}

func (c composer) endSession() {
	c.t.Helper()
	c.script(`window.signedOut = false; fetch("/sign-out", {method: "POST"}).then(() => (window.signedOut = true)); null`)
	c.await("the session to end", `window.signedOut`)
}

func TestTypedWorkIsKept(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 2, "Saved")
	c.expectError("401|/elsewhere|status of 40[45]|htmx:")
	c.each(t, "Saved", map[string]func(*testing.T, composer){
		"EachTabKeepsItsOwn":          eachTabKeepsItsOwn,
		"AFailedRecoveryLosesNothing": failedRecoveryLosesNothing,
		"ALaunchMeanwhileShows":       launchMeanwhileShows,
		"DiscardAsksAfterMoreTyping":  discardAsksAfterMoreTyping,
		"LaterStepsSaySo":             laterStepsTellOfUnsavedChanges,
		"ARestoredVersionShows":       restoredVersionShows,
		"AnExpiredSignInSaysUnsaved":  expiredSignInSaysUnsaved,
		"AudienceRulesComeBack":       audienceRulesComeBack,
	})
}

func eachTabKeepsItsOwn(t *testing.T, first composer) {
	first.setSource("First tab")
	second := first.secondTab()
	second.awaitSource("Saved")
	second.awaitText("Another tab holds other unsaved changes")
	second.setSource("Second tab")
	second.screenshot("kept-other-tab")
	second.reopen()
	second.awaitSource("Second tab")
	second.press("Save")
	second.awaitSaved(2)

	second.press("Bring them back here")
	second.awaitSource("First tab")
	second.setSource("First tab, changed in the second")

	first.reopen()
	first.awaitSource("First tab")
	first.awaitIn("#composer-state", "You have since saved version 2")
}

func failedRecoveryLosesNothing(t *testing.T, c composer) {
	c.setSource("An hour's work")
	// Reloading with the form's address spoilt makes the recovery fail.
	spoil := c.onEveryPage(`document.addEventListener("htmx:configRequest", ({detail}) => { if (detail.parameters.change === "recover") detail.path = "/elsewhere" })`)
	c.reopen()
	c.awaitVisible("#trouble")
	spoil()
	c.awaitSource("Saved")
	c.setSource("A minute's work")
	c.reopen()
	c.awaitSource("A minute's work")
	c.awaitText("An hour's work")
	c.press("Bring them back here")
	c.awaitSource("An hour's work")
	c.awaitText("A minute's work")

	t.Log("other work is offered, and does not take the place of what was saved")
	c.press("Save")
	c.awaitSaved(2)
	c.reopen()
	c.await("the page to settle", `!document.querySelector("[inert]")`)
	require.Equal(t, "An hour's work", c.source())
	c.awaitIn("#kept-work", "A minute's work")
}

func launchMeanwhileShows(_ *testing.T, c composer) {
	c.api.preview(c.id)
	c.api.launch(c.id)
	c.setSource("Too late")
	c.control("s")
	c.awaitSaved(2)
	c.awaitText("Saving here changes nothing that is being sent")
}

func discardAsksAfterMoreTyping(t *testing.T, c composer) {
	c.setSource("Older")
	c.reopen()
	c.awaitSource("Older")
	c.setSource("Older and newer")
	c.press("Discard them")
	c.awaitText("You have typed more since")
	c.press("Go back")
	require.Equal(t, "Older and newer", c.source())
	c.press("Discard them")
	c.press("Discard all")
	c.awaitSource("Saved")
}

func laterStepsTellOfUnsavedChanges(t *testing.T, c composer) {
	c.api.preview(c.id)
	c.setSource("Not saved")
	for _, step := range []string{"/preview", "/confirm"} {
		c.visit(broadcastPath(c.id) + step)
		c.awaitText("unsaved changes to the message")
	}
	c.fill("count", "2")
	c.screenshot("kept-confirm")
	for _, deed := range []string{"Launch", "Duplicate"} {
		c.script(`document.querySelector(".broadcast-menu").open = true`)
		c.press(deed)
		c.awaitText("leaves these changes out")
		c.capture("kept-question")
		c.press("Go back")
	}
	require.Equal(t, "draft", c.api.broadcast(c.id).Status)
	c.press("Launch")
	c.press("Go on without them")
	c.api.awaitStatus(c.id, "completed")
}

func restoredVersionShows(t *testing.T, c composer) {
	c.api.saveContent(c.id, english("Second"))
	c.reopen()
	c.setSource("Kept")
	c.visit(broadcastPath(c.id) + "/versions")
	c.press("Restore")
	c.awaitText("Restored version 1 as version 3.")
	c.reopen()
	c.awaitSaved(3)
	require.Equal(t, "Saved", c.source())
	c.press("Bring them back here")
	c.awaitSource("Kept")
}

func expiredSignInSaysUnsaved(t *testing.T, c composer) {
	c.endSession()
	defer c.signIn(c.username, testPassword)
	c.setSource("Typed while signed out")
	c.awaitIn("#composer-state", "Unsaved changes: sign in again")
}

func audienceRulesComeBack(t *testing.T, c composer) {
	step := broadcastPath(c.id) + "/audience"
	c.visit(step)
	c.click("[data-rules=exclude] [data-add-rule]")
	c.script(`document.querySelector("[name='exclude.kind']").value = "language"`)
	c.fill("exclude.values", "de")
	c.endSession()
	c.press("Save and continue")
	c.awaitVisible("[name=password]")
	c.signIn(c.username, testPassword)

	c.visit(broadcastPath(c.id) + "/confirm")
	c.awaitText("unsaved changes to the audience")
	c.press("Go to them")
	c.press("Bring them back here")
	c.press("Save and continue")
	c.await("the next step", `location.pathname.endsWith("/preview")`)
	require.NotContains(t, c.text("main"), "unsaved")
	c.visit(step)
	c.await("the saved rule", `document.querySelector("[name='exclude.values']").value === "de"`)
}

func TestSavingAndUndoingLeaveATypistAlone(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Saved")
	c.each(t, "Saved", map[string]func(*testing.T, composer){
		"TheCaretStaysInAnyField":   caretStaysInAnyField,
		"NoConflictWithOneself":     noConflictWithOneself,
		"ButtonsAndTextCanBeUndone": buttonsAndTextCanBeUndone,
	})
}

func caretStaysInAnyField(t *testing.T, c composer) {
	c.selectAll()
	c.keys("One.")
	c.control("s")
	c.awaitSaved(2)
	c.keys(" Two.")
	require.Equal(t, "One. Two.", c.source())

	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.keys("Sh")
	c.control("s")
	c.awaitIn("#composer-outcome", "Not saved")
	c.screenshot("composer-not-saved")
	c.keys("op\thttps://example.com/")
	c.control("s")
	c.awaitSaved(3)
	c.keys("more")
	c.await("the typing to go on", `document.querySelector("#button-0-0").value === "Shop" && document.activeElement.value === "https://example.com/more"`)
}

func noConflictWithOneself(t *testing.T, c composer) {
	c.selectAll()
	c.keys("One.")
	release := c.holdNextRequest("/write", func() { c.control("s") })
	c.keys(" Two.")
	c.control("s")
	release()
	c.awaitSaved(3)
	require.Equal(t, []string{"One.", "One. Two."}, []string{c.savedText(2), c.savedText(3)})

	t.Log("a save whose answer is lost")
	c.script(`document.addEventListener("htmx:beforeOnLoad", function lose(event) {
		if (!event.detail.pathInfo.requestPath.endsWith("/write")) return;
		document.removeEventListener("htmx:beforeOnLoad", lose);
		event.detail.xhr.getResponseHeader = (name) => (name === "HX-Reswap" ? "none" : null);
		event.preventDefault();
		window.lost = true;
	})`)
	c.keys(" Three.")
	c.control("s")
	c.await("the answer to be lost", `window.lost`)
	c.keys(" Four.")
	c.control("s")
	c.awaitSaved(5)
	require.Equal(t, "One. Two. Three. Four.", c.savedText(5))
}

func buttonsAndTextCanBeUndone(t *testing.T, c composer) {
	c.selectAll()
	c.keys("X")
	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.control("z")
	c.await("the row to go", `!document.querySelector("#button-0-0")`)

	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.keys("Shop")
	c.click("[aria-label='Remove button 1 of row 1']")
	c.press("Undo")
	c.await("the button to be back", `document.querySelector("#button-0-0")?.value === "Shop"`)

	// A click could miss: the notice about the button's empty address is about to move the page.
	c.script(`document.querySelector("#editor").focus()`)
	c.awaitFocus("editor")
	c.control("z")
	c.awaitSource("Saved")
}

// onEveryPage runs a script before each page's own, until stop.
func (c composer) onEveryPage(script string) (stop func()) {
	c.t.Helper()
	added := read(c.browser, func(ctx context.Context, tab *chromedp.Target) (page.AddScriptToEvaluateOnNewDocumentResult, error) {
		return cdp.Call(ctx, tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	})
	return func() {
		read(c.browser, func(ctx context.Context, tab *chromedp.Target) (cdp.Empty, error) {
			return cdp.Call(ctx, tab, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
		})
	}
}
