package intake

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models/inbox"
)

// wireWritten is what the inbox keeps of a message. It is read apart from the
// update, and leniently, so that no part of it can make an opt-out unreadable.
type wireWritten struct {
	ID              int64        `json:"message_id"`
	Text            string       `json:"text"`
	Caption         string       `json:"caption"`
	Entities        []wireEntity `json:"entities"`
	CaptionEntities []wireEntity `json:"caption_entities"`
	Album           string       `json:"media_group_id"`
	ForwardOrigin   *struct{}    `json:"forward_origin"`
	ReplyTo         struct {
		ID int64 `json:"message_id"`
	} `json:"reply_to_message"`

	// Photo has one picture in several sizes.
	Photo     []wireFile `json:"photo"`
	Animation wireFile   `json:"animation"`
	Document  wireFile   `json:"document"`
	Voice     wireFile   `json:"voice"`
	Audio     wireFile   `json:"audio"`
	Video     wireFile   `json:"video"`
	VideoNote wireFile   `json:"video_note"`
	Sticker   wireFile   `json:"sticker"`
	Location  *struct {
		Latitude  float64 `json:"latitude"`
		Longitude float64 `json:"longitude"`
	} `json:"location"`
	Venue struct {
		Title   string `json:"title"`
		Address string `json:"address"`
	} `json:"venue"`
	Contact *struct {
		FirstName string `json:"first_name"`
		LastName  string `json:"last_name"`
		Phone     string `json:"phone_number"`
	} `json:"contact"`

	// links are the addresses that hide behind its words.
	links []string
}

type wireFile struct {
	ID    string `json:"file_id"`
	Name  string `json:"file_name"`
	MIME  string `json:"mime_type"`
	Size  int64  `json:"file_size"`
	Width int64  `json:"width"`
	Emoji string `json:"emoji"`
}

// serviceFields mark the messages of a private chat that Telegram writes, and no person.
var serviceFields = []string{
	"write_access_allowed", "connected_website", "pinned_message", "message_auto_delete_timer_changed", "chat_background_set",
	"successful_payment", "refunded_payment", "web_app_data", "users_shared", "chat_shared", "passport_data",
	"proximity_alert_triggered", "forum_topic_created", "forum_topic_edited",
}

// readWritten finds the message, or the edited one, that a person wrote in an update.
func readWritten(payload []byte) (w wireWritten, found bool) {
	var body struct {
		Message json.RawMessage `json:"message"`
		Edited  json.RawMessage `json:"edited_message"`
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(payload, &body)
	message := body.Message
	if message == nil {
		message = body.Edited
	}
	if json.Unmarshal(message, &fields) != nil || fields == nil || slices.ContainsFunc(serviceFields, func(name string) bool { return fields[name] != nil }) {
		return w, false
	}
	// The decoder goes on past a value of the wrong type.
	_ = json.Unmarshal(message, &w)
	for _, name := range []string{"entities", "caption_entities"} {
		var entities []struct {
			URL string `json:"url"`
		}
		_ = json.Unmarshal(fields[name], &entities)
		for _, entity := range entities {
			if !slices.Contains(w.links, entity.URL) {
				w.links = append(w.links, entity.URL)
			}
		}
	}
	return w, true
}

func (w wireWritten) incoming(u update) inbox.Incoming {
	m := inbox.Incoming{
		ChatID: u.ChatID, TelegramID: w.ID, Date: u.Date, ReplyTo: w.ReplyTo.ID,
		Kind: inbox.KindOther, Album: w.Album, Forwarded: w.ForwardOrigin != nil,
		Text: joinGiven("\n", append([]string{cmp.Or(w.Text, w.Caption)}, w.links...)...),
	}
	if u.edited {
		m.Date, m.EditDate = u.writtenAt, cmp.Or(u.Date, time.Now().Unix())
	}
	switch kind, file := w.file(); {
	case file.ID != "":
		m.Kind, m.Text = kind, cmp.Or(m.Text, file.Emoji)
		m.FileID, m.File = file.ID, &inbox.File{Name: file.Name, MIME: file.MIME, Size: file.Size}
	case w.Location != nil:
		m.Kind, m.Text = inbox.KindLocation, joinGiven("\n", w.Venue.Title, w.Venue.Address, fmt.Sprintf("%.6f, %.6f", w.Location.Latitude, w.Location.Longitude))
	case w.Contact != nil:
		m.Kind, m.Text = inbox.KindContact, joinGiven("\n", joinGiven(" ", w.Contact.FirstName, w.Contact.LastName), w.Contact.Phone)
	case w.Text != "":
		m.Kind = inbox.KindText
	}
	return m
}

func (w wireWritten) file() (inbox.Kind, wireFile) {
	var photo wireFile
	for _, size := range w.Photo {
		if size.Width >= photo.Width {
			photo = size
		}
	}
	// An animation comes as a document too.
	for _, candidate := range []struct {
		kind inbox.Kind
		file wireFile
	}{
		{inbox.KindPhoto, photo}, {inbox.KindAnimation, w.Animation}, {inbox.KindDocument, w.Document}, {inbox.KindVoice, w.Voice},
		{inbox.KindAudio, w.Audio}, {inbox.KindVideo, w.Video}, {inbox.KindVideoNote, w.VideoNote}, {inbox.KindSticker, w.Sticker},
	} {
		if candidate.file.ID != "" {
			return candidate.kind, candidate.file
		}
	}
	return "", wireFile{}
}

func joinGiven(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
