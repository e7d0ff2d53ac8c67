package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/sender/simulator"
)

// upload returns what names the file in a broadcast's content.
func (c apiClient) upload(name string, data io.Reader) object {
	c.t.Helper()
	file := decode[object](c.post("/media?name="+name, data))
	return object{"id": file["id"], "kind": file["kind"]}
}

func (c channel) captioned(text string, media ...object) draft {
	d := c.draft(text)
	d.Content["media"] = media
	return d
}

func (c channel) deliverDraft(d draft) {
	c.api.t.Helper()
	id := c.api.createDraft(d).ID
	c.api.preview(id)
	c.api.launch(id)
	c.api.awaitStatus(id, "completed")
}

func TestEachBotUploadsAFileOnce(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	server := site.serve()
	first, second := site.openChannel(server, fast(50)), site.openChannel(server, fast(50))
	data := madeUpPhoto(t, 7)
	photo := first.api.upload("spring.png", bytes.NewReader(data))

	fileIDs := map[string]bool{}
	for _, c := range []channel{first, second} {
		c.deliverDraft(c.captioned("Spring", photo))
		preview := c.bot.Messages(testChat)[0].Media
		require.True(t, preview.Uploaded)
		require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(data)), preview.SHA256)
		for _, chat := range c.chats {
			require.Len(t, c.bot.Messages(chat), 1)
			require.Equal(t, preview.FileID, c.bot.Messages(chat)[0].Media.FileID)
		}
		require.Equal(t, 1, c.bot.Totals().Uploads)
		require.Equal(t, 51, c.bot.Totals().Deliveries, "no call was refused for the other bot's id")
		fileIDs[preview.FileID] = true
	}
	require.Len(t, fileIDs, 2)
}

func TestAlbumsCaptionsAndOtherKindsOfMedia(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	c := site.openChannel(site.serve(), fast(1))
	var photos []object
	for shade := range uint8(3) {
		photos = append(photos, c.api.upload("photo.png", bytes.NewReader(madeUpPhoto(t, shade))))
	}
	refusal := func(d draft) string { return c.api.post("/broadcasts", d).refused(http.StatusUnprocessableEntity) }

	require.Regexp(t, "1,?500 characters; the limit is 1,?024", refusal(c.captioned(strings.Repeat("x", 1500), photos[0])))
	require.Contains(t, refusal(c.draft(strings.Repeat("x", 4090)+"{{first_name}}")), "A long name or other value can overflow")
	withButton := c.captioned("Three", photos...)
	withButton.Content["variants"] = object{"en": object{"text": "Three", "buttons": [][]object{{{"text": "Go", "url": "https://example.com/"}}}}}
	require.Contains(t, refusal(withButton), "Albums take no buttons")

	c.deliverDraft(c.captioned("<b>Three</b>", photos...))
	album := c.bot.Messages(firstChat)
	require.Len(t, album, 3)
	for i, item := range album {
		require.Equal(t, album[0].ID, item.AlbumID)
		require.Equal(t, []string{"Three", "", ""}[i], item.Text)
		require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(madeUpPhoto(t, uint8(i)))), item.Media.SHA256)
	}

	for kind, data := range map[simulator.MediaType][]byte{
		simulator.Video: sampleMedia(t, "iso4.mp4"), simulator.Animation: sampleMedia(t, "moving.gif"), simulator.Document: []byte("%PDF-1.7"),
	} {
		c.deliverDraft(c.captioned("", c.api.upload("file", bytes.NewReader(data))))
		messages := c.bot.Messages(firstChat)
		require.Equal(t, kind, messages[len(messages)-1].Media.Type)
	}
	require.Equal(t, 6, c.bot.Totals().Uploads)
}

// BenchmarkLargestFile reports how far one file of 50 MB raises the server's peak memory:
// stored, read back, and uploaded to Telegram.
func BenchmarkLargestFile(b *testing.B) {
	site := newSite(b)
	server := site.serve()
	c := site.openChannel(server, fast(1))
	c.deliverDraft(c.draft("Warming up"))
	before := megabytes(b, server.pid(), "VmHWM")
	for b.Loop() {
		file := c.api.upload("large.bin", io.LimitReader(rand.NewChaCha8([32]byte{}), content.MaxFileBytes))
		require.Len(b, c.api.get(fmt.Sprintf("/media/%v/file", file["id"])).body, content.MaxFileBytes)
		c.deliverDraft(c.captioned("Large", file))
	}
	b.ReportMetric(float64(before), "MB-peak-before")
	b.ReportMetric(float64(megabytes(b, server.pid(), "VmHWM")), "MB-peak-after")
}
