package simulator

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// MediaType is a kind of attachment, by its Bot API name.
type MediaType string

// The media types that the simulator accepts.
const (
	Photo     MediaType = "photo"
	Video     MediaType = "video"
	Animation MediaType = "animation"
	Document  MediaType = "document"
)

var maxFileBytes = map[MediaType]int64{Photo: 10 << 20, Video: 50 << 20, Animation: 50 << 20, Document: 50 << 20}

// Media is the attachment of a message.
type Media struct {
	Type   MediaType `json:"type"`
	FileID string    `json:"file_id"`
	// Uploaded tells that the call carried the file, not its file_id.
	Uploaded bool `json:"uploaded"`
	// FileName is known for an upload only, and is as Telegram leaves it.
	FileName string `json:"file_name,omitempty"`
	Size     int64  `json:"size"`
	// SHA256 is the hash of the file, in hexadecimal.
	SHA256 string `json:"sha256"`
	// Dimensions are those that came with the upload. The simulator works none out.
	Dimensions
	// CoverID and CoverSHA256 are the file_id and the hash of a video's cover.
	CoverID     string `json:"cover_id,omitempty"`
	CoverSHA256 string `json:"cover_sha256,omitempty"`
}

// Dimensions are a film's size in pixels and its length in seconds.
type Dimensions struct {
	Width    int64 `json:"width,omitempty"`
	Height   int64 `json:"height,omitempty"`
	Duration int64 `json:"duration,omitempty"`
}

// inputMedia is an item of sendMediaGroup, or the new media of an edit.
type inputMedia struct {
	Type      MediaType `json:"type"`
	Media     string    `json:"media"`
	Caption   string    `json:"caption"`
	ParseMode string    `json:"parse_mode"`
	Cover     string    `json:"cover"`
	Dimensions
}

// A file_id holds all that is known of its file, so it outlives the simulator.
const (
	fileIDFormat     = "sim-%d-%s-%d-%s"
	dimensionsFormat = "-%dx%d-%d"
)

var fileIDPattern = regexp.MustCompile(`^sim-([0-9]+)-([a-z]+)-([0-9]+)-([0-9a-f]{64})(-[0-9]+x[0-9]+-[0-9]+)?$`)

func (b *Bot) readItem(r *request, item inputMedia) (content, *apiError) {
	caption, refusal := readCaption(item.Caption, item.ParseMode)
	if refusal != nil {
		return content{}, refusal
	}
	media, refusal := b.readMedia(r, item.Type, item.Media)
	if refusal != nil {
		return content{}, refusal
	}
	if film := item.Type == Video || item.Type == Animation; film && media.Uploaded && item.Dimensions != (Dimensions{}) {
		media.Dimensions = item.Dimensions
		media.FileID += fmt.Sprintf(dimensionsFormat, item.Width, item.Height, item.Duration)
	}
	if item.Type == Video && item.Cover != "" {
		var cover Media
		cover, refusal = b.readMedia(r, Photo, item.Cover)
		media.CoverID, media.CoverSHA256 = cover.FileID, cover.SHA256
	}
	return content{body: caption, form: form{media: media}}, refusal
}

func (b *Bot) readMedia(r *request, kind MediaType, reference string) (Media, *apiError) {
	if maxFileBytes[kind] == 0 {
		return Media{}, badRequest(fmt.Sprintf("can't parse InputMedia: type %q is unsupported", kind))
	}
	part, attached := strings.CutPrefix(reference, "attach://")
	switch {
	case reference == "":
		part = string(kind)
	case !attached:
		return b.readFileID(kind, reference)
	}
	file, found := r.uploads[part]
	switch {
	case !found:
		return Media{}, badRequest(fmt.Sprintf("there is no %s in the request", kind))
	case file.size == 0:
		return Media{}, badRequest("file must be non-empty")
	case file.size > maxFileBytes[Document]:
		return Media{}, entityTooLarge()
	case file.size > maxFileBytes[kind]:
		return Media{}, badRequest(fmt.Sprintf("file of size %d bytes is too big for a photo; the maximum size is %d bytes", file.size, maxFileBytes[kind]))
	}
	name := cleanFileName(file.name)
	if extension := strings.ToLower(path.Ext(name)); kind == Animation && extension != ".gif" && extension != ".mp4" {
		kind = Document // Telegram goes by the name.
	}
	return Media{
		Type: kind, FileID: fmt.Sprintf(fileIDFormat, b.user.Id, kind, file.size, file.sha256),
		Uploaded: true, FileName: name, Size: file.size, SHA256: file.sha256,
	}, nil
}

var lostFromNames = regexp.MustCompile(`[&'"?*:<>|]`)

func cleanFileName(name string) string {
	const maxStemLength = 64
	name = lostFromNames.ReplaceAllString(name, "")
	extension := path.Ext(name)
	stem := []rune(strings.TrimSuffix(name, extension))
	return string(stem[:min(len(stem), maxStemLength)]) + extension
}

func (b *Bot) readFileID(kind MediaType, id string) (Media, *apiError) {
	match := fileIDPattern.FindStringSubmatch(id)
	switch {
	case match == nil && hasScheme(id, "http", "https"):
		return Media{}, badRequest("failed to get HTTP URL content")
	case match == nil || match[1] != strconv.FormatInt(b.user.Id, 10):
		return Media{}, badRequest("wrong file identifier/HTTP URL specified")
	case (MediaType(match[2]) == Photo) != (kind == Photo):
		// The ids of videos, animations and documents are interchangeable.
		return Media{}, badRequest(fmt.Sprintf("can't use file of type %s as %s", match[2], kind))
	}
	size, _ := strconv.ParseInt(match[3], 10, 64) // The pattern has checked the digits.
	media := Media{Type: kind, FileID: id, Size: size, SHA256: match[4]}
	_, _ = fmt.Sscanf(match[5], dimensionsFormat, &media.Width, &media.Height, &media.Duration) // Without them they stay zero.
	return media, nil
}
