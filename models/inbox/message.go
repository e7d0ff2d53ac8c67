package inbox

import (
	"context"
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// Direction says who wrote a message: the person, or the team.
type Direction string

// The directions.
const (
	In  Direction = "in"
	Out Direction = "out"
)

// Kind is what a message is.
type Kind string

// The kinds.
const (
	KindText      Kind = "text"
	KindPhoto     Kind = "photo"
	KindDocument  Kind = "document"
	KindVoice     Kind = "voice"
	KindAudio     Kind = "audio"
	KindVideo     Kind = "video"
	KindVideoNote Kind = "video_note"
	KindAnimation Kind = "animation"
	KindSticker   Kind = "sticker"
	KindLocation  Kind = "location"
	KindContact   Kind = "contact"
	// KindOther is whatever Sluice cannot show, such as a poll.
	KindOther Kind = "other"
)

var kindLabels = map[Kind]i18n.Text{
	KindText:      i18n.T("Text"),
	KindPhoto:     i18n.T("Photo"),
	KindDocument:  i18n.T("File"),
	KindVoice:     i18n.T("Voice message"),
	KindAudio:     i18n.T("Audio"),
	KindVideo:     i18n.T("Video"),
	KindVideoNote: i18n.T("Video message"),
	KindAnimation: i18n.T("Animation"),
	KindSticker:   i18n.T("Sticker"),
	KindLocation:  i18n.T("Location"),
	KindContact:   i18n.T("Contact"),
	KindOther:     i18n.T("A kind of message that Sluice cannot show"),
}

// Label names the kind.
func (k Kind) Label() i18n.Text { return kindLabels[k] }

// Message is one message of a conversation.
type Message struct {
	ID        int64     `json:"id"`
	Direction Direction `json:"direction"`
	Kind      Kind      `json:"kind"`
	// Text is plain. It is also a file's caption, a sticker's emoji, or the details of a location or a contact.
	Text     string     `json:"text"`
	At       time.Time  `json:"at"`
	EditedAt *time.Time `json:"edited_at"`
	// Forwarded says that the words are somebody else's.
	Forwarded bool `json:"forwarded"`
	// Album is the same for the messages that were sent as one album.
	Album string `json:"album,omitempty"`
	// BroadcastID is the broadcast that an incoming message followed.
	BroadcastID   *int64 `json:"broadcast_id"`
	BroadcastName string `json:"broadcast_name,omitempty"`
	File          *File  `json:"file,omitempty" gorm:"serializer:json"`
	// Author and Fate are those of an answer.
	Author string `json:"author,omitempty"`
	Fate   *Fate  `json:"fate,omitempty" gorm:"serializer:json"`
}

// File is what the sender's app said of a file. Any part can be missing, or untrue.
type File struct {
	Name string `json:"name"`
	MIME string `json:"mime"`
	Size int64  `json:"size"`
}

// Fate is where an answer's delivery stands.
type Fate struct {
	DeliveryID int64         `json:"delivery_id"`
	Status     outbox.Status `json:"status"`
	Reason     outbox.Reason `json:"reason"`
	Detail     string        `json:"detail"`
}

// Waiting reports whether the answer is still to be sent, or on its way.
func (f Fate) Waiting() bool {
	return f.Status == outbox.Pending || f.Status == outbox.Retry || f.Status == outbox.Sending
}

// Messages returns a page of a conversation, newest first. It marks nothing as read.
func (s *Store) Messages(ctx context.Context, actor account.Actor, botID, chatID int64, request models.PageRequest) (models.Page[Message], error) {
	if err := s.look(ctx, actor, botID, chatID); err != nil {
		return models.Page[Message]{}, err
	}
	return models.ReadPage(request, math.MaxInt64, func(m Message) int64 { return m.ID }, func(after int64, limit int) ([]Message, error) {
		return readMessages(s.db.With(ctx), botID, chatID, gorm.Expr(`id + 0 < ?`, after), limit)
	})
}

func readMessages(tx *gorm.DB, botID, chatID int64, wanted clause.Expr, limit int) (messages []Message, err error) {
	err = tx.Raw(`
		SELECT id, direction, kind, text, at, edited_at, forwarded, album, followed.broadcast_id, file, author,
		       (SELECT name FROM broadcasts WHERE id = followed.broadcast_id) AS broadcast_name,
		       (SELECT jsonb_build_object('delivery_id', id, 'status', status, 'reason', reason, 'detail', detail)
		        FROM deliveries WHERE id = m.delivery_id) AS fate
		FROM (SELECT *, extract(epoch FROM at)::bigint AS date FROM inbox_messages WHERE bot_id = ? AND chat_id = ? AND ? ORDER BY id + 0 DESC LIMIT ?) m,
		     LATERAL (SELECT `+stillFollowedSQL+` AS broadcast_id OFFSET 0) followed
		ORDER BY id DESC`, botID, chatID, wanted, limit).Scan(&messages).Error
	if err != nil {
		return nil, fmt.Errorf("read a conversation's messages: %w", err)
	}
	return messages, nil
}

// RemoteFile is a message's file, which Telegram keeps.
type RemoteFile struct {
	File
	Kind Kind
	// ID is Telegram's file_id. It stays on the server.
	ID string `json:"-"`
}

// FileOf returns the file of a message, or CodeNotFound.
func (s *Store) FileOf(ctx context.Context, actor account.Actor, botID, chatID, messageID int64) (RemoteFile, error) {
	if err := s.look(ctx, actor, botID, chatID); err != nil {
		return RemoteFile{}, err
	}
	type stored struct {
		Kind   Kind
		FileID string
		File   File `gorm:"serializer:json"`
	}
	m, found, err := models.ReadOne[stored](s.db.With(ctx).Table("inbox_messages").Select("kind", "file_id", "file").
		Where("id = ? AND bot_id = ? AND chat_id = ? AND file_id IS NOT NULL", messageID, botID, chatID))
	if err != nil {
		return RemoteFile{}, fmt.Errorf("read the file of message %d: %w", messageID, err)
	}
	if !found {
		return RemoteFile{}, models.NotFound("This conversation has no such file.")
	}
	return RemoteFile{File: m.File, Kind: m.Kind, ID: m.FileID}, nil
}

// Person returns the subscriber with whom a conversation is. Seeing them is part of the one look at it.
func (s *Store) Person(ctx context.Context, actor account.Actor, botID, chatID int64) (subscriber.Subscriber, error) {
	if err := s.look(ctx, actor, botID, chatID); err != nil {
		return subscriber.Subscriber{}, err
	}
	return subscriber.Find(s.db.With(ctx), botID, chatID)
}
