package simulator

import (
	"fmt"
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
	// FileName is known for an upload only.
	FileName string `json:"file_name,omitempty"`
	Size     int64  `json:"size"`
	// SHA256 is the hash of the file, in hexadecimal.
	SHA256 string `json:"sha256"`
}

// inputMedia is an item of sendMediaGroup, or the new media of an edit.
type inputMedia struct {
	Type      MediaType `json:"type"`
	Media     string    `json:"media"`
	Caption   string    `json:"caption"`
	ParseMode string    `json:"parse_mode"`
}

// A file_id holds all that is known of its file, so it outlives the simulator.
const fileIDFormat = "sim-%d-%s-%d-%s"

var fileIDPattern = regexp.MustCompile(`^sim-([0-9]+)-([a-z]+)-([0-9]+)-([0-9a-f]{64})$`)

func (b *Bot) readItem(r *request, item inputMedia) (content, *apiError) {
	caption, refusal := readCaption(item.Caption, item.ParseMode)
	if refusal != nil {
		return content{}, refusal
	}
	media, refusal := b.readMedia(r, item.Type, item.Media)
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
	case file.size > maxFileBytes[kind]:
		return Media{}, entityTooLarge()
	}
	return Media{
		Type: kind, FileID: fmt.Sprintf(fileIDFormat, b.user.Id, kind, file.size, file.sha256),
		Uploaded: true, FileName: file.name, Size: file.size, SHA256: file.sha256,
	}, nil
}

func (b *Bot) readFileID(kind MediaType, id string) (Media, *apiError) {
	match := fileIDPattern.FindStringSubmatch(id)
	switch {
	case match == nil && hasScheme(id, "http", "https"):
		return Media{}, badRequest("failed to get HTTP URL content")
	case match == nil || match[1] != strconv.FormatInt(b.user.Id, 10):
		return Media{}, badRequest("wrong file identifier/HTTP URL specified")
	case MediaType(match[2]) != kind:
		return Media{}, badRequest(fmt.Sprintf("can't use file of type %s as %s", match[2], kind))
	}
	size, _ := strconv.ParseInt(match[3], 10, 64) // The pattern has checked the digits.
	return Media{Type: kind, FileID: id, Size: size, SHA256: match[4]}, nil
}
