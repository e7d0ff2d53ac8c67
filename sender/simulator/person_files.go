package simulator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strconv"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// Voice is a voice message, which only a person can send here.
const Voice MediaType = "voice"

// maxDownloadBytes is the largest file that getFile gives.
const maxDownloadBytes = 20 << 20

// folders has the types that a person can send, and where Telegram keeps each.
var folders = map[MediaType]string{Photo: "photos", Video: "videos", Animation: "animations", Document: "documents", Voice: "voice"}

// File is what a person attaches. As in Telegram, its name and MIME type are the sender's word.
type File struct {
	Type MediaType `json:"type"`
	Name string    `json:"name"`
	MIME string    `json:"mime_type"`
	Data []byte    `json:"data"`
	// Size, if set, is claimed in place of the length of Data.
	Size     int64 `json:"size"`
	Duration int64 `json:"duration"`
}

func (f File) size() int64 { return cmp.Or(f.Size, int64(len(f.Data))) }

// FileServing is how a Bot API server hands out files.
type FileServing int

const (
	// CloudFiles is Telegram's own way: a relative file_path, to download from /file/.
	CloudFiles FileServing = iota
	// LocalFiles is a server run with --local: file_path is on its disk, holds the token, and cannot be downloaded.
	LocalFiles
	// LocalFilesBehindProxy is such a server with a web server in front, which serves the bot's folder under /file/.
	LocalFilesBehindProxy
)

// ServeFiles changes how files are handed out.
func (b *Bot) ServeFiles(serving FileServing) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.serving = serving
}

// ForgetFiles makes getFile refuse every file that was sent so far.
func (b *Bot) ForgetFiles() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.files)
}

// KeepFile lets a file be downloaded, and returns its file_id, which is the same after a restart.
func (b *Bot) KeepFile(file File) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.keep(file)
}

func (b *Bot) keep(file File) string {
	id := fmt.Sprintf("sim-%d-sent-%x", b.user.Id, sha256.Sum224(encode(file)))
	b.files[id] = file
	return id
}

// Send is Write with a file, and a caption that may be empty. replyTo is as in Reply, or 0.
func (b *Bot) Send(p Person, file File, caption string, replyTo int64) Update {
	b.mu.Lock()
	defer b.mu.Unlock()
	message := b.written(p, replyTo, caption)
	media := Media{Type: file.Type, FileID: b.keep(file), FileName: file.Name, Size: file.size(), SHA256: fmt.Sprintf("%x", sha256.Sum256(file.Data))}
	e := b.ledger.entry(message.MessageId)
	withFile := content{body: e.body, form: *e.form}
	withFile.media = media
	b.ledger.fill(e, withFile)
	b.attach(&message, media)
	return b.push("message", encode(message))
}

// attach gives a message its file, and makes its text the caption.
func (b *Bot) attach(m *gotgbot.Message, media Media) {
	m.Caption, m.CaptionEntities, m.Text, m.Entities = m.Text, m.Entities, "", nil
	file, id, unique := b.files[media.FileID], media.FileID, uniqueID(media.FileID)
	document := &gotgbot.Document{FileId: id, FileUniqueId: unique, FileName: file.Name, MimeType: file.MIME, FileSize: media.Size}
	switch media.Type {
	case Photo:
		thumbnail := File{Type: Photo, Data: madeUpThumbnail()}
		small := b.keep(thumbnail)
		m.Photo = []gotgbot.PhotoSize{
			{FileId: small, FileUniqueId: uniqueID(small), Width: thumbnailWidth, Height: thumbnailHeight, FileSize: thumbnail.size()},
			{FileId: id, FileUniqueId: unique, Width: photoWidth, Height: photoHeight, FileSize: media.Size},
		}
	case Voice:
		m.Voice = &gotgbot.Voice{FileId: id, FileUniqueId: unique, Duration: file.Duration, MimeType: file.MIME, FileSize: media.Size}
	case Video:
		m.Video = &gotgbot.Video{FileId: id, FileUniqueId: unique, Duration: file.Duration, FileName: file.Name, MimeType: file.MIME, FileSize: media.Size}
	case Animation:
		m.Animation = &gotgbot.Animation{FileId: id, FileUniqueId: unique, Duration: file.Duration, FileName: file.Name, MimeType: file.MIME, FileSize: media.Size}
		m.Document = document // Telegram fills both, for old clients.
	case Document:
		m.Document = document
	}
}

func uniqueID(fileID string) string { return fileID[len(fileID)-16:] }

func filePath(id string, file File) string {
	extension := path.Ext(cleanFileName(file.Name))
	return folders[file.Type] + "/" + id + cmp.Or(map[MediaType]string{Photo: ".jpg", Voice: ".oga"}[file.Type], extension)
}

func (b *Bot) getFile(r *request) answer {
	id := r.fields["file_id"]
	file, kept := b.files[id]
	switch {
	case id == "":
		return badRequest("file_id not specified").answer()
	case !kept:
		return badRequest("wrong file_id or the file is temporarily unavailable").answer()
	case file.size() > maxDownloadBytes && b.serving == CloudFiles:
		return badRequest("file is too big").answer()
	}
	where := filePath(id, file)
	if b.serving != CloudFiles {
		where = "/var/lib/telegram-bot-api/" + b.token + "/" + where
	}
	return success(gotgbot.File{FileId: id, FileUniqueId: uniqueID(id), FileSize: file.size(), FilePath: where})
}

// download serves /file/bot<token>/<where>. As Telegram does, it names no type.
func (b *Bot) download(w http.ResponseWriter, where string) {
	name := path.Base(where)
	id := name[:len(name)-len(path.Ext(name))]
	b.mu.Lock()
	file, kept := b.files[id]
	served := kept && b.serving != LocalFiles && where == filePath(id, file)
	b.mu.Unlock()
	if !served {
		(&apiError{Code: http.StatusNotFound, Description: "Not Found"}).answer().write(w)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(file.Data)))
	_, _ = w.Write(file.Data) // A client that left is not the server's problem.
}
