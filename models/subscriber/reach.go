package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Undeliverable is a chat that a call found blocked or unreachable.
type Undeliverable struct {
	BotID, ChatID int64
	Reach         Reach
	// Cause is shown in the subscriber's history.
	Cause string
	// At is when the call began, by the database's clock.
	At time.Time
}

// MarkUndeliverable takes chats out of reach. It passes over strangers, and
// over chats that came back after the call began. A block stays one, or an
// operator could undo it by restoring the chat.
func MarkUndeliverable(tx *gorm.DB, chats []Undeliverable) error {
	if len(chats) == 0 {
		return nil
	}
	var (
		botIDs, chatIDs []int64
		reaches, causes []string
		times           []time.Time
	)
	for _, chat := range chats {
		botIDs, chatIDs, times = append(botIDs, chat.BotID), append(chatIDs, chat.ChatID), append(times, chat.At)
		reaches, causes = append(reaches, string(chat.Reach)), append(causes, chat.Cause)
	}
	err := tx.Exec(`
		WITH told AS (
			SELECT DISTINCT ON (bot_id, chat_id) *
			FROM unnest(?::bigint[], ?::bigint[], ?::text[], ?::text[], ?::timestamptz[]) told (bot_id, chat_id, reach, cause, at)
			ORDER BY bot_id, chat_id, at DESC
		), locked AS MATERIALIZED (
			SELECT s.id, told.reach, told.cause
			FROM told JOIN subscribers s ON s.id = (SELECT id FROM subscribers WHERE bot_id = told.bot_id AND chat_id = told.chat_id)
			WHERE s.reach NOT IN (told.reach, 'blocked') AND (s.restored_at IS NULL OR s.restored_at <= told.at)
			ORDER BY s.id FOR UPDATE OF s
		), marked AS (
			UPDATE subscribers s SET reach = locked.reach FROM locked WHERE s.id = locked.id
		)
		INSERT INTO subscriber_events (subscriber_id, kind, source, note) SELECT id, reach, ?, cause FROM locked`,
		models.Array(botIDs), models.Array(chatIDs), models.Array(reaches), models.Array(causes), models.Array(times), SourceDelivery).Error
	if err != nil {
		return fmt.Errorf("mark %d chats undeliverable: %w", len(chats), err)
	}
	return nil
}
