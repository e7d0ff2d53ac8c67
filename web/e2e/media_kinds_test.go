package e2e

import (
	"bytes"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sampleMedia(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../models/content/internal/mediafile/testdata/" + name)
	require.NoError(t, err)
	return data
}

// heicStart is how an iPhone's photo begins.
const heicStart = "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic\x00\x00\x00\x0cmeta\x00\x00\x00\x00"

func TestFilesAndAddressesAreTakenForWhatTheyAre(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	c := site.openChannel(server, fast(1))
	upload := func(query string, data []byte) answer {
		return c.api.call(http.MethodPost, "/media?"+query, bytes.NewReader(data))
	}

	t.Run("TracksDecide", func(t *testing.T) {
		for _, tt := range []struct {
			data       []byte
			kind, note string
		}{
			{sampleMedia(t, "iso4.mp4"), "video", "^$"},
			{sampleMedia(t, "film.m4v"), "video", "^$"},
			{sampleMedia(t, "sound.m4a"), "document", "only audio"},
			{sampleMedia(t, "film.mov"), "document", "QuickTime.*MP4"},
			{sampleMedia(t, "film.webm"), "document", "WebM.*MP4"},
			{sampleMedia(t, "h263.3gp"), "document", "no video track.*MP4"},
			{[]byte(heicStart), "document", "HEIC.*JPEG"},
			{[]byte("%PDF-1.7"), "document", "^$"},
		} {
			file := decode[struct{ Kind, Note string }](upload("", tt.data))
			assert.Equal(t, tt.kind, file.Kind, tt.note)
			assert.Regexp(t, tt.note, file.Note)
		}
		assert.Regexp(t, "only MP4 as a video.*only audio", string(upload("kind=video", sampleMedia(t, "sound.m4a")).body))
		assert.Regexp(t, "as a photo.*HEIC.*export it as JPEG", string(upload("kind=photo", []byte(heicStart)).body))
	})

	t.Run("CutOffFileIsDamaged", func(t *testing.T) {
		for _, data := range [][]byte{madeUpPhoto(t, 1), sampleMedia(t, "picture.jpg"), sampleMedia(t, "picture.webp"), sampleMedia(t, "moving.gif"), sampleMedia(t, "film.m4v")} {
			cut := data[:len(data)*9/10]
			refused := upload("", cut)
			assert.Equal(t, http.StatusUnprocessableEntity, refused.status)
			assert.Contains(t, string(refused.body), "damaged")
			assert.Equal(t, http.StatusCreated, upload("kind=document", cut).status, "a document is any bytes")
		}
	})

	withButton := func(address string) draft {
		d := c.draft("")
		d.Content["variants"] = object{"en": object{"text": "Hello", "buttons": [][]object{{{"text": "Go", "url": address}}}}}
		return d
	}
	t.Run("AddressThatMisleadsIsRefused", func(t *testing.T) {
		const advice = "Telegram can link only to web pages"
		for address, want := range map[string]string{
			"help@example.com": advice, "mailto:help@example.com": advice, "ftp://example.com/a": advice, "https://help@example.com": advice,
			"https://x..com": "host name", "https://.example.com": "host name", "https://example.com,": "host name", "tg://a.b": "tg://",
			"https://example.com/a\u00a0b": "holds a space",
		} {
			for _, d := range []draft{c.draft(`<a href="` + address + `">Go</a>`), withButton(address)} {
				refused := c.api.post("/broadcasts", d)
				assert.Equal(t, http.StatusUnprocessableEntity, refused.status, address)
				assert.Contains(t, string(refused.body), want, address)
			}
		}
		assert.Contains(t, string(c.api.post("/broadcasts", withButton("https://example.com/a b")).body), "holds a space")
		assert.Contains(t, string(c.api.post("/broadcasts", c.draft("<a href=\"https://example.com/\u200b\">Go</a>")).body), "U+200B")
	})

	t.Run("NeitherASlipNorASpaceInALinkStopsALaunch", func(t *testing.T) {
		c := site.openChannel(server, fast(1))
		c.deliverDraft(c.draft(`**Red** {first_name} <a href="https://example.com/?q=red shoes">shoes</a>`))
		assert.Len(t, c.bot.Messages(firstChat), 1)
	})

	t.Run("UnseenCharactersLeaveAButtonsAddress", func(t *testing.T) {
		c.deliverDraft(withButton("https://example.com/\u2060?city={{attr.city|New York}}\u200b "))
		assert.Equal(t, "https://example.com/?city=New%20York", c.bot.Messages(firstChat)[0].Buttons[0][0].URL)
	})
}
