package subscriber

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// BotName names a bot.
type BotName struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
}

// Handle is the bot's username as people write it.
func (b BotName) Handle() string { return "@" + b.Username }

// Scope says which bots a person's request covers.
type Scope string

// The scopes. Empty is EveryBot.
const (
	EveryBot Scope = "every_bot"
	ThisBot  Scope = "this_bot"
)

// botsInScope returns, by id, the bots that a request made through one covers.
// The sandbox's people are made up, so a request there spares a real person who has the same id.
func botsInScope(tx *gorm.DB, actor account.Actor, botID int64, scope Scope) (bots []BotName, err error) {
	covered := actor.Bots
	switch scope {
	case EveryBot, "":
	case ThisBot:
		covered = account.OnlyBots(botID)
	default:
		return nil, models.Invalid("scope", "%.20q is not a scope. Use every_bot or this_bot.", scope)
	}
	err = tx.Raw(`
		SELECT id, username FROM bots WHERE ? AND (sandbox OR NOT (SELECT sandbox FROM bots WHERE id = ?)) ORDER BY id`,
		covered.Condition("id"), botID).Scan(&bots).Error
	if err != nil {
		return nil, fmt.Errorf("list the bots of a request: %w", err)
	}
	return bots, nil
}

func idsOf(bots []BotName) []int64 {
	ids := make([]int64, len(bots))
	for i, b := range bots {
		ids[i] = b.ID
	}
	return ids
}

// Presence is where a chat stands with one bot.
type Presence struct {
	BotName
	Topics []string `json:"topics"`
	// Known says that the bot has the chat among its subscribers, in any status.
	Known bool `json:"-"`
	// Left says that it has opted out of every topic, and joined none since.
	Left bool `json:"-"`
}

// Whereabouts is where a chat stands with one bot, and with the others that the actor may see.
type Whereabouts struct {
	ChatID int64
	Here   Presence
	Others []Presence
}

// Knowing returns the other bots that know the chat.
func (w Whereabouts) Knowing() []Presence {
	return slices.DeleteFunc(slices.Clone(w.Others), func(p Presence) bool { return !p.Known })
}

// Subscribed returns the other bots of which the chat has a topic.
func (w Whereabouts) Subscribed() []Presence {
	return slices.DeleteFunc(append([]Presence{}, w.Others...), func(p Presence) bool { return len(p.Topics) == 0 })
}

// Whereabouts answers any role. No bot need know the chat.
func (s *Store) Whereabouts(ctx context.Context, actor account.Actor, botID, chatID int64) (Whereabouts, error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.LookUpChats, botID); err != nil {
		return Whereabouts{}, err
	}
	return whereabouts(s.db.With(ctx), actor, botID, chatID)
}

func whereabouts(tx *gorm.DB, actor account.Actor, botID, chatID int64) (Whereabouts, error) {
	w := Whereabouts{ChatID: chatID}
	bots, err := botsInScope(tx, actor, botID, EveryBot)
	if err != nil {
		return w, err
	}
	for _, b := range bots {
		presence, err := presenceWith(tx, b, chatID)
		switch {
		case err != nil:
			return w, err
		case b.ID == botID:
			w.Here = presence
		default:
			w.Others = append(w.Others, presence)
		}
	}
	return w, nil
}

func presenceWith(tx *gorm.DB, b BotName, chatID int64) (Presence, error) {
	presence := Presence{BotName: b}
	chatID, err := CurrentChatID(tx, b.ID, chatID)
	if err != nil {
		return presence, err
	}
	type standing struct {
		Topics  []string `gorm:"serializer:json"`
		Choices choices  `gorm:"serializer:json"`
	}
	chat, found, err := models.ReadOne[standing](tx.Raw(`
		SELECT choices, `+topicKeysSQL+` AS topics
		FROM subscribers s WHERE bot_id = ? AND chat_id = ?`, b.ID, chatID))
	if err != nil {
		return presence, fmt.Errorf("read a chat's topics: %w", err)
	}
	presence.Topics, presence.Known, presence.Left = chat.Topics, found, chat.Choices.leftAll()
	return presence, nil
}
