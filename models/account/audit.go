package account

import (
	"fmt"

	"gorm.io/gorm"
)

// Action names what was done, as "thing.verb". Each package declares its own.
type Action string

// Event is one thing done, for the audit log.
type Event struct {
	Action Action
	// Summary tells it to a person, without the actor: `Paused "Spring sale"`.
	Summary string
	// The things it was done to; zero where one does not apply.
	BotID, BroadcastID, ChatID int64
}

// Audit records an event in the transaction that does the deed.
func Audit(tx *gorm.DB, actor Actor, event Event) error {
	err := tx.Exec(`
		INSERT INTO audit_entries (actor, user_id, via, action, summary, bot_id, broadcast_id, chat_id)
		VALUES (?, NULLIF(?::bigint, 0), ?, ?, ?, NULLIF(?::bigint, 0), NULLIF(?::bigint, 0), NULLIF(?::bigint, 0))`,
		actor.Name, actor.UserID, actor.Via, event.Action, event.Summary, event.BotID, event.BroadcastID, event.ChatID).Error
	if err != nil {
		return fmt.Errorf("audit %s: %w", event.Action, err)
	}
	return nil
}
