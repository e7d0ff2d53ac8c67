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

// Enqueue queues messages of one bot in their order, but for those whose key is taken. It never waits for the lane.
func Enqueue(tx *gorm.DB, messages ...SingleMessage) error {
	if len(messages) == 0 {
		return nil
	}
	var (
		chatIDs      []int64
		kinds, keys  []string
		contents     []content.Message
		strict       []bool
		expiries     []*time.Time
		lifetimeSecs []float64
	)
	for _, m := range messages {
		chatIDs, kinds, keys = append(chatIDs, m.ChatID), append(kinds, string(m.Kind)), append(keys, m.Key)
		contents, strict = append(contents, m.Message), append(strict, !m.RisksDuplicate)
		expiries, lifetimeSecs = append(expiries, m.ExpiresAt), append(lifetimeSecs, m.Kind.traits().lifetime.Seconds())
	}
	botID := messages[0].BotID
	err := tx.Exec(`
		INSERT INTO deliveries (bot_id, chat_id, kind, key, message, strict, expires_at)
		SELECT ?, chat_id, kind, key, message, strict, LEAST(expires_at, clock_timestamp() + make_interval(secs => NULLIF(lifetime, 0)))
		FROM ROWS FROM (unnest(?::bigint[]), unnest(?::text[]), unnest(?::text[]), jsonb_array_elements(?::jsonb),
		                unnest(?::boolean[]), unnest(?::timestamptz[]), unnest(?::double precision[]))
			AS m(chat_id, kind, key, message, strict, expires_at, lifetime)
		ON CONFLICT (bot_id, key) WHERE key IS NOT NULL DO NOTHING`,
		botID, models.Array(chatIDs), models.Array(kinds), models.Array(keys), models.JSON(contents),
		models.Array(strict), models.Array(expiries), models.Array(lifetimeSecs)).Error
	if err != nil {
		return fmt.Errorf("enqueue a %s for bot %d: %w", messages[0].Kind, botID, err)
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}
