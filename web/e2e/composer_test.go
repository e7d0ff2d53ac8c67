package e2e

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestComposerSendsATwoLanguagePhotoMessage(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 3, "Draft")
	ann, bernd, nameless := c.chats[0], c.chats[1], c.chats[2]
	c.putSubscriber(ann, object{"first_name": "Ann <3", "language": "en-gb"})
	c.putSubscriber(bernd, object{"first_name": "Bernd", "language": "de"})
	c.putSubscriber(nameless, object{"first_name": "", "language": "uk"})

	c.selectAll()
	c.keys("Hello ")
	c.press("Placeholder")
	c.fill("fallback", "there")
	c.press("Insert")
	c.keys(", the ")
	c.control("b")
	c.keys("spring sale")
	c.control("b")
	c.keys(" is on.")
	require.Equal(t, "Hello {{first_name|there}}, the <b>spring sale</b> is on.", c.source())

	photo := madeUpPhoto(t, 20)
	c.attach("spring.png", photo)
	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.keys("Shop\thttps://example.com/shop?name={{first_name|guest}}")
	c.press("Add a button beside")
	c.awaitFocus("button-0-1")
	c.keys("Hours\thttps://example.com/hours")
	c.click("#unsubscribe_button")
	c.click("#silent")

	c.fill("reader_search", "ann")
	c.awaitIn(".bubble", "Hello Ann <3, the spring sale is on.")
	c.awaitIn("#composer-length", "36 of 1,024")
	c.await("the photo in the bubble", `document.querySelector(".bubble img")?.naturalWidth === 320`)

	c.press("Add a language")
	c.fill("language", "de"+kb.Enter)
	c.await("the German editor", `document.activeElement.lang === "de"`)
	c.setSource("Hallo <i>{{first_name|du}}</i>, es ist Frühling.")
	c.fill("variants.de.buttons[0][0].text", "Zum Laden")
	c.fill("variants.de.unsubscribe_label", "Abmelden")
	c.click("#show-rich")
	c.awaitIn(".bubble", "Abmelden")
	c.awaitText("Ann <3 would get the English variant.")
	c.screenshot("composer")
	c.script(`document.documentElement.dataset.bsTheme = "dark"`)
	c.screenshot("composer-dark")

	c.click("#save-continue")
	c.awaitText("Saved as version 2.")
	c.press("Save and continue")
	c.press("Send preview")
	c.press("Continue to confirm")
	c.fill("count", "3")
	c.press("Launch")
	c.api.awaitStatus(c.id, "completed")

	for chat, want := range map[int64]struct{ html, label, name, leave string }{
		ann:      {"Hello Ann &lt;3, the <b>spring sale</b> is on.", "Shop", "Ann%20%3C3", "Unsubscribe"},
		bernd:    {"Hallo <i>Bernd</i>, es ist Frühling.", "Zum Laden", "Bernd", "Abmelden"},
		nameless: {"Hello there, the <b>spring sale</b> is on.", "Shop", "guest", "Unsubscribe"},
	} {
		messages := c.bot.Messages(chat)
		require.Len(t, messages, 1)
		got := messages[0]
		require.Equal(t, want.html, got.HTML)
		require.Equal(t, []simulator.Button{
			{Text: want.label, URL: "https://example.com/shop?name=" + want.name}, {Text: "Hours", URL: "https://example.com/hours"},
		}, got.Buttons[0])
		require.Equal(t, want.leave, got.Buttons[1][0].Text)
		require.Equal(t, simulator.Photo, got.Media.Type)
		require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(photo)), got.Media.SHA256)
		require.True(t, got.Silent)
	}
	require.Len(t, c.bot.Messages(testChat), 2, "a preview of each language")
	require.Equal(t, 1, c.bot.Totals().Uploads)

	c.reopen()
	c.awaitText("Saving here changes nothing that is being sent")
	c.visit(broadcastPath(c.id) + "/versions")
	require.Contains(t, c.text(`[data-version="2"]`), "Yes\t3")
	c.screenshot("versions")
}

func TestComposerLosesNoWork(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "First words")

	t.Log("a reload")
	c.setSource("My <b>own</b> words")
	c.attach("kept.png", madeUpPhoto(t, 1))
	c.press("Add a row of link buttons")
	c.awaitFocus("button-0-0")
	c.keys("Go\thttps://example.com/")
	c.reopen()
	c.awaitText("kept your unsaved changes")
	c.awaitIn("#editor strong", "own")
	c.awaitIn("#composer-media", "kept.png")
	c.awaitIn(".bubble-button", "Go")

	t.Log("a sign-in that ran out")
	c.expectError("401")
	c.script(`fetch("/sign-out", {method: "POST"}).then(() => (window.signedOut = true)); null`)
	c.await("the session to end", `window.signedOut`)
	c.setSource("My <b>later</b> words")
	c.click("#save")
	c.awaitVisible("#trouble a")
	c.signIn(c.username, testPassword)

	t.Log("a colleague who saved first")
	c.api.saveContent(c.id, english("Their words"))
	c.reopen()
	c.awaitIn("#composer-state", "has saved version 2 meanwhile")
	c.click("#save")
	c.awaitText("saved version 2 while you were editing")
	require.Equal(t, "Their", c.text(".changes del"))
	require.Equal(t, "My <b>later</b> words", c.source())
	c.screenshot("composer-conflict")
	c.press("Save mine as version 3")
	c.awaitText("Saved as version 3.")
	require.Equal(t, []string{"Their words", "My <b>later</b> words"}, []string{c.savedText(2), c.savedText(3)})
	require.Zero(t, read(c.browser, chromedp.Evaluate[int](`Object.keys(localStorage).filter((key) => key.startsWith("sluice-work")).length`)))

	t.Log("changes that are not wanted")
	c.setSource("Second thoughts")
	c.reopen()
	c.press("Discard them")
	c.awaitIn("#composer-state", "Version 3 is saved")
	require.Equal(t, "My <b>later</b> words", c.source())
}

func TestSigningOutAsksAndForgetsUnsavedWork(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Saved")
	const kept = `JSON.stringify(localStorage).includes("Unannounced")`
	c.setSource("Unannounced")
	c.await("the work to be kept", kept)
	c.click("[aria-label='Sign out']")
	c.press("Go back")
	require.True(t, read(c.browser, chromedp.Evaluate[bool](kept)))
	c.click("[aria-label='Sign out']")
	c.press("Discard and sign out")
	c.awaitText("You are signed out.")
	require.False(t, read(c.browser, chromedp.Evaluate[bool](kept)))
}
