package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
)

// SingleMessage is a delivery that carries its own message, and goes ahead of broadcasts.
type SingleMessage struct {
	BotID, ChatID int64
	Kind          Kind
	// Key is unique for the bot, which makes enqueueing twice harmless.
	Key     string
	Message content.Message
	// ExpiresAt is optional. The kind's lifetime applies in any case.
	ExpiresAt *time.Time
	// RisksDuplicate has it tried again after a server error.
	RisksDuplicate bool
}

// Enqueue queues a message unless its key is taken. It never waits for the lane.
func Enqueue(tx *gorm.DB, message SingleMessage) error {
	lifetime := message.Kind.traits().lifetime
	err := tx.Exec(`
		INSERT INTO deliveries (bot_id, chat_id, kind, key, message, strict, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, LEAST(?::timestamptz, CASE WHEN ? THEN clock_timestamp() + make_interval(secs => ?) END))
		ON CONFLICT (bot_id, key) WHERE key IS NOT NULL DO NOTHING`,
		message.BotID, message.ChatID, message.Kind, message.Key, models.JSON(message.Message), !message.RisksDuplicate,
		message.ExpiresAt, lifetime > 0, lifetime.Seconds()).Error
	if err != nil {
		return fmt.Errorf("enqueue a %s for bot %d: %w", message.Kind, message.BotID, err)
	}
	return models.Notify(tx, models.LaneHasWork, message.BotID)
}
