package bot

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// ErrTokenRefused is what a Telegram returns when the token is at fault.
var ErrTokenRefused = errors.New("the token was refused")

// Telegram is the part of the Bot API that managing a bot needs. Each call
// ends within seconds, and its error never holds the token.
type Telegram interface {
	// IsOfficial reports whether the server is Telegram's own. A self-hosted one may have other rules.
	IsOfficial() bool
	Identify(ctx context.Context, credentials Credentials) (Identity, error)
	Webhook(ctx context.Context, credentials Credentials) (Webhook, error)
	SetWebhook(ctx context.Context, credentials Credentials, url, secret string) error
	DeleteWebhook(ctx context.Context, credentials Credentials) error
	// Menus returns the commands in each slot.
	Menus(ctx context.Context, credentials Credentials, slots []MenuSlot) ([][]Command, error)
	// SetMenu removes a menu that has no commands.
	SetMenu(ctx context.Context, credentials Credentials, menu Menu) error
	StarBalance(ctx context.Context, credentials Credentials) (int64, error)
	// Download returns once the file begins to arrive. It refuses a file that cannot be had as one of the ErrFile errors.
	Download(ctx context.Context, credentials Credentials, fileID string) (Download, error)
}

// Identity is who a token belongs to.
type Identity struct {
	TelegramID     int64
	Username, Name string
}

func (i Identity) storable() Identity {
	i.Username, i.Name = models.Storable(i.Username, 64), models.Storable(i.Name, 128)
	return i
}

// Webhook is what Telegram reports about a bot's webhook.
type Webhook struct {
	// URL is empty if the bot has no webhook. Another program's can hold a
	// secret, so a Diagnosis has only its host.
	URL string `json:"url"`
	// PendingUpdates wait at Telegram to come in. They are not messages to send.
	PendingUpdates int64      `json:"pending_updates"`
	LastError      string     `json:"last_error"`
	LastErrorAt    *time.Time `json:"last_error_at"`
}

// owner says whose it is, given the address that Sluice set.
func (w Webhook) owner(ownURL string) WebhookOwner {
	switch w.URL {
	case "":
		return OwnerNobody
	case ownURL:
		return OwnerSluice
	}
	return OwnerOther
}

// Telegram takes addresses that url.Parse does not, such as one with no scheme.
var hostOfAddress = regexp.MustCompile(`^(?:[A-Za-z]+://)?(?:[^/?#]*@)?([^/?#]*)`)

func (w Webhook) host() string {
	return cmp.Or(models.Storable(hostOfAddress.FindStringSubmatch(w.URL)[1], 300), "an unknown host")
}

// telegramRefusal turns a failed call into a refusal. A standby and a refused
// token have messages of their own, and every other failure gets the given one.
func telegramRefusal(err error, message i18n.Text) error {
	if errors.Is(err, installation.ErrStandby) {
		return installation.ErrStandby
	}
	if errors.Is(err, ErrTokenRefused) {
		return models.Conflict("Telegram no longer accepts this bot's token. Get a new one from @BotFather and replace it on the bot's page.")
	}
	return &models.Error{Code: models.CodeUnavailable, Message: message}
}
