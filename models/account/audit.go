package account

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/i18n"
)

// Action names what was done, as "thing.verb". Each package declares its own.
type Action string

// Deed is one thing done, for the audit log.
type Deed struct {
	Action Action
	// Summary tells it to a person, without the actor: `Paused "Spring sale"`.
	Summary i18n.Text
	// The things it was done to; zero where one does not apply.
	BotID, BroadcastID, ChatID int64
}

// Audit records a deed in the transaction that does it.
func Audit(tx *gorm.DB, actor Actor, deed Deed) error {
	entry := AuditEntry{
		Actor: actor.Name, UserID: idOrNull(actor.UserID), Via: actor.Via, Action: deed.Action,
		Summary: deed.Summary.String(), Wording: i18n.Stored{Text: deed.Summary},
		BotID: idOrNull(deed.BotID), BroadcastID: idOrNull(deed.BroadcastID), ChatID: idOrNull(deed.ChatID),
	}
	// The time is left to the database's clock.
	if err := tx.Table("audit_entries").Omit("At").Create(&entry).Error; err != nil {
		return fmt.Errorf("audit %s: %w", deed.Action, err)
	}
	return nil
}

func idOrNull(id int64) *int64 {
	if id == 0 {
		return nil
	}
	return &id
}
