package bot

import (
	"context"
	"crypto/rand"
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

// modeWords has every mode. The audit log uses the phrase.
var modeWords = map[UpdateMode]struct{ label, phrase i18n.Text }{
	UpdatesPoll:    {i18n.T("poll"), i18n.T("by polling")},
	UpdatesWebhook: {i18n.T("webhook"), i18n.T("by webhook")},
	UpdatesOff:     {i18n.T("off"), i18n.T("off")},
}

// Label names the mode in one word.
func (m UpdateMode) Label() i18n.Text { return modeWords[m].label }

func (m UpdateMode) phrase() i18n.Text { return modeWords[m].phrase }

// UpdateChoice is an admin's choice of mode.
type UpdateChoice struct {
	Updates UpdateMode `json:"updates"`
	// TakeOver allows Sluice to replace another program's webhook.
	TakeOver bool `json:"take_over"`
}

func (s *Store) checkMode(b Bot, mode UpdateMode) error {
	_, known := modeWords[mode]
	switch {
	case !known:
		return models.Invalid("updates", `Say how Sluice gets the bot's updates: "poll", "webhook", or "off" if another program has them.`)
	case b.Sandbox && mode != UpdatesPoll:
		return models.Invalid("updates", "The sandbox's bot always polls.")
	case mode == UpdatesWebhook && !s.WebhookObstacle().IsZero():
		return models.Invalid("updates", "%s", s.WebhookObstacle())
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
	b, err := s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (deed account.Deed, err error) {
		if err := s.checkMode(b, choice.Updates); err != nil {
			return deed, err
		}
		was = b.Updates
		deed = account.Deed{Action: "bot.set_updates", Summary: i18n.T("Set the updates of %s from “%s” to “%s”", b.Handle(), was.phrase(), choice.Updates.phrase())}
		if choice.Updates == UpdatesOff {
			return deed, s.stopTakingUpdates(ctx, tx, id)
		}
		credentials, err := s.credentials(tx, id)
		if err != nil {
			return deed, err
		}
		formerHost, err := s.routeUpdates(ctx, tx, b, credentials, choice)
		deed.Summary = withTakeOver(deed.Summary, formerHost)
		return deed, err
	})
	if err != nil {
		return Bot{}, err
	}
	s.syncMenus(ctx, b, was)
	return b, nil
}

// stopTakingUpdates turns the updates off, and removes Sluice's webhook. If the token does
// not work, trying again would not help: the mode changes, and Diagnose reports the webhook.
func (s *Store) stopTakingUpdates(ctx context.Context, tx *gorm.DB, botID int64) error {
	credentials, err := s.credentials(tx, botID)
	if err == nil {
		err = s.removeOwnWebhook(ctx, tx, credentials)
	}
	if err != nil && models.CodeOf(err) != models.CodeConflict || errors.Is(err, installation.ErrStandby) {
		return err
	}
	return turnUpdatesOff(tx, botID)
}

func turnUpdatesOff(tx *gorm.DB, botID int64) error {
	if err := restartIntake(tx, botID); err != nil {
		return err
	}
	columns := map[string]any{"updates": UpdatesOff, "forwards": false, "webhook_digest": nil}
	if err := tx.Table("bots").Where("id = ?", botID).Updates(columns).Error; err != nil {
		return fmt.Errorf("turn the updates of bot %d off: %w", botID, err)
	}
	return nil
}

// routeUpdates stores a choice to take the updates and makes Telegram follow it. It returns
// the host of another program's webhook, if it took over from one. It calls Telegram inside
// the transaction on purpose: the lock on the bot's row makes two admins take turns, and
// a refusal rolls back what was stored.
func (s *Store) routeUpdates(ctx context.Context, tx *gorm.DB, b Bot, credentials Credentials, choice UpdateChoice) (formerHost string, err error) {
	present, err := s.inspect(ctx, tx, b, credentials)
	if err != nil {
		return "", err
	}
	next := route{mode: choice.Updates}
	if present.Owner == OwnerOther {
		if !choice.TakeOver {
			return "", &models.Error{Code: models.CodeConflict, Field: TakeOverField, Message: i18n.T(
				"Another program gets the updates of %s, through a webhook at %s. Telegram gives them to one program only, so if Sluice takes over, that program stops getting every message, command and button press. Leave updates off to work beside it, or confirm the take-over.",
				b.Handle(), present.Webhook.URL)}
		}
		next.former = present.Webhook.URL
	}
	if choice.Updates == UpdatesWebhook {
		next.url, next.secret = s.config.PublicURL+"/webhooks/"+strconv.FormatInt(b.ID, 10), rand.Text()
	}
	if err := storeRoute(tx, b.ID, next); err != nil {
		return "", err
	}
	if next.url != "" {
		if err := s.config.Telegram.SetWebhook(ctx, credentials, next.url, next.secret); err != nil {
			return "", telegramRefusal(err, i18n.Sentences(i18n.T("Sluice could not set the webhook to %s: %s", next.url, err), webhookAdvice(s.config.PublicURL)))
		}
	} else if present.Owner == OwnerSluice || next.former != "" {
		if err := s.config.Telegram.DeleteWebhook(ctx, credentials); err != nil {
			return "", telegramRefusal(err, i18n.T("Sluice could not remove the webhook: %s", err))
		}
	}
	return next.former, nil
}

// withTakeOver adds to a deed's summary whose webhook was replaced, if any was.
func withTakeOver(summary i18n.Text, formerHost string) i18n.Text {
	if formerHost == "" {
		return summary
	}
	return i18n.T("%s, taking over from the webhook at %s", summary, formerHost)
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
	columns := map[string]any{"updates": r.mode, "forwards": false, "webhook_url": r.url, "webhook_digest": digest(r.secret)}
	if r.former != "" {
		columns["former_webhook"] = r.former
	}
	if err := tx.Table("bots").Where("id = ?", botID).Updates(columns).Error; err != nil {
		return fmt.Errorf("set the updates of bot %d: %w", botID, err)
	}
	return nil
}
