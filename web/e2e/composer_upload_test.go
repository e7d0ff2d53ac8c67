package e2e

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// holdNextUpload keeps the next file in the browser, until release.
func (c composer) holdNextUpload(start func()) (release func()) {
	c.t.Helper()
	c.script(`{
		window.release = null;
		const {send} = XMLHttpRequest.prototype;
		XMLHttpRequest.prototype.send = function (body) {
			if (!body?.get?.("file")) return send.call(this, body);
			XMLHttpRequest.prototype.send = send;
			window.release = () => send.call(this, body);
		};
	}`)
	start()
	c.await("the upload to be held", `window.release`)
	return func() { c.script(`release()`) }
}

// holdFile puts a file in the page's variable board, for a paste or a drop.
func (c composer) holdFile(name, contentType string, data []byte) {
	c.t.Helper()
	c.script(fmt.Sprintf(`window.board = new DataTransfer(); board.items.add(new File([Uint8Array.from(atob(%q), (byte) => byte.charCodeAt())], %q, {type: %q}))`,
		base64.StdEncoding.EncodeToString(data), name, contentType))
}

func (c composer) pastePhoto(name string) {
	c.t.Helper()
	c.holdFile(name, "image/png", madeUpPhoto(c.t, name[0]))
	c.clipboardEvent("paste")
}

// awaitFiles waits for the attachments, as in "a.png photo, b.pdf document".
func (c composer) awaitFiles(want string) {
	c.t.Helper()
	c.await("the files "+want, `[...document.querySelectorAll(".composer-file")].map((row) =>
		row.querySelector("strong").innerText + " " + row.querySelector("input").value.split(":")[0]).join(", ") === `+jsString(want))
}

func (c composer) sendAs(kind string) {
	c.t.Helper()
	c.script(`{ const kind = document.querySelector("#kind"); kind.value = ` + jsString(kind) + `; kind.dispatchEvent(new Event("change", {bubbles: true})) }`)
}

func TestEveryWayOfAddingAFileWorks(t *testing.T) {
	t.Parallel()
	c := openComposer(t, 0, "Draft")
	// Each part starts from a draft of its own, in the one browser.
	part := func(name string, run func(*testing.T)) {
		t.Run(name, func(t *testing.T) {
			c.t = t
			c.id = c.api.createDraft(c.draft("Draft")).ID
			c.reopen()
			c.selectAll()
			run(t)
		})
		c.t = t
	}

	part("TypingGoesOn", func(t *testing.T) {
		release := c.holdNextUpload(func() { c.pastePhoto("a.png") })
		c.keys("Typed ")
		release()
		c.awaitFiles("a.png photo")
		c.keys("all along")
		require.Equal(t, "Typed all along", c.source())

		// The chooser leaves the focus on its field, and people go on from there to the text.
		c.script(`document.querySelector("#file").focus()`)
		release = c.holdNextUpload(func() { c.chooseFile("b.png", madeUpPhoto(t, 2)) })
		c.selectAll()
		c.keys("And ")
		release()
		c.awaitFiles("a.png photo, b.png photo")
		c.keys("once more")
		require.Equal(t, "And once more", c.source())
	})

	part("SecondPictureAndASaveWaitTheirTurn", func(t *testing.T) {
		release := c.holdNextUpload(func() { c.pastePhoto("a.png") })
		c.pastePhoto("b.png")
		c.control("s")
		bar := c.text(".composer-bar")
		c.screenshot("composer-uploading")
		release()
		c.awaitFiles("a.png photo, b.png photo")
		require.Contains(t, bar, "Saving follows")
		c.awaitText("Version 2 is saved")
		c.reopen()
		c.awaitFiles("a.png photo, b.png photo")
		c.click("[aria-label='Move b.png up']")
		c.awaitFiles("b.png photo, a.png photo")
		c.awaitText("Unsaved changes")
		c.click("[aria-label='Remove b.png']")
		c.awaitFiles("a.png photo")
	})

	part("EleventhFileIsNamedAndADoubleClickRemovesOne", func(t *testing.T) {
		c.script(`window.board = new DataTransfer(); for (const name of "abcdefghijk") board.items.add(new File([name], name))`)
		c.clipboardEvent("paste")
		c.awaitIn("#composer-media", "k: An album holds at most 10 files.")
		c.await("the first ten, in order", `[...document.querySelectorAll(".composer-file strong")].map((name) => name.innerText).join("") === "abcdefghij"`)

		c.script(`for (const detail of [1, 2]) document.querySelector(".composer-file [title=Remove]").dispatchEvent(new MouseEvent("click", {bubbles: true, detail}))`)
		require.Equal(t, 9, read(c.browser, chromedp.Evaluate[int](`document.querySelectorAll(".composer-file").length`)), "a double click removes one file")
	})

	part("CoverOfAVideo", func(t *testing.T) {
		c.chooseFile("film.mp4", sampleMedia(t, "iso4.mp4"))
		c.awaitFiles("film.mp4 video")
		c.holdFile("cover.png", "image/png", madeUpPhoto(t, 1))
		c.script(`{ const cover = document.querySelector("[data-cover]"); cover.files = board.files; cover.dispatchEvent(new Event("change", {bubbles: true})) }`)
		c.await("the cover in the preview", `document.querySelector("#composer-preview video[poster]")`)
		c.control("s")
		c.awaitText("Version 2 is saved")
		c.reopen()
		c.screenshot("composer-cover")
		c.click("[data-uncover]")
		c.awaitText("Add a cover")
		c.awaitText("Unsaved changes")
	})

	part("DroppedPDF", func(*testing.T) {
		c.holdFile("terms.pdf", "application/pdf", []byte("%PDF-1.7"))
		c.dropOn("#editor p")
		c.awaitFiles("terms.pdf document")
		c.dropOn("#composer-preview")
		c.awaitFiles("terms.pdf document, terms.pdf document")
	})

	part("DocumentAfterAPhoto", func(t *testing.T) {
		c.attach("a.png", madeUpPhoto(t, 1))
		c.sendAs("document")
		c.awaitFiles("a.png document")
		c.control("s")
		c.awaitText("Version 2 is saved")
		c.reopen()
		require.Equal(t, "document", read(c.browser, chromedp.Evaluate[string](`document.querySelector("#kind").value`)))
		c.sendAs("")
		c.awaitFiles("a.png photo")
		c.sendAs("animation")
		c.awaitIn("#composer-media", "a.png: Telegram takes only GIF or MP4 as an animation")
		c.awaitFiles("a.png photo")
	})

	part("WhatCannotGoSaysSo", func(t *testing.T) {
		c.attach("phone.heic", []byte(heicStart))
		c.awaitIn("#composer-media", "cannot show this HEIC picture as a photo")
		c.attach("phone.mov", sampleMedia(t, "film.mov"))
		c.expectError("422")
		c.chooseFile("cut.png", madeUpPhoto(t, 1)[:100])
		c.awaitIn("#composer-media", "cut.png: The file is damaged")
		c.screenshot("composer-files")
		c.awaitFiles("phone.heic document, phone.mov document")
	})
}
