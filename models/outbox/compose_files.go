package outbox

import (
	"context"
	"fmt"
	"io"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/internal/blob"
)

// carrierCaption allows for a carrier that stays, as when the answer with its id is lost or its draft is deleted.
const carrierCaption = "This is not the preview: Sluice is only uploading a file for it. If this message stays, you can delete it."

// maxAlbumInOneRequest is the size up to which an album uploads all its files at once. It is
// quick on any line, and as much as common proxies take when they are left alone.
const maxAlbumInOneRequest = 1_000_000

// filesKey names a message's files as one bot knows them.
type filesKey struct {
	botID int64
	media [content.MaxAlbumItems]content.Media
}

func filesKeyOf(botID int64, media []content.Media) filesKey {
	key := filesKey{botID: botID}
	copy(key.media[:], media)
	return key
}

// filesOf returns the files of a message, as a bot knows them.
func (c *composer) filesOf(botID int64, media []content.Media) ([]File, error) {
	if len(media) == 0 {
		return nil, nil
	}
	return remember(c.files, filesKeyOf(botID, media), func() ([]File, error) { return c.readFiles(botID, media) })
}

func (c *composer) readFiles(botID int64, media []content.Media) ([]File, error) {
	stored, err := c.askForFiles(botID, media)()
	if err != nil {
		return nil, err
	}
	var files []File
	covers := stored[len(media):]
	for i, item := range media {
		file := c.source.file(stored[i])
		if item.Cover != 0 {
			file.Cover, covers = new(c.source.file(covers[0])), covers[1:]
		}
		files = append(files, file)
	}
	return files, nil
}

// mayUploadSingle is mayUpload for a direct message, which waits only for one that carries a new file of its own.
func (c *composer) mayUploadSingle(job Job) (bool, error) {
	inFlight, err := remember(c.inFlight, job.BotID, func() (ids []int64, err error) {
		// IS TRUE leaves the planner only the index of the rows that are sending.
		err = c.tx.Raw(`
			SELECT m.media_id FROM deliveries d CROSS JOIN LATERAL (SELECT media_id FROM delivery_media WHERE delivery_id = d.id OFFSET 0) m
			WHERE d.status = 'sending' AND (d.bot_id = ? AND d.kind = 'direct') IS TRUE`, job.BotID).Scan(&ids).Error
		return ids, err
	})
	if err != nil {
		return false, fmt.Errorf("look for uploads of bot %d: %w", job.BotID, err)
	}
	var uploads []int64
	for i, file := range job.Call.Files {
		if file.isNew() {
			uploads = append(uploads, job.Call.Message.Media[i].ID)
		}
	}
	if slices.ContainsFunc(uploads, func(id int64) bool { return slices.Contains(inFlight, id) }) {
		return false, nil
	}
	c.inFlight[job.BotID] = append(inFlight, uploads...)
	return true, nil
}

// fileSource reads stored files for the workers.
type fileSource struct {
	// ctx is not the claim's: an upload goes on long after that has returned.
	ctx context.Context
	db  *models.DB
}

func (s fileSource) file(stored content.File) File {
	file := File{RemoteID: stored.RemoteID, Name: stored.SentName(), Size: stored.Size, Dimensions: stored.Dimensions}
	file.Open = func() io.Reader {
		data, err := blob.Open(s.ctx, s.db, stored.BlobID)
		if err != nil {
			return failingReader{err}
		}
		return data
	}
	if stored.Unmeasured {
		file.Measure = func() (content.Dimensions, error) { return content.Measure(s.ctx, s.db, stored) }
	}
	return file
}

// failingReader stands for a file that could not be opened.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// uploadOneByOne turns a preview into its next step, if it has files to upload first. Telegram takes a
// file only with a message, so each goes alone to the test account, and is deleted there.
// No other kind of delivery does this: its chat must get the message and nothing else.
func (j *Job) uploadOneByOne() {
	call := &j.Call
	if j.progress.Carrier != 0 {
		j.step, call.Kind, call.MessageID = deleteCarrier, KindDelete, j.progress.Carrier
		call.Message, call.Files = content.Message{}, nil
		return
	}
	media, file, found := call.nextToUploadAlone()
	if !found || j.progress.NoMoreCarriers {
		return
	}
	call.Message = content.Message{Text: carrierCaption, Media: []content.Media{media}, Silent: true, Protected: call.Message.Protected}
	j.step, call.Files = sendCarrier, []File{file}
}

// nextToUploadAlone finds a new cover, or a new file of a large album. The last of those goes with the album.
func (c Call) nextToUploadAlone() (media content.Media, file File, found bool) {
	var size int64
	for i, file := range c.Files {
		// The answer to a video need not name its cover, as when Telegram makes an animation of a silent one.
		if file.Cover != nil && file.Cover.isNew() {
			return content.Media{ID: c.Message.Media[i].Cover, Kind: content.MediaPhoto}, *file.Cover, true
		}
		size += file.Size
	}
	next := slices.IndexFunc(c.Files, File.isNew)
	if size <= maxAlbumInOneRequest || next < 0 || !slices.ContainsFunc(c.Files[next+1:], File.isNew) {
		return content.Media{}, File{}, false
	}
	return c.Message.Media[next], c.Files[next], true
}
