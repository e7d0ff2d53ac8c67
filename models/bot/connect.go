package bot

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Connection is a request to connect a bot.
type Connection struct {
	Token string `json:"token"`
	// Rate is FreeRate if nil.
	Rate *int `json:"rate"`
	Paid bool `json:"paid"`
	UpdateChoice
	// Sandbox marks a bot that lives on the simulator.
	Sandbox bool `json:"-"`
}

// Candidate is a bot whose token Telegram has accepted, and that is yet to be stored.
type Candidate struct {
	bot     Bot
	token   Token
	request Connection
}

// Handle is the bot's username as people write it.
func (c Candidate) Handle() string { return c.bot.Handle() }

// Identify checks a request, and its token with Telegram. It is the first step of connection.Store.Connect.
func (s *Store) Identify(ctx context.Context, actor account.Actor, request Connection) (Candidate, error) {
	if err := actor.RequireOnInstallation(account.ManageBots); err != nil {
		return Candidate{}, err
	}
	token, err := ParseToken(request.Token)
	if err != nil {
		return Candidate{}, err
	}
	b := Bot{Rate: FreeRate, Paid: request.Paid, Updates: request.Updates, Sandbox: request.Sandbox}
	if request.Rate != nil {
		b.Rate = *request.Rate
	}
	if err := b.checkRates(); err != nil {
		return Candidate{}, err
	}
	if err := s.checkMode(b, request.Updates); err != nil {
		return Candidate{}, err
	}
	identity, err := s.identify(ctx, Credentials{Sandbox: b.Sandbox, Token: token})
	if err != nil {
		return Candidate{}, err
	}
	b.TelegramID, b.Username, b.Name = identity.TelegramID, identity.Username, identity.Name
	return Candidate{bot: b, token: token, request: request}, nil
}

// Add stores a new bot, and tells Telegram where its updates go. One that is stored already
// is CodeConflict. The caller passes the erasures on to it in the same transaction.
func (s *Store) Add(ctx context.Context, actor account.Actor, c Candidate) (Bot, error) {
	return s.connect(ctx, actor, c, func(tx *gorm.DB) (int64, error) { return s.insert(tx, c.bot, c.token) })
}

// Reconnect gives the bot that LockDisconnected found its token again, and tells Telegram
// where its updates go. The caller has wound up its work in the same transaction.
func (s *Store) Reconnect(ctx context.Context, actor account.Actor, id int64, c Candidate) (Bot, error) {
	return s.connect(ctx, actor, c, func(tx *gorm.DB) (int64, error) { return id, s.markReconnected(tx, id, c) })
}

func (s *Store) connect(ctx context.Context, actor account.Actor, c Candidate, store func(tx *gorm.DB) (id int64, err error)) (Bot, error) {
	if err := actor.RequireOnInstallation(account.ManageBots); err != nil {
		return Bot{}, err
	}
	b := c.bot
	err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if b.ID, err = store(tx); err != nil {
			return err
		}
		summary := connectedSummary(b)
		if b.Updates != UpdatesOff {
			formerHost, err := s.routeUpdates(ctx, tx, b, Credentials{BotID: b.ID, Sandbox: b.Sandbox, Token: c.token}, c.request.UpdateChoice)
			if err != nil {
				return err
			}
			summary = withTakeOver(summary, formerHost)
		}
		b, err = auditAndNotify(tx, actor, b.ID, account.Deed{Action: "bot.connect", Summary: summary})
		return err
	})
	return b, err
}

func connectedSummary(b Bot) i18n.Text {
	switch b.Updates {
	case UpdatesPoll:
		return i18n.T("Connected %s, with updates by polling", b.Handle())
	case UpdatesWebhook:
		return i18n.T("Connected %s, with updates by webhook", b.Handle())
	default:
		return i18n.T("Connected %s, with updates off", b.Handle())
	}
}

// PublishMenusAfterConnect publishes the menus of a bot that has just been connected, if Sluice
// answers its updates. It calls Telegram, and ignores a failure: commands work without a menu.
func (s *Store) PublishMenusAfterConnect(ctx context.Context, b Bot) { s.syncMenus(ctx, b, UpdatesOff) }

func (s *Store) identify(ctx context.Context, credentials Credentials) (Identity, error) {
	identity, err := s.config.Telegram.Identify(ctx, credentials)
	if errors.Is(err, ErrTokenRefused) {
		return Identity{}, models.Invalid("token", "Telegram does not accept this token. It is mistyped or was revoked: copy the current one from @BotFather.")
	}
	if err != nil {
		return Identity{}, telegramRefusal(err, i18n.T("Sluice could not check the token with Telegram: %s", err))
	}
	return identity.storable(), nil
}

func (s *Store) insert(tx *gorm.DB, b Bot, token Token) (int64, error) {
	sealed, err := s.vault.seal(b, token)
	if err != nil {
		return 0, err
	}
	row := sealedRow{Bot: b, SealedToken: sealed}
	err = tx.Table("bots").Select("telegram_id", "username", "name", "sealed_token", "rate", "paid", "updates", "sandbox").Create(&row).Error
	if models.Violates(err, "bots_connected_once") {
		return 0, models.Conflict("%s is connected already. To give it a new token, replace the token on its page.", b.Handle())
	}
	if err != nil {
		return 0, fmt.Errorf("store bot %s: %w", b.Handle(), err)
	}
	return row.ID, nil
}

// ReplaceToken stores a working token of the same bot, which lifts a hold that
// a refused token put on its lane. It works even if the old token cannot be decrypted.
// It asks Telegram about the token while it has the bot's row locked.
func (s *Store) ReplaceToken(ctx context.Context, actor account.Actor, id int64, pasted string) (Bot, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, err
	}
	token, err := ParseToken(pasted)
	if err != nil {
		return Bot{}, err
	}
	return s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		if b.Disconnected() {
			return account.Deed{}, ErrDisconnected
		}
		identity, err := s.identify(ctx, Credentials{BotID: id, Sandbox: b.Sandbox, Token: token})
		if err != nil {
			return account.Deed{}, err
		}
		if identity.TelegramID != b.TelegramID {
			return account.Deed{}, models.Invalid("token", "This token belongs to @%s, not to %s. Subscribers belong to one bot, so the token must be of the same bot.", identity.Username, b.Handle())
		}
		if err := s.vault.store(tx, b, token); err != nil {
			return account.Deed{}, err
		}
		b.TokenRevision++
		b.Username, b.Name = identity.Username, identity.Name
		if err := tx.Table("bots").Select("token_revision", "username", "name").Updates(&b).Error; err != nil {
			return account.Deed{}, fmt.Errorf("replace the token of bot %d: %w", id, err)
		}
		return account.Deed{Action: "bot.replace_token", Summary: i18n.T("Replaced the token of @%s", identity.Username)}, restartIntake(tx, id)
	})
}
