package bot

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// ErrDisconnected refuses, as CodeConflict, whatever needs the token of a disconnected bot.
var ErrDisconnected = models.Conflict("This bot is disconnected, so it sends nothing. An admin can connect it again with its token.")

// UnfinishedBroadcast is the condition on broadcasts for those that are scheduled or under way.
const UnfinishedBroadcast = `status NOT IN ('draft', 'completed', 'cancelled')`

// HasWorkLeft is the condition on bots for those with a broadcast, a message or an amendment still to send.
// Queues 0 and 1 are the outbox's for everything but copies.
const HasWorkLeft = `(
	EXISTS (SELECT FROM broadcasts WHERE bot_id = bots.id AND ` + UnfinishedBroadcast + `) OR
	EXISTS (SELECT FROM deliveries WHERE bot_id = bots.id AND queue <= 1 AND status IN ('pending', 'retry')))`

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

// Stakes are what disconnecting a bot would end.
type Stakes struct {
	// Broadcasts are the names of those that are scheduled or under way.
	Broadcasts []string `gorm:"serializer:json"`
	// Imports counts the unfinished ones of subscribers, and AlertRules those that go through the bot.
	Imports, AlertRules int64
}

// Facts are what a disconnection depends on.
func (s Stakes) Facts() models.Facts {
	return models.Facts{
		models.LongFact("its unfinished broadcasts", strings.Join(s.Broadcasts, "\n")),
		models.NumberFact("its unfinished imports", s.Imports),
	}
}

// Stakes tells an admin what disconnecting a bot would end.
func (s *Store) Stakes(ctx context.Context, actor account.Actor, id int64) (Stakes, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Stakes{}, err
	}
	return readStakes(s.db.With(ctx), id)
}

func readStakes(tx *gorm.DB, botID int64) (stakes Stakes, err error) {
	err = tx.Raw(`
		SELECT (SELECT COALESCE(jsonb_agg(name ORDER BY id), '[]') FROM broadcasts WHERE bot_id = b.id AND `+UnfinishedBroadcast+`) AS broadcasts,
		       (SELECT count(*) FROM imports WHERE bot_id = b.id AND mode <> 'opt_out' AND finished_at IS NULL) AS imports,
		       (SELECT count(*) FROM alert_rules WHERE via_bot_id = b.id) AS alert_rules
		FROM bots b WHERE id = ?`, botID).Scan(&stakes).Error
	if err != nil {
		return stakes, fmt.Errorf("look for the work of bot %d: %w", botID, err)
	}
	return stakes, nil
}

// Disconnect forgets a bot's token and ends its unfinished work. Its history,
// subscribers and settings stay. It needs nothing from Telegram, and says in
// leftBehind what it could not undo there. Doing it twice is harmless.
func (s *Store) Disconnect(ctx context.Context, actor account.Actor, id int64) (b Bot, leftBehind string, err error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, "", err
	}
	// A browser that gives up must not leave the token forgotten and the webhook in place.
	ctx = context.WithoutCancel(ctx)
	var was Bot
	var credentials Credentials
	var unopened error
	b, err = s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		if was = b; b.Disconnected() {
			return account.Deed{}, nil
		}
		// Which copies are still unsent is only settled by going live.
		if err := installation.RequireLive(tx); err != nil {
			return account.Deed{}, err
		}
		stakes, err := readStakes(tx, id)
		if err := cmp.Or(err, actor.Seen.Require(stakes.Facts())); err != nil {
			return account.Deed{}, err
		}
		if credentials, unopened = s.credentials(tx, id); unopened != nil && models.CodeOf(unopened) == "" {
			return account.Deed{}, unopened
		}
		if err := ForgetToken(tx, id); err != nil {
			return account.Deed{}, err
		}
		return account.Deed{Action: "bot.disconnect", Summary: i18n.T("Disconnected %s", b.Handle())}, s.config.WindUp(tx, actor, id)
	})
	if err != nil || was.Disconnected() {
		return b, "", err
	}
	// Without a token that opens, only a bot for which Sluice had set nothing at Telegram is left clean.
	clean := was.Updates == UpdatesOff
	if unopened == nil {
		clean = s.giveBack(ctx, was, credentials) == nil
	}
	if !clean {
		leftBehind = "Telegram could not be told, so it may still show Sluice's command menu"
		if was.Updates == UpdatesWebhook {
			leftBehind += " and call Sluice's webhook"
		}
		leftBehind += ". The bot's next program should set its own."
	}
	return b, leftBehind, nil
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

// reconnect gives a disconnected bot its token again, and returns its id; zero if there is none such.
func (s *Store) reconnect(tx *gorm.DB, b Bot, token Token, request Connection) (id int64, err error) {
	// With the mode stored first, the time away counts as a gap in hearing opt-outs.
	err = tx.Raw(`
		UPDATE bots SET disconnected_at = NULL, token_revision = token_revision + 1, checked_at = now(), username = ?, name = ?, updates = ?
		WHERE telegram_id = ? AND sandbox = ? AND disconnected_at IS NOT NULL RETURNING id`,
		b.Username, b.Name, b.Updates, b.TelegramID, b.Sandbox).Scan(&id).Error
	if err != nil {
		return 0, fmt.Errorf("connect %s again: %w", b.Handle(), err)
	}
	if id == 0 {
		return 0, nil
	}
	back, err := Find(tx, id)
	if err != nil {
		return 0, err
	}
	if err := s.finishWindingUp(tx, back); err != nil {
		return 0, err
	}
	overlay(&back.Rate, request.Rate)
	back.Paid = back.Paid || request.Paid
	if err := back.checkRates(); err != nil {
		return 0, err
	}
	if err := tx.Select("rate", "paid").Updates(&back).Error; err != nil {
		return 0, fmt.Errorf("connect %s again: %w", b.Handle(), err)
	}
	return back.ID, s.vault.store(tx, back, token)
}

// finishWindingUp ends the work that slipped past a bot's disconnection, which would
// otherwise go out once the bot is back. A long queue is left to the chore, and refused meanwhile.
func (s *Store) finishWindingUp(tx *gorm.DB, b Bot) error {
	if err := s.config.WindUp(tx, account.Sluice(), b.ID); err != nil {
		return err
	}
	var workLeft bool
	if err := tx.Raw(`SELECT `+HasWorkLeft+` FROM bots WHERE id = ?`, b.ID).Scan(&workLeft).Error; err != nil {
		return fmt.Errorf("look for the work of %s: %w", b.Handle(), err)
	}
	if workLeft {
		return models.Conflict("Sluice is still cancelling what %s had left to send. Connect it again in a few seconds.", b.Handle())
	}
	return nil
}
