package broadcast

import (
	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// CancelForDisconnection cancels a bot's unfinished broadcasts. Drafts stay. The caller holds the lane.
func CancelForDisconnection(tx *gorm.DB, actor account.Actor, botID int64) error {
	_, err := forEach(tx, selectBroadcasts(tx).Where(`bot_id = ? AND `+bot.UnfinishedBroadcast, botID).Order("id"), func(b Broadcast) (err error) {
		if b, err = lock(tx, b.ID); err != nil || !outbox.ChangeCancel.Allows(b.Status) {
			return err
		}
		if err := b.cancel(tx); err != nil {
			return err
		}
		return b.audit(tx, actor, actionCancelled, i18n.T("Cancelled “%s”, because its bot was disconnected", b.Name))
	})
	return err
}
