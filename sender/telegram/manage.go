package telegram

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
)

var _ bot.Telegram = (*Client)(nil)

// Identify asks whose token this is.
func (c *Client) Identify(ctx context.Context, credentials bot.Credentials) (bot.Identity, error) {
	user, err := c.API(credentials).GetMeWithContext(ctx, nil)
	// A bare "Not Found" is the answer to a malformed token.
	if refusal, ok := errors.AsType[*gotgbot.TelegramError](err); ok && refusal.Code == http.StatusNotFound && bareCause(refusal.Description) == "not found" {
		return bot.Identity{}, bot.ErrTokenRefused
	}
	if err != nil {
		return bot.Identity{}, asBotError(err)
	}
	if user.Id == 0 || user.Username == "" {
		return bot.Identity{}, errors.New("the answer to getMe names no bot")
	}
	return bot.Identity{TelegramID: user.Id, Username: user.Username, Name: user.FirstName}, nil
}

// Webhook asks where the bot's updates go.
func (c *Client) Webhook(ctx context.Context, credentials bot.Credentials) (bot.Webhook, error) {
	info, err := c.API(credentials).GetWebhookInfoWithContext(ctx, nil)
	if err != nil {
		return bot.Webhook{}, asBotError(err)
	}
	// Many programs put the token into their webhook's address.
	webhook := bot.Webhook{
		URL:            credentials.Token.Mask(info.Url),
		PendingUpdates: info.PendingUpdateCount,
		LastError:      c.botClient(credentials).describe(info.LastErrorMessage),
	}
	if info.LastErrorDate != 0 {
		webhook.LastErrorAt = new(time.Unix(info.LastErrorDate, 0))
	}
	return webhook, nil
}

// webhookConnections is the most that Telegram allows. Each brings one update at a time,
// and the calls that overlap share a transaction, so the default of 40 would cap intake.
const webhookConnections = 100

// SetWebhook sends the bot's updates to url.
func (c *Client) SetWebhook(ctx context.Context, credentials bot.Credentials, url, secret string) error {
	// An empty list restores the default. Left out, it would stay as the bot's last
	// program set it, perhaps without blocks.
	options := &gotgbot.SetWebhookOpts{SecretToken: secret, AllowedUpdates: []string{}, MaxConnections: webhookConnections}
	// Telegram takes one such call a second, and an admin may save twice.
	return asBotError(Retry(ctx, func() error {
		_, err := c.API(credentials).SetWebhookWithContext(ctx, url, options)
		return err
	}))
}

// DeleteWebhook removes the webhook and keeps the updates that wait.
func (c *Client) DeleteWebhook(ctx context.Context, credentials bot.Credentials) error {
	_, err := c.API(credentials).DeleteWebhookWithContext(ctx, nil)
	return asBotError(err)
}

// StarBalance reads the bot's whole Stars.
func (c *Client) StarBalance(ctx context.Context, credentials bot.Credentials) (int64, error) {
	balance, err := c.API(credentials).GetMyStarBalanceWithContext(ctx, nil)
	if err != nil {
		return 0, asBotError(err)
	}
	return balance.Amount, nil
}

// asBotError turns an error of a call through API into one that bot.Telegram promises.
func asBotError(err error) error {
	refusal, ok := errors.AsType[*gotgbot.TelegramError](err)
	switch {
	case !ok:
		return err
	case refusesToken(refusal.Code, refusal.Description):
		return bot.ErrTokenRefused
	default:
		return errors.New("Telegram answered “" + refusal.Description + "”.")
	}
}

// IntakeFault says why a getUpdates call through API failed.
func IntakeFault(err error) bot.FaultKind {
	refusal, ok := errors.AsType[*gotgbot.TelegramError](err)
	switch {
	case !ok:
		return bot.FaultOther
	case refusesToken(refusal.Code, refusal.Description):
		return bot.FaultTokenRefused
	case refusal.Code != http.StatusConflict:
		return bot.FaultOther
	case strings.Contains(strings.ToLower(refusal.Description), "webhook"):
		return bot.FaultWebhookSet
	default:
		return bot.FaultOtherPoller
	}
}
