package inbox

import (
	"bufio"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/gabriel-vasile/mimetype"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

const (
	// MaxOpenFiles is how many files one process passes on at a time. Another waits for waitForRoom.
	MaxOpenFiles = 32
	waitForRoom  = 20 * time.Second

	sniffedBytes                      = 3072
	maxStemLength, maxExtensionLength = 100, 16
)

// shownTypes are those in which nothing can run. SVG, PDF and HTML are not among them.
var shownTypes = []string{
	"image/jpeg", "image/png", "image/gif", "image/webp",
	"audio/ogg", "audio/mpeg", "audio/mp4", "audio/x-m4a", "audio/aac", "audio/wav", "audio/flac",
	"video/mp4", "video/webm", "video/quicktime",
}

var (
	errTooManyOpen  = models.Refuse(models.CodeThrottled, "Too many files are being opened at once. Try again in a moment.")
	errDisconnected = models.Conflict("This bot is disconnected, and Telegram gives its files only to the bot. An admin can connect it again with its token.")
)

// TooLarge reports whether the file is known to be too large to open.
func (f File) TooLarge() bool { return f.Size > bot.MaxDownload }

// Files opens what people attach to their messages. Sluice stores none of it.
type Files struct {
	store *Store
	bots  *bot.Store
	open  chan struct{}
}

// NewFiles returns the Files of one process.
func NewFiles(db *models.DB, bots *bot.Store) *Files {
	return &Files{store: NewStore(db), bots: bots, open: make(chan struct{}, MaxOpenFiles)}
}

// OpenFile is a message's file as it arrives from Telegram. It must be closed.
type OpenFile struct {
	io.Reader
	// Name is safe to save the file under.
	Name string
	// ShownAs is the type of a picture, a sound or a film, by its bytes: the sender's word counts for nothing.
	// It is empty for anything else, which a browser must only save.
	ShownAs string
	// Size is negative if it is not known.
	Size  int64
	Close func()
}

// Open begins to fetch the file of a message.
func (f *Files) Open(ctx context.Context, actor account.Actor, botID, chatID, messageID int64) (_ OpenFile, err error) {
	remote, err := f.store.FileOf(ctx, actor, botID, chatID, messageID)
	if err != nil {
		return OpenFile{}, err
	}
	if remote.TooLarge() {
		return OpenFile{}, bot.ErrFileTooLarge
	}
	select {
	case f.open <- struct{}{}:
	case <-time.After(waitForRoom):
		return OpenFile{}, errTooManyOpen
	case <-ctx.Done():
		return OpenFile{}, errTooManyOpen
	}
	var download bot.Download
	file := OpenFile{Close: sync.OnceFunc(func() {
		if download.ReadCloser != nil {
			_ = download.Close() // Nothing was written to it.
		}
		<-f.open
	})}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	if download, err = f.bots.Download(ctx, botID, remote.ID); errors.Is(err, bot.ErrDisconnected) {
		return OpenFile{}, errDisconnected
	} else if err != nil {
		return OpenFile{}, err
	}
	buffered := bufio.NewReaderSize(download, sniffedBytes)
	head, err := buffered.Peek(sniffedBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return OpenFile{}, models.Refuse(models.CodeUnavailable, "The file could not be fetched from Telegram. %s", err.Error())
	}
	extension := ""
	if detected := mimetype.Detect(head); slices.ContainsFunc(shownTypes, detected.Is) {
		file.ShownAs, extension = detected.String(), detected.Extension()
	}
	file.Reader, file.Size, file.Name = buffered, download.Size, remote.safeName(extension)
	return file, nil
}

// safeName has no folder, and no invisible character, by which "photo[RLO]gpj.exe" reads as a picture.
// A name without an extension gets the one given.
func (f RemoteFile) safeName(extension string) string {
	name := strings.Trim(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || strings.ContainsRune(`/\:*?"<>|%;`, r) {
			return '_'
		}
		return r
	}, f.Name), ". ")
	if name == "" {
		name = string(f.Kind)
	}
	if own := path.Ext(name); own != "" && len(own) <= maxExtensionLength {
		name, extension = strings.TrimSuffix(name, own), own
	}
	return models.Storable(name, maxStemLength) + extension
}
