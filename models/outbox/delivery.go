// Package outbox holds deliveries, and the claim and settle that move them.
// It knows outcomes, and nothing of Telegram.
package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

// Status is where a delivery stands.
type Status string

// The statuses.
const (
	Pending      Status = "pending"
	Sending      Status = "sending"
	Retry        Status = "retry"
	Sent         Status = "sent"
	Failed       Status = "failed"
	Unknown      Status = "unknown"
	Held         Status = "held"
	Unsubscribed Status = "unsubscribed"
	Expired      Status = "expired"
	Cancelled    Status = "cancelled"
)

// Statuses lists every status, in the order that reports show them.
func Statuses() []Status {
	return []Status{Sent, Sending, Pending, Retry, Failed, Unknown, Held, Unsubscribed, Expired, Cancelled}
}

// waiting reports whether a claim may take a delivery in this status.
func (s Status) waiting() bool { return s == Pending || s == Retry }

// Delivery is one intended call to one chat.
type Delivery struct {
	ID          int64  `json:"id"`
	BotID       int64  `json:"bot_id"`
	BroadcastID int64  `json:"broadcast_id,omitempty"`
	Kind        Kind   `json:"kind"`
	ChatID      int64  `json:"chat_id"`
	Status      Status `json:"status"`
	// Attempts counts calls, leaving out those that met a flood wait.
	Attempts int    `json:"attempts"`
	Reason   Reason `json:"reason"`
	Detail   string `json:"detail"`
	// Version is that of the last call, and zero before the first.
	Version  int    `json:"version"`
	Language string `json:"language"`
	// Values are what the placeholders were filled with.
	Values content.StoredValues `json:"values,omitempty" gorm:"column:placeholder_values;serializer:json"`
	// MessageID is that of the first message, and nil unless Telegram named one.
	MessageID      *int64     `json:"message_id"`
	MayHaveArrived bool       `json:"may_have_arrived"`
	DueAt          time.Time  `json:"due_at"`
	ExpiresAt      *time.Time `json:"expires_at,omitempty"`
	ChangedAt      time.Time  `json:"changed_at"`
	// AlbumItems are set for the deletion of an album, once it has begun.
	AlbumItems []AlbumItem `json:"album_items,omitempty" gorm:"serializer:json"`
	// UnfoundVersion is set if the chat may hold a message that Sluice cannot find.
	UnfoundVersion *int `json:"-"`
	// AmendmentResult and CorrectedVersion, the last version that it was edited to, are filled in only for copies.
	AmendmentResult  AmendmentResult `json:"amendment,omitempty" gorm:"-"`
	CorrectedVersion int             `json:"corrected_version,omitempty" gorm:"-"`
}

// deliveryColumns selects a Delivery from "deliveries d".
const deliveryColumns = `d.id, d.bot_id, d.broadcast_id, d.kind, d.chat_id, d.status, d.reason, d.detail,
	d.earlier_attempts + d.attempts AS attempts, ` + unfoundVersion + ` AS unfound_version,
	d.version, d.language, ` + StoredValuesSQL + ` AS placeholder_values,
	NULLIF((d.message_ids->>0)::bigint, 0) AS message_id, d.may_have_arrived, d.progress->'items' AS album_items,
	d.due_at, d.expires_at, d.changed_at`

func selectDeliveries(tx *gorm.DB) *gorm.DB { return tx.Table("deliveries d").Select(deliveryColumns) }

func readDelivery(query *gorm.DB) (delivery Delivery, found bool, err error) {
	if delivery, found, err = models.ReadOne[Delivery](query); err != nil {
		return delivery, false, fmt.Errorf("read a delivery: %w", err)
	}
	return delivery, found, nil
}

func readDeliveries(query *gorm.DB) ([]Delivery, error) {
	var deliveries []Delivery
	if err := query.Scan(&deliveries).Error; err != nil {
		return nil, fmt.Errorf("read deliveries: %w", err)
	}
	return deliveries, nil
}
