package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// storedWebhook is the address that Sluice set, and the host of the webhook that it last took over from.
type storedWebhook struct{ WebhookURL, FormerWebhook string }

func readStoredWebhook(tx *gorm.DB, botID int64) (storedWebhook, error) {
	stored, _, err := models.ReadOne[storedWebhook](tx.Table("bots").Select("webhook_url", "former_webhook").Where("id = ?", botID))
	if err != nil {
		return storedWebhook{}, fmt.Errorf("read the webhook of bot %d: %w", botID, err)
	}
	return stored, nil
}

// removeOwnWebhook calls Telegram only for a bot that Sluice has set a webhook for, and leaves another program's alone.
func (s *Store) removeOwnWebhook(ctx context.Context, tx *gorm.DB, credentials Credentials) error {
	stored, err := readStoredWebhook(tx, credentials.BotID)
	if err != nil {
		return err
	}
	own := stored.WebhookURL
	if own == "" {
		return nil
	}
	webhook, err := s.config.Telegram.Webhook(ctx, credentials)
	if err == nil && webhook.owner(own) == OwnerSluice {
		err = s.config.Telegram.DeleteWebhook(ctx, credentials)
	}
	if err != nil {
		return telegramRefusal(err, i18n.T("Sluice could not remove the webhook: %s", err))
	}
	if err := tx.Table("bots").Where("id = ? AND webhook_url = ?", credentials.BotID, own).Update("webhook_url", "").Error; err != nil {
		return fmt.Errorf("forget the webhook of bot %d: %w", credentials.BotID, err)
	}
	return nil
}

func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// AdmitWebhookCall returns the bot that a webhook call is for. It refuses, as CodeUnauthorized,
// a wrong secret, an unknown bot and one that has no webhook. It also refuses a call on standby:
// Telegram keeps the update, for whichever installation turns out to be the live one.
func (s *Store) AdmitWebhookCall(ctx context.Context, botID int64, secret string) (Bot, error) {
	// Digests are compared, so the time taken tells nothing of the secret.
	given := digest(secret)
	shared, err, _ := s.admissions.Do(fmt.Sprintf("%d %x", botID, given), func() (any, error) {
		// The others must not fail because this caller has hung up.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), admissionTimeout)
		defer cancel()
		return s.admit(ctx, botID, given)
	})
	b, _ := shared.(Bot)
	return b, err
}

const admissionTimeout = 10 * time.Second

func (s *Store) admit(ctx context.Context, botID int64, secretDigest []byte) (Bot, error) {
	type admitted struct {
		Bot
		Live bool
	}
	row, found, err := models.ReadOne[admitted](s.db.With(ctx).Raw(`
		SELECT *, installation_is_live() AS live FROM bots WHERE id = ? AND updates = ? AND webhook_digest = ?`, botID, UpdatesWebhook, secretDigest))
	switch {
	case err != nil:
		return Bot{}, fmt.Errorf("read bot %d: %w", botID, err)
	case !found:
		return Bot{}, models.Refuse(models.CodeUnauthorized, "The webhook's secret is wrong.")
	case !row.Live:
		return Bot{}, installation.ErrStandby
	}
	return row.Bot, nil
}
