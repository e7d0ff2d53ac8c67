package simulator

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
)

// BotConfig describes a bot. The zero value is a bot with a made-up token and
// username, no limits, no latency and no Stars.
type BotConfig struct {
	Token    string
	Username string
	Limits   Limits
	// Latency passes between carrying a call out and answering it.
	Latency time.Duration
	Stars   int64
}

// Bot is one bot's side of Telegram: its chats, updates, limits and ledger.
type Bot struct {
	life  context.Context
	user  gotgbot.User
	epoch time.Time

	// hookMu lets a hook use a seeded generator without a lock of its own.
	hookMu sync.Mutex

	mu         sync.Mutex
	token      string
	revoked    bool
	latency    time.Duration
	starTenths int64
	commands   map[menuSlot][]gotgbot.BotCommand
	chats      map[int64]*chat
	presses    map[string]*CallbackAnswer
	files      map[string]File
	serving    FileServing
	limiter    limiter
	script     script
	ledger     ledger
	queue      queue
	webhook    webhook
}

func newBot(life context.Context, id int64, config BotConfig) *Bot {
	return &Bot{
		life: life,
		user: gotgbot.User{
			Id: id, IsBot: true, FirstName: "Simulated bot", CanJoinGroups: true,
			Username: cmp.Or(config.Username, fmt.Sprintf("simulated_%d_bot", id)),
		},
		epoch:      time.Now(),
		token:      config.Token,
		latency:    config.Latency,
		starTenths: config.Stars * 10,
		commands:   map[menuSlot][]gotgbot.BotCommand{},
		chats:      map[int64]*chat{},
		presses:    map[string]*CallbackAnswer{},
		files:      map[string]File{},
		limiter:    limiter{limits: config.Limits, chats: map[int64]bucket{}, chatWaits: map[int64]time.Duration{}},
		ledger:     newLedger(),
		queue:      newQueue(),
	}
}

// clock is the bot's age: a third of a time.Time's size, and monotonic.
func (b *Bot) clock() time.Duration { return time.Since(b.epoch) }

// ID returns the bot's Telegram id.
func (b *Bot) ID() int64 { return b.user.Id }

// Username returns the bot's username, without the @.
func (b *Bot) Username() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.user.Username
}

// Rename changes the bot's username and name, as its owner can at any time. Telegram tells nobody.
func (b *Bot) Rename(username, name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.user.Username, b.user.FirstName = username, name
}

// Token returns the token issued last.
func (b *Bot) Token() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.token
}

// RevokeToken makes every call a 401 until IssueToken.
func (b *Bot) RevokeToken() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.revoked = true
}

// IssueToken replaces the token with a new one for the same bot.
func (b *Bot) IssueToken() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.token, b.revoked = newToken(b.user.Id), false
	return b.token
}

func (b *Bot) accepts(token string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.revoked && token == b.token
}

// SetLatency changes how long answers take.
func (b *Bot) SetLatency(latency time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.latency = latency
}

// SetStars changes the bot's balance.
func (b *Bot) SetStars(stars int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.starTenths = stars * 10
}

func (b *Bot) getMe(*request) answer { return success(b.user) }

func (b *Bot) getMyStarBalance(*request) answer {
	return success(gotgbot.StarAmount{Amount: b.starTenths / 10, NanostarAmount: b.starTenths % 10 * 1e8})
}
