package bot

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Telegram keeps reporting a webhook's last error long after it has passed.
const webhookErrorWindow = 10 * time.Minute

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
	// Fault is set only for polling. What is wrong with a webhook shows in Webhook and Owner.
	Fault *IntakeFault `json:"polling_fault"`
}

// Diagnose checks that a bot's token can be decrypted, that Telegram accepts it, and that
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
	d.Summary, d.Healthy = d.summarize(b.Updates)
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
		return Diagnosis{}, telegramRefusal(err, i18n.T("Sluice could not ask Telegram where the bot's updates go: %s", err))
	}
	stored, err := readStoredWebhook(tx, b.ID)
	if err != nil {
		return Diagnosis{}, err
	}
	d := Diagnosis{Webhook: webhook, Owner: webhook.owner(stored.WebhookURL), FormerWebhook: stored.FormerWebhook}
	if d.Owner == OwnerOther {
		d.Webhook.URL = webhook.host()
	}
	return d, nil
}

func (d Diagnosis) summarize(mode UpdateMode) (summary i18n.Text, healthy bool) {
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
	return w.PendingUpdates > 0 && w.LastErrorAt != nil && time.Since(*w.LastErrorAt) < webhookErrorWindow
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
		return 0, telegramRefusal(err, i18n.T("Sluice could not read the Star balance: %s", err))
	}
	return stars, nil
}
