package bot

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// UpdateMode is how Sluice gets what people write to a bot.
type UpdateMode string

// The modes.
const (
	UpdatesPoll    UpdateMode = "poll"
	UpdatesWebhook UpdateMode = "webhook"
	// UpdatesOff leaves the updates, the webhook and the command menu to another program.
	UpdatesOff UpdateMode = "off"
)

// TakeOverField is the Field of the refusal that asks for UpdateChoice.TakeOver.
const TakeOverField = "take_over"

func (m UpdateMode) phrase() string {
	return map[UpdateMode]string{UpdatesPoll: "by polling", UpdatesWebhook: "by webhook", UpdatesOff: "off"}[m]
}

// UpdateChoice is an admin's choice of mode.
type UpdateChoice struct {
	Updates UpdateMode `json:"updates"`
	// TakeOver allows Sluice to replace another program's webhook.
	TakeOver bool `json:"take_over"`
}

// CanUseWebhooks reports whether Sluice knows an address to give to Telegram.
func (s *Store) CanUseWebhooks() bool { return s.config.PublicURL != "" }

func (s *Store) checkMode(b Bot, mode UpdateMode) error {
	switch {
	case mode.phrase() == "":
		return models.Invalid("updates", `Say how Sluice gets the bot's updates: "poll", "webhook", or "off" if another program has them.`)
	case b.Sandbox && mode != UpdatesPoll:
		return models.Invalid("updates", "The sandbox's bot always polls.")
	case mode == UpdatesWebhook && !s.CanUseWebhooks():
		return models.Invalid("updates", "A webhook needs SLUICE_PUBLIC_URL, the HTTPS address at which Telegram reaches Sluice. Set it, or choose polling.")
	}
	return nil
}

// SetUpdates changes the mode. Choosing the same mode again repairs it: it sets
// the webhook anew, or removes one that stops polling. It refuses as Connect does.
// No rollback undoes what it tells Telegram, so call it outside any transaction.
func (s *Store) SetUpdates(ctx context.Context, actor account.Actor, id int64, choice UpdateChoice) (Bot, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, err
	}
	ctx = context.WithoutCancel(ctx)
	var was UpdateMode
	b, err := s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (event account.Deed, err error) {
		if err := s.checkMode(b, choice.Updates); err != nil {
			return event, err
		}
		was = b.Updates
		event = account.Deed{Action: "bot.set_updates", Summary: i18n.T("Set the updates of %s from “%s” to “%s”", b.Handle(), was.phrase(), choice.Updates.phrase())}
		if choice.Updates == UpdatesOff {
			return event, s.stepAside(ctx, tx, id)
		}
		credentials, err := s.credentials(tx, id)
		if err != nil {
			return event, err
		}
		note, err := s.routeUpdates(ctx, tx, b, credentials, choice)
		event.Summary = i18n.T("%s%s", event.Summary, note)
		return event, err
	})
	if err != nil {
		return Bot{}, err
	}
	s.followWithMenus(ctx, b, was)
	return b, nil
}

// stepAside turns the updates off. Without a token that works, no later try could
// remove Sluice's webhook either, so that stays on record, for Diagnose to tell of.
func (s *Store) stepAside(ctx context.Context, tx *gorm.DB, botID int64) error {
	credentials, err := s.credentials(tx, botID)
	if err == nil {
		err = s.removeOwnWebhook(ctx, tx, credentials)
	}
	if err != nil && models.CodeOf(err) != models.CodeConflict || errors.Is(err, installation.ErrStandby) {
		return err
	}
	return turnUpdatesOff(tx, botID)
}

// removeOwnWebhook calls Telegram only for a bot that Sluice has set a webhook for, and leaves another program's alone.
func (s *Store) removeOwnWebhook(ctx context.Context, tx *gorm.DB, credentials Credentials) error {
	var own string
	if err := tx.Raw(`SELECT webhook_url FROM bots WHERE id = ?`, credentials.BotID).Scan(&own).Error; err != nil {
		return fmt.Errorf("read the webhook of bot %d: %w", credentials.BotID, err)
	}
	if own == "" {
		return nil
	}
	webhook, err := s.config.Telegram.Webhook(ctx, credentials)
	if err == nil && webhook.owner(own) == OwnerSluice {
		err = s.config.Telegram.DeleteWebhook(ctx, credentials)
	}
	if err != nil {
		return telegramRefusal("remove the webhook", err)
	}
	if err := tx.Exec(`UPDATE bots SET webhook_url = '' WHERE id = ? AND webhook_url = ?`, credentials.BotID, own).Error; err != nil {
		return fmt.Errorf("forget the webhook of bot %d: %w", credentials.BotID, err)
	}
	return nil
}

