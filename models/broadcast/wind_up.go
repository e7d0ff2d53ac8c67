package broadcast

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// WindUp ends the work of a bot that tx has disconnected: its broadcasts are
// cancelled, and its imports and messages closed. Drafts stay. It can be repeated.
func WindUp(tx *gorm.DB, actor account.Actor, botID int64) error {
	// An import's step holds its row while it takes others, so imports come first.
	if err := importer.EndForDisconnection(tx, botID); err != nil {
		return err
	}
	if err := lane.Lock(tx, botID); err != nil {
		return err
	}
	_, err := forEach(tx, selectBroadcasts(tx).Where(`bot_id = ? AND `+bot.UnfinishedBroadcast, botID).Order("id"), func(b Broadcast) (err error) {
		if b, err = lock(tx, b.ID); err != nil || !outbox.ChangeCancel.Allows(b.Status) {
			return err
		}
		if err := b.cancel(tx); err != nil {
			return err
		}
		return b.audit(tx, actor, actionCancelled, i18n.T("Cancelled “%s”, because its bot was disconnected", b.Name))
	})
	if err != nil {
		return err
	}
	return outbox.CloseForDisconnection(tx, botID, chunkSize)
}

// WindUpRest winds up what disconnected bots still have: the rest of a long queue,
// and whatever was under way at that moment. Call it again at once if it worked.
func (s *Store) WindUpRest(ctx context.Context) (worked bool, err error) {
	var botIDs []int64
	err = s.db.With(ctx).Raw(`SELECT id FROM bots WHERE disconnected_at IS NOT NULL AND ` + bot.HasWorkLeft).Scan(&botIDs).Error
	if err != nil {
		return false, fmt.Errorf("look for the work of disconnected bots: %w", err)
	}
	for _, id := range botIDs {
		err := s.db.Tx(ctx, func(tx *gorm.DB) error {
			// The lock keeps it from being connected again meanwhile.
			if b, err := bot.Lock(tx, id); err != nil || !b.Disconnected() {
				return err
			}
			return WindUp(tx, account.Sluice(), id)
		})
		if err != nil {
			return false, err
		}
	}
	return len(botIDs) > 0, nil
}
