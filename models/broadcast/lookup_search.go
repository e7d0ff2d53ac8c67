package broadcast

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// maxMatches allows for an address that a family shares. A value that more
// people have, such as a plan, would give support a list of people.
const maxMatches = 3

// Match is a chat that a search found other than by its id or its username.
type Match struct {
	Bot    subscriber.BotName `json:"bot"`
	ChatID int64              `json:"chat_id"`
	Name   i18n.Text          `json:"name"`
	// Either the chat has the value as its Attribute, or was sent the direct message MessageID with that key.
	Attribute string `json:"attribute,omitempty"`
	MessageID int64  `json:"message_id,omitempty"`

	message outbox.DirectDelivery
}

// findings are what a Question leads to.
type findings struct {
	chat      chatRecord
	otherBots []subscriber.BotName
	matches   []Match
	// named says that the question has the chat's id or username. Otherwise it is the first of the matches.
	named bool
}

// search takes what was typed for a chat, else for a sender's key, else for the value of an attribute. A key
// costs nothing to try, so it is reported beside a chat too: an order's number can be someone's chat id.
func (s *Store) search(ctx context.Context, actor account.Actor, q Question) (f findings, err error) {
	tx := s.db.With(ctx)
	if q.Chat, err = models.RequiredText("chat", i18n.T("chat"), q.Chat, subscriber.MaxNameLength); err != nil {
		return f, err
	}
	bots, err := botsToSearch(tx, actor)
	if err != nil {
		return f, err
	}
	var unknown error
	f.chat, f.otherBots, unknown = q.findChat(tx, actor, bots)
	if f.named = unknown == nil; !f.named && models.CodeOf(unknown) != models.CodeNotFound {
		return f, unknown
	}
	searched := slices.DeleteFunc(slices.Clone(bots), func(b subscriber.BotName) bool { return q.BotID != 0 && b.ID != q.BotID })
	if f.matches, err = matchesByKey(tx, actor, searched, q.Chat); err != nil || f.named {
		return f, err
	}
	if len(f.matches) == 0 && len(searched) > 0 {
		if f.matches, err = s.matchesByAttribute(ctx, searched, q.Chat); err != nil {
			return f, err
		}
	}
	if len(f.matches) == 0 {
		return f, unknown
	}
	first := Question{Chat: strconv.FormatInt(f.matches[0].ChatID, 10), BotID: f.matches[0].Bot.ID}
	f.chat, f.otherBots, err = first.findChat(tx, actor, bots)
	return f, err
}

func matchesByKey(tx *gorm.DB, actor account.Actor, bots []subscriber.BotName, key string) (matches []Match, err error) {
	for _, b := range bots {
		messages, err := outbox.DirectSearch{BotID: b.ID, Key: key}.Read(tx, actor, math.MaxInt64, 1)
		if err != nil {
			return nil, err
		}
		for _, message := range messages {
			match, err := readMatch(tx, b, message.ChatID)
			if err != nil {
				return nil, err
			}
			match.MessageID, match.message = message.ID, message
			matches = append(matches, match)
		}
	}
	return matches, nil
}

// matchesByAttribute gives a chat once, with the first of the bots that has the value for it.
func (s *Store) matchesByAttribute(ctx context.Context, bots []subscriber.BotName, value string) (matches []Match, err error) {
	botIDs := make([]int64, len(bots))
	for i, b := range bots {
		botIDs[i] = b.ID
	}
	// So many rows are sure to be too many chats, even if every bot has each of them.
	holders, err := subscriber.Holders(ctx, s.db, botIDs, value, maxMatches*len(bots)+1)
	if err != nil {
		return nil, err
	}
	for _, b := range bots {
		for _, holder := range holders {
			if holder.BotID != b.ID || slices.ContainsFunc(matches, func(m Match) bool { return m.ChatID == holder.ChatID }) {
				continue
			}
			if len(matches) == maxMatches {
				return nil, models.Invalid("chat", "More than %d people have the value %q. Search for something that only this person has, such as an email address.", maxMatches, value)
			}
			match, err := readMatch(s.db.With(ctx), b, holder.ChatID)
			if err != nil {
				return nil, err
			}
			match.Attribute = holder.Attribute
			matches = append(matches, match)
		}
	}
	return matches, nil
}

func readMatch(tx *gorm.DB, b subscriber.BotName, chatID int64) (match Match, err error) {
	if chatID, err = subscriber.CurrentChatID(tx, b.ID, chatID); err != nil {
		return match, err
	}
	person, err := subscriberIfAny(tx, b.ID, chatID)
	if person == nil {
		person = &subscriber.Subscriber{ChatID: chatID}
	}
	return Match{Bot: b, ChatID: chatID, Name: person.Name()}, err
}

// auditOthers records the look at each match but the chat itself, which has its own entry.
// What was typed is left out, since an erasure could not take it back.
func (f findings) auditOthers(tx *gorm.DB, actor account.Actor) error {
	for _, match := range f.matches {
		if match.Bot.ID == f.chat.bot.ID && match.ChatID == f.chat.ids[0] {
			continue
		}
		deed := account.Deed{Action: actionLookedUp, Summary: i18n.T("Looked up a chat"), BotID: match.Bot.ID, ChatID: match.ChatID}
		if err := subscriber.AuditChat(tx, actor, deed); err != nil {
			return err
		}
	}
	return nil
}
