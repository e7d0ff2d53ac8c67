package bot

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// ErrDisconnected refuses, as CodeConflict, whatever needs the token of a disconnected bot.
var ErrDisconnected = models.Conflict("This bot is disconnected, so it sends nothing. An admin can connect it again with its token.")

// UnfinishedBroadcast is the condition on broadcasts for those that are scheduled or under way.
const UnfinishedBroadcast = `status NOT IN ('draft', 'completed', 'cancelled')`

// Disconnected reports whether Sluice has only the bot's history.
func (b Bot) Disconnected() bool { return b.DisconnectedAt != nil }

// RequireConnected refuses a bot that is missing or disconnected. It takes no
// lock: work that slips past a disconnection is wound up like the rest.
func RequireConnected(tx *gorm.DB, id int64) error {
	b, err := Find(tx, id)
	if err == nil && b.Disconnected() {
		return ErrDisconnected
	}
	return err
}

// TelegramCleanup is what a disconnection has yet to undo at Telegram.
type TelegramCleanup struct {
	was Bot
	// credentials are nil if the token did not open.
	credentials *Credentials
}

// Forget forgets the token of a connected bot, and audits its disconnection. The
// caller winds up its work in the same transaction, and calls Depart after the commit.
func (s *Store) Forget(ctx context.Context, actor account.Actor, id int64) (b Bot, departure TelegramCleanup, err error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, departure, err
	}
	b, err = s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		departure.was = b
		if credentials, err := s.credentials(tx, id); err == nil {
			departure.credentials = &credentials
		} else if models.CodeOf(err) == "" {
			return account.Deed{}, err
		}
		return account.Deed{Action: "bot.disconnect", Summary: i18n.T("Disconnected %s", b.Handle())}, ForgetToken(tx, id)
	})
	return b, departure, err
}

// Depart removes Sluice's webhook and menus at Telegram, and says what it could not undo there.
func (s *Store) Depart(ctx context.Context, d TelegramCleanup) (leftBehind string) {
	// Without a token that opens, only a bot for which Sluice had set nothing at Telegram is left clean.
	clean := d.was.Updates == UpdatesOff
	if d.credentials != nil {
		clean = s.giveBack(ctx, d.was, *d.credentials) == nil
	}
	if clean {
		return ""
	}
	leftBehind = "Telegram could not be told, so it may still show Sluice's command menu"
	if d.was.Updates == UpdatesWebhook {
		leftBehind += " and call Sluice's webhook"
	}
	return leftBehind + ". The bot's next program should set its own."
}

// ForgetToken marks a bot as disconnected. The caller winds up its work.
func ForgetToken(tx *gorm.DB, id int64) error {
	if err := turnUpdatesOff(tx, id); err != nil {
		return err
	}
	// The new revision ends a hold on the lane, and outdates every copy of the token in memory.
	err := tx.Exec(`
		UPDATE bots SET disconnected_at = clock_timestamp(), sealed_token = '', token_revision = token_revision + 1
		WHERE id = ? AND disconnected_at IS NULL`, id).Error
	if err != nil {
		return fmt.Errorf("forget the token of bot %d: %w", id, err)
	}
	return nil
}

// giveBack undoes at Telegram what taking the updates did.
func (s *Store) giveBack(ctx context.Context, was Bot, credentials Credentials) error {
	if err := s.removeOwnWebhook(ctx, s.db.With(ctx), credentials); err != nil {
		return err
	}
	return s.restoreMenus(ctx, was.Updates, credentials)
}

// LockDisconnected locks the disconnected bot that a candidate would bring back, and returns its id; zero if there is none.
func LockDisconnected(tx *gorm.DB, c Candidate) (id int64, err error) {
	err = tx.Raw(`SELECT id FROM bots WHERE telegram_id = ? AND sandbox = ? AND disconnected_at IS NOT NULL FOR NO KEY UPDATE`,
		c.bot.TelegramID, c.bot.Sandbox).Scan(&id).Error
	if err != nil {
		return 0, fmt.Errorf("look for %s among the disconnected bots: %w", c.Handle(), err)
	}
	return id, nil
}

// bringBack gives a disconnected bot its token again.
func (s *Store) bringBack(tx *gorm.DB, id int64, c Candidate) error {
	// With the mode stored first, the time away counts as a gap in hearing opt-outs.
	err := tx.Exec(`
		UPDATE bots SET disconnected_at = NULL, token_revision = token_revision + 1, checked_at = now(), username = ?, name = ?, updates = ?
		WHERE id = ?`, c.bot.Username, c.bot.Name, c.bot.Updates, id).Error
	if err != nil {
		return fmt.Errorf("connect %s again: %w", c.Handle(), err)
	}
	back, err := Find(tx, id)
	if err != nil {
		return err
	}
	overlay(&back.Rate, c.request.Rate)
	back.Paid = back.Paid || c.request.Paid
	if err := back.checkRates(); err != nil {
		return err
	}
	if err := tx.Table("bots").Select("rate", "paid").Updates(&back).Error; err != nil {
		return fmt.Errorf("connect %s again: %w", c.Handle(), err)
	}
	return s.vault.store(tx, back, c.token)
}
