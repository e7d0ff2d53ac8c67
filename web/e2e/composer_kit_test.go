package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// madeUpPhoto is a PNG of a gradient. Each shade gives another file.
func madeUpPhoto(t testing.TB, shade uint8) []byte {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, 320, 180))
	for y := range 180 {
		for x := range 320 {
			picture.Set(x, y, color.RGBA{R: shade, G: uint8(y + 50), B: uint8(x/2 + 80), A: 255})
		}
	}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture))
	return file.Bytes()
}

func (c channel) putSubscriber(chatID int64, details object) {
	c.api.t.Helper()
	c.api.put(fmt.Sprintf("/bots/%d/subscribers/%d", c.botID, chatID), details).ok()
}

// composer is an operator's browser on the Write step of a draft.
type composer struct {
	*browser
	channel
	id       int64
	username string
}

func openComposer(t testing.TB, subscribers int, text string) composer {
	t.Helper()
	site := newSite(t)
	server := site.serve()
	c := composer{channel: site.openChannel(server, channelSpec{subscribers: subscribers}), browser: server.browser()}
	c.id = c.api.createDraft(c.draft(text)).ID
	c.username = unique("operator")
	site.typing(testPassword).output("user", "create", "--username", c.username, "--role", "operator")
	c.signIn(c.username, testPassword)
	c.reopen()
	return c
}

func (c composer) reopen() {
	c.t.Helper()
	c.visit(broadcastPath(c.id) + "/write")
	c.await("the editor", `document.querySelector("#editor")`)
}

func (c composer) script(code string) {
	c.t.Helper()
	c.do(chromedp.Evaluate[chromedp.Void](code))
}

// keys types into whatever has the focus.
func (c composer) keys(text string, options ...chromedp.KeyOption) {
	c.t.Helper()
	c.do(chromedp.KeyEvent(text, options...))
}

// control presses a shortcut. A capital letter adds Shift.
func (c composer) control(key string) {
	c.t.Helper()
	c.keys(key, chromedp.KeyModifiers(chromedp.ModifierCtrl))
}

func (c composer) awaitFocus(id string) {
	c.t.Helper()
	c.await("the focus on "+id, `document.activeElement.id === `+jsString(id))
}

func (c composer) selectAll() {
	c.t.Helper()
	c.click("#show-rich")
	c.script(`Quill.find(document.querySelector(".ql-container")).setSelection(0, 1e6)`)
}

func (c composer) source() string {
	c.t.Helper()
	return read(c.browser, chromedp.Evaluate[string](`document.querySelector("#text").value`))
}

// setSource replaces the HTML as pasting into the source view would.
func (c composer) setSource(markup string) {
	c.t.Helper()
	c.click("#show-source")
	c.script(`document.querySelector("#text").select(); document.execCommand("insertText", false, ` + jsString(markup) + `)`)
}

func (c composer) awaitIn(selector, text string) {
	c.t.Helper()
	c.await(selector+" to show "+text, `document.querySelector(`+jsString(selector)+`)?.innerText.includes(`+jsString(text)+`)`)
}

func (c composer) attach(name string, data []byte) {
	c.t.Helper()
	c.chooseFile(name, data)
	c.awaitIn("#composer-media", name)
}

func (c composer) chooseFile(name string, data []byte) {
	c.t.Helper()
	path := filepath.Join(c.t.TempDir(), name)
	require.NoError(c.t, os.WriteFile(path, data, 0o600))
	c.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
}

// savedText is the English text of a version, as the API has it.
func (c composer) savedText(version int) string {
	c.t.Helper()
	return decode[struct {
		Content struct {
			Variants map[string]struct{ Text string }
		}
	}](c.api.get(fmt.Sprintf("%s/versions/%d", broadcastPath(c.id), version))).Content.Variants["en"].Text
}
