package subscriber

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/bot"
)

// InheritErasures binds a new bot to the erasures that all the others share, or
// the import of its old list would bring those people back. The sandbox's ids are made up.
func InheritErasures(tx *gorm.DB, b bot.Bot) error {
	if b.Sandbox {
		return nil
	}
	err := tx.Exec(`
		WITH others AS (SELECT id FROM bots WHERE NOT sandbox AND id <> ?)
		INSERT INTO erased_chats (bot_id, digest, erased_at, keyed)
		SELECT ?, digest, min(erased_at), keyed FROM erased_chats WHERE bot_id IN (SELECT id FROM others)
		GROUP BY digest, keyed HAVING count(*) = (SELECT count(*) FROM others)`, b.ID, b.ID).Error
	if err != nil {
		return fmt.Errorf("pass erasures on to bot %s: %w", b.Handle(), err)
	}
	return nil
}
