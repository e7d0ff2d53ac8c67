// Package connection connects and disconnects bots. Both join a change of the
// bot to the end of its broadcasts, imports and messages, in one transaction.
package connection

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
)

// Store holds the use cases on a bot's connection.
type Store struct {
	db   *models.DB
	bots *bot.Store
}

// NewStore returns a Store.
func NewStore(db *models.DB, bots *bot.Store) *Store { return &Store{db: db, bots: bots} }

// Connect checks a token with Telegram and stores the bot. One that was
// disconnected comes back with its id, subscribers and settings. It refuses, as
// CodeConflict, a bot that is connected already, and one whose updates it is
// asked to take from another program's webhook without TakeOver.
// No rollback undoes what it tells Telegram, so call it outside any transaction.
func (s *Store) Connect(ctx context.Context, actor account.Actor, request bot.Connection) (bot.Bot, error) {
	candidate, err := s.bots.Identify(ctx, actor, request)
	if err != nil {
		return bot.Bot{}, err
	}
	// A browser that gives up must not leave a webhook replaced and nothing stored.
	ctx = context.WithoutCancel(ctx)
	if err := s.windUpEarlier(ctx, candidate); err != nil {
		return bot.Bot{}, err
	}
	var b bot.Bot
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		id, found, err := bot.LockDisconnected(tx, candidate)
		if err != nil {
			return err
		}
		if !found {
			if b, err = s.bots.Add(models.Within(tx), actor, candidate); err != nil {
				return err
			}
			return subscriber.InheritErasures(tx, b)
		}
		if err := requireWoundUp(tx, id, candidate.Handle()); err != nil {
			return err
		}
		b, err = s.bots.Reconnect(models.Within(tx), actor, id, candidate)
		return err
	})
	if err != nil {
		return bot.Bot{}, err
	}
	s.bots.PublishMenusAfterConnect(ctx, b)
	return b, nil
}
