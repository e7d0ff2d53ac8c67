package outbox_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
)

// previewMedia queues the preview of a new draft with these files.
func previewMedia(t *testing.T, w *sendtest.World, media ...content.Media) int64 {
	t.Helper()
	id, written := w.Draft(plain).ID, sendtest.Text("caption")
	written.Media = media
	w.Must(w.Broadcasts.Save(t.Context(), sendtest.Operator, id, written, nil))
	w.Must(w.Broadcasts.Preview(t.Context(), sendtest.Operator, id, 0))
	return id
}

func TestOnlyAPreviewUploadsALargeAlbumFileByFile(t *testing.T) {
	w := sendtest.New(t, 1)
	w.Exec(`INSERT INTO blobs (size) VALUES (1), (1), (1)`)
	w.Exec(`INSERT INTO media_files (blob_id, kind, name, content_type, size) SELECT id, 'photo', 'a.png', 'image/png', 9000000 FROM blobs`)
	photo := func(id int64) content.Media { return content.Media{ID: id, Kind: content.MediaPhoto} }
	id := previewMedia(t, w, photo(1), photo(2), photo(3))
	next := func() outbox.Job {
		w.SkipWaits()
		return w.Next()
	}

	for file, deletion := range []outbox.OutcomeKind{outbox.Delivered, outbox.Refused} {
		carrier := next()
		require.Equal(t, []content.Media{photo(int64(file + 1))}, carrier.Call.Message.Media)
		require.True(t, carrier.Call.Message.Silent)
		w.Settle(carrier, outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{50}, RemoteFileIDs: []string{"known"}})
		_, err := w.Confirm(id)
		require.ErrorContains(t, err, "Send a preview first")

		w.Settle(next(), outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: time.Minute})
		removal := next()
		require.Equal(t, outbox.Call{Kind: outbox.KindDelete, ChatID: carrier.Call.ChatID, MessageID: 50}, removal.Call)
		w.Settle(removal, outbox.Outcome{Kind: deletion})
	}
	album := next()
	require.Equal(t, "caption", album.Call.Message.Text)
	require.Equal(t, []string{"known", "known", ""}, []string{album.Call.Files[0].RemoteID, album.Call.Files[1].RemoteID, album.Call.Files[2].RemoteID})
	w.Settle(album, sendtest.Delivered)

	w.Exec(`DELETE FROM media_uploads`)
	w.Must(w.Confirm(id))
	w.Get(id)
	require.Len(t, next().Call.Files, 3, "a subscriber gets the album and nothing else")
}

func TestAFilmFromBeforeDimensionsIsMeasuredOnce(t *testing.T) {
	w := sendtest.New(t)
	data, err := os.Open("../content/internal/mediafile/testdata/iso4.mp4")
	require.NoError(t, err)
	defer data.Close()
	contents := content.NewStore(w.DB)
	film, err := contents.Upload(t.Context(), sendtest.Operator, content.Upload{Data: data})
	require.NoError(t, err)
	require.Positive(t, film.Duration)
	w.Exec(`UPDATE media_files SET width = 0, height = 0, duration = 0, unmeasured = true`)

	previewMedia(t, w, content.Media{ID: film.ID, Kind: film.Kind})
	measured, err := w.Next().Call.Files[0].Measure()
	require.NoError(t, err)
	require.Equal(t, film.Dimensions, measured)
	stored, err := contents.File(t.Context(), sendtest.Operator, film.ID)
	require.NoError(t, err)
	require.Equal(t, film, stored)
}

// sendCover previews a video with a cover, and settles the cover's carrier as message 50.
func sendCover(t *testing.T, remoteIDs ...string) *sendtest.World {
	t.Helper()
	w := sendtest.New(t)
	cover := w.Photo("").Media[0]
	w.Exec(`INSERT INTO media_files (blob_id, kind, name, content_type, size) VALUES (1, 'video', 'a.mp4', 'video/mp4', 1)`)
	previewMedia(t, w, content.Media{ID: 2, Kind: content.MediaVideo, Cover: cover.ID})

	carrier := w.Next()
	require.Equal(t, []content.Media{cover}, carrier.Call.Message.Media)
	w.Settle(carrier, outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{50}, RemoteFileIDs: remoteIDs})
	return w
}

// deleteCover settles the deletion of sendCover's carrier, and returns the call that follows it.
func deleteCover(t *testing.T, w *sendtest.World) outbox.Call {
	t.Helper()
	w.SkipWaits()
	removal := w.Next()
	require.EqualValues(t, 50, removal.Call.MessageID)
	w.Settle(removal, outbox.Outcome{Kind: outbox.Delivered})
	w.SkipWaits()
	return w.Next().Call
}

func TestAPreviewLearnsACoversIDBeforeItSendsTheVideo(t *testing.T) {
	w := sendCover(t, "known")
	require.Equal(t, "known", deleteCover(t, w).Files[0].Cover.RemoteID)
}

func TestAPreviewGoesOnAfterACrashWhileItDeletesACarrier(t *testing.T) {
	w := sendCover(t, "known")
	w.SkipWaits()
	w.Next()
	w.Reap()
	require.Equal(t, "caption", deleteCover(t, w).Message.Text)
}

func TestACarrierThatBringsNoFileIDIsDeletedAndThePreviewGoesWhole(t *testing.T) {
	preview := deleteCover(t, sendCover(t))
	require.Equal(t, "caption", preview.Message.Text)
	require.Empty(t, preview.Files[0].Cover.RemoteID)
}
