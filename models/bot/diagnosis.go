package bot

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Telegram keeps reporting a webhook's last error long after it has passed.
const webhookErrorMatters = 10 * time.Minute

// WebhookOwner is whose webhook a bot has.
type WebhookOwner string

// The owners.
const (
	OwnerNobody WebhookOwner = "nobody"
	OwnerSluice WebhookOwner = "sluice"
	OwnerOther  WebhookOwner = "other"
)

// Diagnosis is the state of a bot's updates, as Telegram and Sluice see it.
type Diagnosis struct {
	// Healthy is false if an admin should act; Summary says how, in plain words.
	Healthy bool         `json:"healthy"`
	Summary i18n.Text    `json:"summary"`
	Webhook Webhook      `json:"webhook"`
	Owner   WebhookOwner `json:"webhook_owner"`
	// FormerWebhook is the host of the webhook that Sluice last took over from.
	FormerWebhook string `json:"former_webhook"`
	// Fault is of polling alone: Webhook and Owner show a webhook's.
	Fault *IntakeFault `json:"polling_fault"`
}

// Diagnose checks that a bot's token opens, that Telegram accepts it, and that
// its updates go where the mode says. The first two fail as a refusal.
func (s *Store) Diagnose(ctx context.Context, actor account.Actor, id int64) (Diagnosis, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Diagnosis{}, err
	}
	b, credentials, err := s.findWithCredentials(ctx, id)
	if err != nil {
		return Diagnosis{}, err
	}
	d, err := s.inspect(ctx, s.db.With(ctx), b, credentials)
	if err != nil {
		return Diagnosis{}, err
	}
	intake, err := readIntake(s.db.With(ctx), id)
	if err != nil {
		return Diagnosis{}, err
	}
	// Having no listener is left out: doctor also runs while the servers are stopped.
	if b.Updates == UpdatesPoll && intake.IntakeFault != "" {
		d.Fault = intake.Fault(intake.Now)
	}
	d.Summary, d.Healthy = d.judge(b.Updates)
	swaps, err := readSwaps(s.db.With(ctx), id)
	if err != nil {
		return Diagnosis{}, err
	}
	if b.Updates == UpdatesOff && len(swaps) > 0 {
		d.Summary = i18n.Sentences(d.Summary, i18n.T("It could not put the bot's earlier command menu back: save the mode again."))
		d.Healthy = false
	}
	return d, nil
}

// inspect asks Telegram for the bot's webhook, and finds out whose it is.
func (s *Store) inspect(ctx context.Context, tx *gorm.DB, b Bot, credentials Credentials) (Diagnosis, error) {
	webhook, err := s.config.Telegram.Webhook(ctx, credentials)
	if err != nil {
		return Diagnosis{}, telegramRefusal("ask Telegram where the bot's updates go", err)
	}
	var stored struct{ WebhookURL, FormerWebhook string }
	if err := tx.Raw(`SELECT webhook_url, former_webhook FROM bots WHERE id = ?`, b.ID).Scan(&stored).Error; err != nil {
		return Diagnosis{}, fmt.Errorf("read the webhook of bot %d: %w", b.ID, err)
	}
	d := Diagnosis{Webhook: webhook, Owner: webhook.owner(stored.WebhookURL), FormerWebhook: stored.FormerWebhook}
	if d.Owner == OwnerOther {
		d.Webhook.URL = webhook.host()
	}
	return d, nil
}

func (d Diagnosis) judge(mode UpdateMode) (summary i18n.Text, healthy bool) {
	switch {
	case mode == UpdatesOff && d.Owner == OwnerOther:
		return i18n.T("Another program gets the updates, through its webhook. Sluice only sends."), true
	case mode == UpdatesOff && d.Owner == OwnerSluice:
		return i18n.T("Sluice's earlier webhook is still set, so no program gets the updates. Save the mode again to remove it."), false
	case mode == UpdatesOff:
		return i18n.T("The bot has no webhook, so its updates go to whichever program polls for them. Sluice only sends."), true
	case d.Owner == OwnerOther:
		return FaultWebhookReplaced.Explain(), false
	case d.Fault != nil:
		return d.Fault.Kind.Explain(), false
	case mode == UpdatesPoll:
		return i18n.T("Sluice polls Telegram for the updates, and no webhook is in the way."), true
	case d.Owner == OwnerNobody:
		return FaultWebhookRemoved.Explain(), false
	case d.Webhook.failing():
		return FaultWebhookFailing.Explain(), false
	default:
		return i18n.T("Telegram delivers the updates to Sluice's webhook."), true
	}
}

func (w Webhook) failing() bool {
	return w.PendingUpdates > 0 && w.LastErrorAt != nil && time.Since(*w.LastErrorAt) < webhookErrorMatters
}

// StarBalance asks Telegram how many Stars the bot has.
func (s *Store) StarBalance(ctx context.Context, actor account.Actor, botID int64) (int64, error) {
	if err := actor.RequireOnBot(account.InspectBots, botID); err != nil {
		return 0, err
	}
	credentials, err := s.Credentials(ctx, botID)
	if err != nil {
		return 0, err
	}
	stars, err := s.config.Telegram.StarBalance(ctx, credentials)
	if err != nil {
		return 0, telegramRefusal("read the Star balance", err)
	}
	return stars, nil
}
