// Package bot holds the connected bots, with their settings, topics and test accounts.
package bot

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Telegram's limits on a bot's messages a second.
const (
	FreeRate = 30
	paidRate = 1000
)

// Bot is a connected bot. It holds no secret: see Store.Credentials.
type Bot struct {
	ID         int64  `json:"id"`
	TelegramID int64  `json:"telegram_id"`
	Username   string `json:"username"`
	Name       string `json:"name"`
	// TokenRevision rises each time an admin sets the token.
	TokenRevision int  `json:"-"`
	Rate          int  `json:"rate"`
	Paid          bool `json:"paid"`
	// ReservedRate is the part of Rate that is left to the team's own program.
	ReservedRate int        `json:"reserved_rate"`
	Updates      UpdateMode `json:"updates"`
	// Forwards says that Updates is off, and that the bot's own program passes them on.
	Forwards bool `json:"-" gorm:"->"`
	Sandbox  bool `json:"sandbox"`
	// Timezone and QuietHours apply to the subscribers who have none of their own.
	Timezone   string     `json:"timezone"`
	QuietHours QuietHours `json:"quiet_hours"`
	// ApprovalAbove is the largest audience that needs no second person; nil means any.
	ApprovalAbove *int `json:"approval_above"`
	// WelcomeText is Telegram HTML that answers /start; empty means the built-in greeting.
	WelcomeText         string              `json:"welcome_text"`
	WelcomeTranslations models.Translations `json:"welcome_translations"`
	// StopWords are the bot's own words that unsubscribe, in addition to BuiltInStopWords.
	StopWords []string `json:"stop_words" gorm:"serializer:json"`
	// HearForwardedStopWords lets stop words count although Updates is off.
	HearForwardedStopWords bool `json:"hear_forwarded_stop_words"`
	// Inbox says that what people write is kept. It is InboxChoice or, without one, whether Sluice takes the updates.
	Inbox       bool  `json:"inbox" gorm:"->"`
	InboxChoice *bool `json:"-"`
	// Acknowledge has the bot say, at most once a day, that a message has arrived.
	Acknowledge bool `json:"acknowledge"`
	// Acknowledgement is plain text; empty means the built-in phrase.
	Acknowledgement             string              `json:"acknowledgement"`
	AcknowledgementTranslations models.Translations `json:"acknowledgement_translations"`
	CreatedAt                   time.Time           `json:"created_at" gorm:"->"`
	// DisconnectedAt is nil while the bot is connected.
	DisconnectedAt *time.Time `json:"disconnected_at" gorm:"->"`
}

// Handle is the bot's username as people write it.
func (b Bot) Handle() string { return "@" + b.Username }

// Link opens the bot's chat in Telegram.
func (b Bot) Link() string { return "https://t.me/" + b.Username }

// Config is what a Store needs beside the database.
type Config struct {
	// SecretKey encrypts the tokens.
	SecretKey string
	// PublicURL is where Telegram reaches Sluice. Without it there are no webhooks.
	PublicURL string
	Telegram  Telegram
	// CheckWelcome refuses a welcome text that Telegram would refuse.
	CheckWelcome func(html string) error
	// Menus are published for a bot whose updates Sluice answers.
	Menus []Menu
}

// Store holds the use cases on bots.
type Store struct {
	db     *models.DB
	config Config
	vault  vault
	// admissions lets the webhook calls that come at once share one read.
	admissions singleflight.Group
}

// NewStore returns a Store.
func NewStore(db *models.DB, config Config) *Store {
	config.PublicURL = strings.TrimRight(config.PublicURL, "/")
	return &Store{db: db, config: config, vault: vault{secretKey: config.SecretKey}}
}

// Find reads a bot, or refuses as CodeNotFound.
func Find(tx *gorm.DB, id int64) (Bot, error) {
	b, found, err := models.ReadOne[Bot](tx.Where("id = ?", id))
	if err != nil {
		return Bot{}, fmt.Errorf("read bot %d: %w", id, err)
	}
	if !found {
		return Bot{}, models.NotFound("There is no such bot.")
	}
	return b, nil
}

// Lock is Find that keeps the bot from changing until tx ends.
func Lock(tx *gorm.DB, id int64) (Bot, error) {
	// This strength lets rows that refer to the bot be inserted meanwhile.
	return Find(tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), id)
}

// Get reads a bot.
func (s *Store) Get(ctx context.Context, actor account.Actor, id int64) (Bot, error) {
	if err := actor.RequireOnBot(account.SeeBots, id); err != nil {
		return Bot{}, err
	}
	return Find(s.db.With(ctx), id)
}

// List reads the bots that the actor may see, oldest first.
func (s *Store) List(ctx context.Context, actor account.Actor) ([]Bot, error) {
	return s.listAfter(ctx, actor, 0, -1)
}

// Page is List, a page at a time.
func (s *Store) Page(ctx context.Context, actor account.Actor, request models.PageRequest) (models.Page[Bot], error) {
	return models.ReadPage(request, 0, func(b Bot) int64 { return b.ID }, func(after int64, limit int) ([]Bot, error) {
		return s.listAfter(ctx, actor, after, limit)
	})
}

func (s *Store) listAfter(ctx context.Context, actor account.Actor, after int64, limit int) ([]Bot, error) {
	permitted, err := actor.PermittedBots(account.SeeBots)
	if err != nil {
		return nil, err
	}
	var bots []Bot
	err = s.db.With(ctx).Where(permitted.Condition("id")).Where("id > ?", after).Order("id").Limit(limit).Find(&bots).Error
	if err != nil {
		return nil, fmt.Errorf("list bots: %w", err)
	}
	return bots, nil
}

// change runs work on a locked bot, audits the deed that it returns, tells
// the other processes, and returns the bot as it then is. A deed with no
// summary says that there was nothing to do.
func (s *Store) change(ctx context.Context, actor account.Actor, id int64, work func(tx *gorm.DB, b Bot) (account.Deed, error)) (Bot, error) {
	var b Bot
	err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		if b, err = Lock(tx, id); err != nil {
			return err
		}
		if err := actor.Seen.Require(b.Facts()); err != nil {
			return err
		}
		deed, err := work(tx, b)
		if err != nil || deed.Summary.IsZero() {
			return err
		}
		b, err = auditAndNotify(tx, actor, id, deed)
		return err
	})
	return b, err
}

// auditAndNotify records a change, signals it to every process, and reads the bot again.
func auditAndNotify(tx *gorm.DB, actor account.Actor, id int64, deed account.Deed) (Bot, error) {
	deed.BotID = id
	if err := account.Audit(tx, actor, deed); err != nil {
		return Bot{}, err
	}
	if err := models.Notify(tx, models.BotChanged, id); err != nil {
		return Bot{}, err
	}
	return Find(tx, id)
}
