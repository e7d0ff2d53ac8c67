package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// prepareWithPhotos is prepare for the notice as the caption of made-up photos.
func (c channel) prepareWithPhotos(photos []object) int64 {
	c.api.t.Helper()
	plan := c.draft(notice)
	plan.Content["media"] = photos
	id := c.api.createDraft(plan).ID
	c.api.preview(id)
	return id
}

func (c apiClient) uploadPhotos(n int) (photos []object) {
	c.t.Helper()
	for i := range n {
		var file bytes.Buffer
		require.NoError(c.t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 100+i, 100))))
		stored := decode[struct{ ID int64 }](c.call(http.MethodPost, fmt.Sprintf("/media?name=%d.png&kind=photo", i), &file))
		photos = append(photos, object{"id": stored.ID, "kind": "photo"})
	}
	return photos
}

// The simulator refuses another bot's file_id, as Telegram does.
func TestEachBotUploadsAPhotoOnceEvenAcrossARestart(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(50))
	photo := r.api.uploadPhotos(1)
	for _, c := range []channel{r.channel, r.site.openChannel(r.server, fast(50))} {
		id := c.prepareWithPhotos(photo)
		r.server.restart()
		c.runToEnd(id)
		c.requireOneCopyEach(id, notice)
		require.Equal(t, 1, c.bot.Totals().Uploads)
	}
}

func TestAlbumArrivesAsOneAndIsNotRepeatedIfPartMayHaveArrived(t *testing.T) {
	t.Parallel()
	const unlucky = firstChat + 1
	r := newRig(t, fast(3))
	id := r.prepareWithPhotos(r.api.uploadPhotos(3))
	r.bot.Script(simulator.Rule{ChatID: unlucky, Times: 1, Fault: simulator.BadGateway().AfterDelivering()})
	r.runToEnd(id)

	r.requireFates(id, alike(fate{"unknown", "partial_album"}, unlucky))
	for _, chat := range r.chats {
		album := r.bot.Messages(chat)
		require.Len(t, album, 3)
		for i, caption := range []string{notice, "", ""} {
			require.Equal(t, caption, album[i].Text)
			require.Equal(t, album[0].ID, album[i].AlbumID)
		}
	}
}
