package bot

import (
	"gorm.io/gorm"

	"example.com/sluice/models/account"
)

// RequireAccess refuses an actor without the permission on the bot, and a bot that is not there.
func RequireAccess(tx *gorm.DB, actor account.Actor, permission account.Permission, botID int64) error {
	if err := actor.RequireOnBot(permission, botID); err != nil {
		return err
	}
	_, err := Find(tx, botID)
	return err
}
