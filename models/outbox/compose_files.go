package outbox

import (
	"context"
	"io"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/blob"
)

// maxAlbumInOneRequest is the size up to which an album uploads all its files at once. It is
// quick on any line, and as much as common proxies take when they are left alone.
const maxAlbumInOneRequest = 1_000_000

// readFiles returns the files of a version, as a bot knows them.
func (c *composer) readFiles(botID int64, key versionKey, media []content.Media) ([]File, error) {
	stored, err := c.askForFiles(botID, key, media)()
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

// uploadOneByOne turns the preview of a large album into its next step. Telegram takes a file
// only with a message, so each but the last goes alone to the test account, and is deleted there.
// No other kind of delivery does this: its chat must get the album and nothing else.
func (j *Job) uploadOneByOne() {
	call := &j.Call
	if j.progress.Carrier != 0 {
		j.step, call.Kind, call.MessageID = deleteCarrier, KindDelete, j.progress.Carrier
		call.Message, call.Files = content.Message{}, nil
		return
	}
	var size int64
	for _, file := range call.Files {
		size += file.Size
	}
	next := slices.IndexFunc(call.Files, File.isNew)
	if size <= maxAlbumInOneRequest || next < 0 || !slices.ContainsFunc(call.Files[next+1:], File.isNew) {
		return
	}
	note := i18n.T("Sluice is uploading file %d of %d for a preview, and will delete this message.", next+1, len(call.Files))
	call.Message = content.Message{Text: note.String(), Media: call.Message.Media[next : next+1], Silent: true, Protected: call.Message.Protected}
	j.step, call.Files = sendCarrier, call.Files[next:next+1]
}