func turnUpdatesOff(tx *gorm.DB, botID int64) error {
	if err := restartIntake(tx, botID); err != nil {
		return err
	}
	if err := tx.Exec(`UPDATE bots SET updates = 'off', forwards = false, webhook_digest = NULL WHERE id = ?`, botID).Error; err != nil {
		return fmt.Errorf("turn the updates of bot %d off: %w", botID, err)
	}
	return nil
}

// routeUpdates stores a choice to take the updates and makes Telegram follow it, and returns a
// note for the audit log. It calls Telegram inside the transaction on purpose:
// the bot's row keeps two admins apart, and a refusal undoes what was stored.
func (s *Store) routeUpdates(ctx context.Context, tx *gorm.DB, b Bot, credentials Credentials, choice UpdateChoice) (string, error) {
	intake, err := s.inspect(ctx, tx, b, credentials)
	if err != nil {
		return "", err
	}
	next, note := route{mode: choice.Updates}, ""
	if intake.Owner == OwnerOther {
		if !choice.TakeOver {
			return "", &models.Error{Code: models.CodeConflict, Field: TakeOverField, Message: i18n.T(
				"Another program gets the updates of %s, through a webhook at %s. Telegram gives them to one program only, so if Sluice takes over, that program stops getting every message, command and button press. Leave updates off to work beside it, or confirm the take-over.",
				b.Handle(), intake.Webhook.URL)}
		}
		next.former = intake.Webhook.URL
		note = ", taking over from the webhook at " + next.former
	}
	if choice.Updates == UpdatesWebhook {
		next.url, next.secret = s.config.PublicURL+"/webhooks/"+strconv.FormatInt(b.ID, 10), rand.Text()
	}
	if err := storeRoute(tx, b.ID, next); err != nil {
		return "", err
	}
	if next.url != "" {
		if err := s.config.Telegram.SetWebhook(ctx, credentials, next.url, next.secret); err != nil {
			return "", telegramRefusal("set the webhook to "+next.url, err)
		}
	} else if intake.Owner == OwnerSluice || next.former != "" {
		if err := s.config.Telegram.DeleteWebhook(ctx, credentials); err != nil {
			return "", telegramRefusal("remove the webhook", err)
		}
	}
	return note, nil
}

// route is where a bot's updates go. former is the host of the webhook that it replaces.
type route struct {
	mode                UpdateMode
	url, secret, former string
}

func storeRoute(tx *gorm.DB, botID int64, r route) error {
	if err := restartIntake(tx, botID); err != nil {
		return err
	}
	err := tx.Exec(`
		UPDATE bots SET updates = ?, forwards = false, webhook_url = ?, webhook_digest = ?, former_webhook = COALESCE(NULLIF(?, ''), former_webhook)
		WHERE id = ?`, r.mode, r.url, digest(r.secret), r.former, botID).Error
	if err != nil {
		return fmt.Errorf("set the updates of bot %d: %w", botID, err)
	}
	return nil
}

func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// CheckWebhookSecret returns the bot that a webhook call is for. It refuses, as
// CodeUnauthorized, a wrong secret, an unknown bot and one that has no webhook.
func (s *Store) CheckWebhookSecret(ctx context.Context, botID int64, secret string) (Bot, error) {
	// Digests are compared, so the time taken tells nothing of the secret.
	b, err := Find(s.db.With(ctx).Where("updates = ? AND webhook_digest = ?", UpdatesWebhook, digest(secret)), botID)
	if models.CodeOf(err) == models.CodeNotFound {
		return Bot{}, models.Refuse(models.CodeUnauthorized, "The webhook's secret is wrong.")
	}
	return b, err
}

func (s *Store) findWithCredentials(ctx context.Context, id int64) (Bot, Credentials, error) {
	b, err := Find(s.db.With(ctx), id)
	if err != nil {
		return Bot{}, Credentials{}, err
	}
	credentials, err := s.Credentials(ctx, id)
	return b, credentials, err
}
