package outbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// directRequest is what a direct message was asked to say. A repeat is held against it, and not against
// the filled message. As JSON a plain one equals its message, and is then not stored a second time.
type directRequest struct {
	content.Single
	Topic *string `json:"topic,omitempty"`
}

func (d Direct) request() directRequest { return directRequest{Single: d.Single, Topic: d.Topic} }

// equal takes an empty list for none.
func (r directRequest) equal(other directRequest) bool {
	mine, _ := json.Marshal(r)       //nolint:errchkjson // Texts, numbers and switches always encode.
	theirs, _ := json.Marshal(other) //nolint:errchkjson // The same.
	return bytes.Equal(mine, theirs)
}

// keyHolder is the direct message that has a key.
type keyHolder struct {
	// Place is that of the item with the key, from 1.
	Place      int
	ID, ChatID int64
	Request    directRequest `gorm:"serializer:json"`
	ExpiresAt  *time.Time
	Strict     bool
}

// matchKeys gives each item whose key is taken the id of that message, or a refusal if it is another message.
func (s *Store) matchKeys(tx *gorm.DB, botID int64, items []*directItem) error {
	keys, erasedKeys := make([]string, len(items)), make([]string, len(items))
	for i, item := range items {
		keys[i] = directKeyPrefix + item.Key
		erasedKeys[i] = subscriber.ErasedKey(s.chatKey, keys[i])
	}
	var holders []keyHolder
	err := tx.Raw(`
		SELECT k.place, d.id, d.chat_id, COALESCE(d.request, d.message) AS request, d.expires_at, d.strict
		FROM unnest(?::text[], ?::text[]) WITH ORDINALITY AS k (key, erased_key, place)
		CROSS JOIN LATERAL (VALUES (k.key), (k.erased_key)) AS either (key)
		CROSS JOIN LATERAL (SELECT * FROM deliveries WHERE bot_id = ? AND key = either.key LIMIT 1) d`,
		models.Array(keys), models.Array(erasedKeys), botID).Scan(&holders).Error
	if err != nil {
		return fmt.Errorf("read direct messages of bot %d by key: %w", botID, err)
	}
	for _, holder := range holders {
		switch item := items[holder.Place-1]; {
		case subscriber.Erased(holder.ChatID):
			item.refusal = keyTaken(i18n.T("This key was used for message %d, whose recipient has since been erased.", holder.ID))
		case !holder.isRepeatedBy(item):
			item.refusal = keyTaken(i18n.T("This key was used for message %d, which has another chat, content, topic, expiry or strict.", holder.ID))
		default:
			item.id = holder.ID
		}
	}
	return nil
}

func keyTaken(message i18n.Text) error {
	return &models.Error{Code: models.CodeConflict, Field: "key", Message: message}
}

func (h keyHolder) isRepeatedBy(item *directItem) bool {
	sameExpiry := h.ExpiresAt == nil && item.ExpiresAt == nil
	if h.ExpiresAt != nil && item.ExpiresAt != nil {
		// The database keeps no more than microseconds.
		sameExpiry = h.ExpiresAt.Sub(*item.ExpiresAt).Abs() < time.Microsecond
	}
	return (h.ChatID == item.ChatID || h.ChatID == item.chat.CurrentID) && sameExpiry && h.Strict == item.strict() && h.Request.equal(item.request())
}
