package bot

import (
	"context"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// ErrDisconnected refuses, as CodeConflict, whatever needs the token of a disconnected bot.
var ErrDisconnected = models.Conflict("This bot is disconnected, so it sends nothing. An admin can connect it again with its token.")

// UnfinishedBroadcast is the condition on broadcasts for those that are scheduled or under way.
const UnfinishedBroadcast = `status NOT IN ('draft', 'completed', 'cancelled')`

// Disconnected reports whether Sluice has forgotten the bot's token. Its history stays.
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
	// credentials are nil if the token could not be decrypted.
	credentials *Credentials
}

// MarkDisconnected forgets the token of a connected bot, and audits its disconnection. The
// caller winds up its work in the same transaction, and calls CleanUpTelegram after the commit.
func (s *Store) MarkDisconnected(ctx context.Context, actor account.Actor, id int64) (b Bot, cleanup TelegramCleanup, err error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, cleanup, err
	}
	b, err = s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		cleanup.was = b
		if credentials, err := s.credentials(tx, id); err == nil {
			cleanup.credentials = &credentials
		} else if models.CodeOf(err) == "" {
			return account.Deed{}, err
		}
		return account.Deed{Action: "bot.disconnect", Summary: i18n.T("Disconnected %s", b.Handle())}, ForgetToken(tx, id)
	})
	return b, cleanup, err
}

// CleanUpTelegram removes Sluice's webhook and menus at Telegram, and says what it could not undo there.
func (s *Store) CleanUpTelegram(ctx context.Context, cleanup TelegramCleanup) (leftBehind i18n.Text) {
	// Without a token Telegram cannot be called. That is harmless only if Sluice had set nothing there.
	clean := cleanup.was.Updates == UpdatesOff
	if cleanup.credentials != nil {
		clean = s.undoTakingUpdates(ctx, cleanup.was, *cleanup.credentials) == nil
	}
	switch {
	case clean:
		return i18n.Text{}
	case cleanup.was.Updates == UpdatesWebhook:
		return i18n.T("Telegram could not be told, so it may still show Sluice's command menu and call Sluice's webhook. The bot's next program should set its own.")
	default:
		return i18n.T("Telegram could not be told, so it may still show Sluice's command menu. The bot's next program should set its own.")
	}
}

// ForgetToken marks a bot as disconnected. The caller winds up its work.
func ForgetToken(tx *gorm.DB, id int64) error {
	if err := turnUpdatesOff(tx, id); err != nil {
		return err
	}
	// The new revision ends a hold on the lane, and outdates the token wherever a process has cached it.
	err := tx.Exec(`
		UPDATE bots SET disconnected_at = clock_timestamp(), sealed_token = '', token_revision = token_revision + 1
		WHERE id = ? AND disconnected_at IS NULL`, id).Error
	if err != nil {
		return fmt.Errorf("forget the token of bot %d: %w", id, err)
	}
	return nil
}

// undoTakingUpdates removes Sluice's webhook, and puts the earlier menus back.
func (s *Store) undoTakingUpdates(ctx context.Context, was Bot, credentials Credentials) error {
	if err := s.removeOwnWebhook(ctx, s.db.With(ctx), credentials); err != nil {
		return err
	}
	return s.restoreMenus(ctx, was.Updates, credentials)
}

// LockDisconnected locks the disconnected bot that a candidate would bring back, and returns its id.
func LockDisconnected(tx *gorm.DB, c Candidate) (id int64, found bool, err error) {
	b, found, err := models.ReadOne[Bot](tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).
		Where("telegram_id = ? AND sandbox = ? AND disconnected_at IS NOT NULL", c.bot.TelegramID, c.bot.Sandbox))
	if err != nil {
		return 0, false, fmt.Errorf("look for %s among the disconnected bots: %w", c.Handle(), err)
	}
	return b.ID, found, nil
}

// markReconnected gives a disconnected bot its token again.
func (s *Store) markReconnected(tx *gorm.DB, id int64, c Candidate) error {
	// With the mode stored first, the time away counts as a gap in hearing opt-outs.
	err := tx.Exec(`
		UPDATE bots SET disconnected_at = NULL, token_revision = token_revision + 1, checked_at = now(), username = ?, name = ?, updates = ?
		WHERE id = ?`, c.bot.Username, c.bot.Name, c.bot.Updates, id).Error
	if err != nil {
		return fmt.Errorf("connect %s again: %w", c.Handle(), err)
	}
	b, err := Find(tx, id)
	if err != nil {
		return err
	}
	setIfGiven(&b.Rate, c.request.Rate)
	b.Paid = b.Paid || c.request.Paid
	if err := b.checkRates(); err != nil {
		return err
	}
	if err := tx.Table("bots").Select("rate", "paid").Updates(&b).Error; err != nil {
		return fmt.Errorf("connect %s again: %w", c.Handle(), err)
	}
	return s.vault.store(tx, b, c.token)
}
