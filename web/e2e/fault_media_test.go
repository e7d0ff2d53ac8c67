package e2e

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// prepareAlbum is prepare for the notice as the caption of three made-up photos.
func (c channel) prepareAlbum(t *testing.T) int64 {
	t.Helper()
	var photos []object
	for shade := range uint8(3) {
		photos = append(photos, c.api.upload("photo.png", bytes.NewReader(madeUpPhoto(t, shade))))
	}
	id := c.api.createDraft(c.captioned(notice, photos...)).ID
	c.api.preview(id)
	return id
}

func TestAlbumArrivesAsOneAndIsNotRepeatedIfPartMayHaveArrived(t *testing.T) {
	t.Parallel()
	const unlucky = firstChat + 1
	r := newRig(t, fast(3))
	id := r.prepareAlbum(t)
	r.bot.Script(simulator.Rule{ChatID: unlucky, Times: 1, Fault: simulator.BadGateway().AfterDelivering()})
	r.runToEnd(id)

	r.requireOutcomes(id, alike(outcome{"unknown", "server_error"}, unlucky))
	for _, chat := range r.chats {
		album := r.bot.Messages(chat)
		require.Len(t, album, 3)
		for i, caption := range []string{notice, "", ""} {
			require.Equal(t, caption, album[i].Text)
			require.Equal(t, album[0].ID, album[i].AlbumID)
		}
	}
}

func TestARecallOfAlbumsOutlivesAKill(t *testing.T) {
	t.Parallel()
	const interrupted = firstChat + 3
	r := newRig(t, fast(8), "SLUICE_SEND_TIMEOUT=3s")
	id := r.prepareAlbum(t)
	r.server.restart()
	r.runToEnd(id)
	require.Equal(t, 3, r.bot.Totals().Uploads, "the previews' file ids outlive a restart")

	r.bot.Script(simulator.Rule{ChatID: interrupted, Times: 1, Fault: simulator.Hang()})
	calls := r.bot.Totals().Deliveries
	r.api.act(id, "recall")
	waitFor(t, "the deletions to leave", func() bool { return r.bot.Totals().Deliveries >= calls+len(r.chats) })
	r.server.kill()
	r.server.start()

	waitFor(t, "every photo to be deleted", func() bool { return r.bot.Totals().Deleted == 3*len(r.chats) })
	r.requireOneCopyEach(id, notice)
}
