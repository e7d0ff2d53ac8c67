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

// Candidate is a bot that Telegram has vouched for, and that is yet to be stored.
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
	return s.connect(ctx, actor, c, func(tx *gorm.DB) (int64, error) { return id, s.bringBack(tx, id, c) })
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
		summary := i18n.T("Connected %s, with updates %s", b.Handle(), b.Updates.phrase())
		if b.Updates != UpdatesOff {
			note, err := s.routeUpdates(ctx, tx, b, Credentials{BotID: b.ID, Sandbox: b.Sandbox, Token: c.token}, c.request.UpdateChoice)
			if err != nil {
				return err
			}
			summary = i18n.T("%s%s", summary, note)
		}
		b, err = announce(tx, actor, b.ID, account.Deed{Action: "bot.connect", Summary: summary})
		return err
	})
	return b, err
}

// OfferMenus publishes the menus of a bot that has just been connected, if Sluice answers
// its updates. It calls Telegram, and a failure is left for the bot's diagnosis to show.
func (s *Store) OfferMenus(ctx context.Context, b Bot) { s.followWithMenus(ctx, b, UpdatesOff) }

func (s *Store) identify(ctx context.Context, credentials Credentials) (Identity, error) {
	identity, err := s.config.Telegram.Identify(ctx, credentials)
	if errors.Is(err, ErrTokenRefused) {
		return Identity{}, models.Invalid("token", "Telegram does not accept this token. It is mistyped or was revoked: copy the current one from @BotFather.")
	}
	if err != nil {
		return Identity{}, telegramRefusal("check the token with Telegram", err)
	}
	return identity.storable(), nil
}

func (s *Store) insert(tx *gorm.DB, b Bot, token Token) (int64, error) {
	sealed, err := s.vault.seal(b, token)
	if err != nil {
		return 0, err
	}
	err = tx.Raw(`
		INSERT INTO bots (telegram_id, username, name, sealed_token, rate, paid, updates, sandbox)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		b.TelegramID, b.Username, b.Name, sealed, b.Rate, b.Paid, b.Updates, b.Sandbox).Scan(&b.ID).Error
	if models.Violates(err, "bots_connected_once") {
		return 0, models.Conflict("%s is connected already. To give it a new token, replace the token on its page.", b.Handle())
	}
	if err != nil {
		return 0, fmt.Errorf("store bot %s: %w", b.Handle(), err)
	}
	return b.ID, nil
}

// ReplaceToken stores a working token of the same bot, which lifts a hold that
// a refused token put on its lane. It does not need the old token to open.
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
		err = tx.Exec(`UPDATE bots SET token_revision = token_revision + 1, username = ?, name = ? WHERE id = ?`,
			identity.Username, identity.Name, id).Error
		if err != nil {
			return account.Deed{}, fmt.Errorf("replace the token of bot %d: %w", id, err)
		}
		return account.Deed{Action: "bot.replace_token", Summary: i18n.T("Replaced the token of @%s", identity.Username)}, restartIntake(tx, id)
	})
}
