package bot

import (
	"gorm.io/gorm"

	"example.com/sluice/models/account"
)

// Admit refuses an actor below role, and a bot that is not there.
func Admit(tx *gorm.DB, actor account.Actor, role account.Role, botID int64) error {
	if err := actor.RequireOn(role, botID); err != nil {
		return err
	}
	_, err := Find(tx, botID)
	return err
}
