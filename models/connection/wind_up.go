package connection

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// closeAtOnce is how many waiting messages one transaction closes while it holds the lane.
const closeAtOnce = 2000

// hasWorkLeft is the condition on bots for those with a broadcast, a message or an amendment still to send.
var hasWorkLeft = `(
	EXISTS (SELECT FROM broadcasts WHERE bot_id = bots.id AND ` + bot.UnfinishedBroadcast + `) OR
	EXISTS (SELECT FROM deliveries WHERE bot_id = bots.id AND ` + outbox.WaitingBesideCopiesSQL + `))`

// WindUp ends the work of a bot that is disconnected, or that tx disconnects: its
// broadcasts are cancelled, and its imports and messages closed. It can be repeated.
func WindUp(tx *gorm.DB, actor account.Actor, botID int64) error {
	// An import's step holds its row while it takes others, so imports come first.
	if err := importer.EndForDisconnection(tx, botID); err != nil {
		return err
	}
	if err := lane.Lock(tx, botID); err != nil {
		return err
	}
	if err := broadcast.CancelForDisconnection(tx, actor, botID); err != nil {
		return err
	}
	return outbox.CloseForDisconnection(tx, botID, closeAtOnce)
}

// WindUpRemaining winds up what disconnected bots still have: the rest of a long queue,
// and whatever was under way at that moment. Call it again at once if it worked.
func (s *Store) WindUpRemaining(ctx context.Context) (worked bool, err error) {
	var botIDs []int64
	err = s.db.With(ctx).Raw(`SELECT id FROM bots WHERE disconnected_at IS NOT NULL AND ` + hasWorkLeft).Scan(&botIDs).Error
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

// windUpEarlier ends the work that slipped past the candidate's disconnection, which would
// otherwise go out once the bot is back. It commits by itself, so that the lane is free
// again before Telegram is called.
func (s *Store) windUpEarlier(ctx context.Context, candidate bot.Candidate) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		id, found, err := bot.LockDisconnected(tx, candidate)
		if err != nil || !found {
			return err
		}
		return WindUp(tx, account.Sluice(), id)
	})
}

// requireWoundUp refuses a bot with so long a queue that the chore is still closing it.
func requireWoundUp(tx *gorm.DB, botID int64, handle string) error {
	var workLeft bool
	if err := tx.Raw(`SELECT `+hasWorkLeft+` FROM bots WHERE id = ?`, botID).Scan(&workLeft).Error; err != nil {
		return fmt.Errorf("look for the work of %s: %w", handle, err)
	}
	if workLeft {
		return models.Conflict("Sluice is still cancelling what %s had left to send. Connect it again in a few seconds.", handle)
	}
	return nil
}
