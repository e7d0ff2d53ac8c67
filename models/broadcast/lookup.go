package broadcast

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const (
	// recentVerdicts is how many of a bot's latest broadcasts a lookup explains.
	recentVerdicts = 10
	maxChoices     = 100
)

// notStartedSQL is the condition of a broadcast that is confirmed for later.
const notStartedSQL = `launched_at IS NULL AND status NOT IN ('draft', 'cancelled')`

// Question asks what became of one chat.
type Question struct {
	// Chat is a chat id, a username, a link to the chat, the key of a direct message, or the value of an attribute.
	Chat string `query:"chat"`
	// BroadcastID of zero means the bot's latest broadcast.
	BroadcastID int64 `query:"broadcast_id"`
	// BotID counts only without a broadcast. Zero means the bot, of those that know the chat, that sent last.
	BotID int64 `query:"bot_id"`
}

// Lookup answers a Question.
type Lookup struct {
	Bot    subscriber.BotName `json:"bot"`
	ChatID int64              `json:"chat_id"`
	// Subscriber is nil for a chat that the bot does not know.
	Subscriber *subscriber.Subscriber `json:"subscriber"`
	// Recipient is nil if the bot has launched and scheduled nothing.
	Recipient *Recipient `json:"recipient"`
	// Recent are the bot's other broadcasts: those that are scheduled, then the newest.
	Recent []Verdict `json:"recent"`
	// DirectMessages are the chat's latest, newest first.
	DirectMessages []DirectVerdict `json:"direct_messages"`
	// OtherBots know the chat too.
	OtherBots []subscriber.BotName `json:"other_bots"`
	// Matches were found by a direct message's key or by an attribute.
	Matches []Match `json:"matches"`
	// Named says that the question has the chat's id or username. Otherwise the answer is about the first of the Matches.
	Named bool `json:"named"`
}

// LookUp answers any role's question about one chat, and audits it. A search that finds nothing
// is CodeNotFound, unless it is a chat id and the question names a bot or a broadcast.
func (s *Store) LookUp(ctx context.Context, actor account.Actor, question Question) (Lookup, error) {
	tx := s.db.With(ctx)
	var asked *Broadcast
	if question.BroadcastID != 0 {
		b, err := findAs(tx, actor, account.LookUpChats, question.BroadcastID)
		if err != nil {
			return Lookup{}, err
		}
		asked, question.BotID = &b, b.BotID
	}
	found, err := s.search(ctx, actor, question)
	if err != nil {
		return Lookup{}, err
	}
	chat := found.chat
	recent, err := read(tx, selectBroadcasts(tx).Where("bot_id = ? AND launched_at IS NOT NULL", chat.bot.ID).Order("launched_at DESC").Limit(recentVerdicts))
	if err != nil {
		return Lookup{}, err
	}
	scheduled, err := read(tx, selectBroadcasts(tx).Where("bot_id = ? AND "+notStartedSQL, chat.bot.ID).Order("starts_at").Limit(recentVerdicts))
	if err != nil {
		return Lookup{}, err
	}
	lookup := Lookup{
		Bot: subscriber.BotName{ID: chat.bot.ID, Username: chat.bot.Username}, OtherBots: found.otherBots,
		ChatID: chat.ids[0], Subscriber: chat.person, Recent: []Verdict{}, Matches: found.matches, Named: found.named,
	}
	if lookup.DirectMessages, err = chat.directVerdicts(tx, actor, found.matches); err != nil {
		return Lookup{}, err
	}
	if latest := slices.Concat(recent, scheduled); asked == nil && len(latest) > 0 {
		asked = &latest[0]
	}
	if asked != nil {
		recipient, err := chat.recipientOf(tx, *asked)
		if err != nil {
			return Lookup{}, err
		}
		lookup.Recipient = &recipient
	}
	for _, b := range slices.Concat(scheduled, recent) {
		if b.ID == asked.ID {
			continue
		}
		e, err := chat.evidenceOn(tx, b)
		if err != nil {
			return Lookup{}, err
		}
		lookup.Recent = append(lookup.Recent, e.verdict())
	}
	if err := found.auditOthers(tx, actor); err != nil {
		return Lookup{}, err
	}
	return lookup, chat.auditLookup(tx, actor, asked)
}

func (q Question) findChat(tx *gorm.DB, actor account.Actor, bots []subscriber.BotName) (chat chatRecord, otherBots []subscriber.BotName, err error) {
	knowing, err := botsThatKnow(tx, actor, bots, q.Chat)
	if err != nil {
		return chat, nil, err
	}
	if q.BotID == 0 && len(knowing) == 0 {
		return chat, nil, &models.Error{Code: models.CodeNotFound, Field: "chat", Message: i18n.T(
			"No bot knows a chat with the id or username %q, so it is subscribed to nothing.", q.Chat)}
	}
	if q.BotID == 0 {
		q.BotID = knowing[0].ID
	}
	if err := actor.RequireOnBot(account.LookUpChats, q.BotID); err != nil {
		return chat, nil, err
	}
	chatID, err := subscriber.FindChat(tx, q.BotID, q.Chat)
	if err != nil {
		return chat, nil, err
	}
	chat, err = readChat(tx, q.BotID, chatID)
	return chat, slices.DeleteFunc(knowing, func(b subscriber.BotName) bool { return b.ID == q.BotID }), err
}

// botsToSearch returns the actor's bots. The one that launched a broadcast last comes first.
func botsToSearch(tx *gorm.DB, actor account.Actor) ([]subscriber.BotName, error) {
	permitted, err := actor.PermittedBots(account.LookUpChats)
	if err != nil {
		return nil, err
	}
	var bots []subscriber.BotName
	err = tx.Raw(`
		SELECT id, username FROM bots WHERE ?
		ORDER BY (SELECT max(launched_at) FROM broadcasts WHERE bot_id = bots.id) DESC NULLS LAST, id`, permitted.Condition("id")).Scan(&bots).Error
	if err != nil {
		return nil, fmt.Errorf("list bots for a lookup: %w", err)
	}
	return bots, nil
}

func botsThatKnow(tx *gorm.DB, actor account.Actor, bots []subscriber.BotName, typed string) ([]subscriber.BotName, error) {
	knowing := []subscriber.BotName{}
	for _, b := range bots {
		switch known, err := knows(tx, actor, b.ID, typed); {
		case err != nil:
			return nil, err
		case known:
			knowing = append(knowing, b)
		}
	}
	return knowing, nil
}

// knows reports whether a chat is the bot's subscriber, or has a direct message of it.
func knows(tx *gorm.DB, actor account.Actor, botID int64, typed string) (bool, error) {
	chatID, err := subscriber.FindChat(tx, botID, typed)
	if models.CodeOf(err) == models.CodeNotFound {
		return false, nil
	} else if err != nil {
		return false, err
	}
	person, err := subscriberIfAny(tx, botID, chatID)
	if err != nil {
		return false, err
	}
	if person != nil {
		return true, nil
	}
	direct, err := outbox.DirectSearch{BotID: botID, ChatIDs: []int64{chatID}}.Read(tx, actor, math.MaxInt64, 1)
	return len(direct) > 0, err
}

// LookupOption is one entry in the list of broadcasts that Look up offers.
type LookupOption struct {
	ID                int64
	Name, BotUsername string
}

// LookupOptions returns the latest scheduled or launched broadcasts that the actor may see.
// The one with the given id comes first, even if it is a draft.
func (s *Store) LookupOptions(ctx context.Context, actor account.Actor, id int64) ([]LookupOption, error) {
	permitted, err := actor.PermittedBots(account.LookUpChats)
	if err != nil {
		return nil, err
	}
	var choices []LookupOption
	err = s.db.With(ctx).Raw(`
		SELECT b.id, b.name, bots.username AS bot_username FROM broadcasts b JOIN bots ON bots.id = b.bot_id
		WHERE (b.status <> 'draft' OR b.id = ?) AND ?
		ORDER BY b.id = ? DESC, COALESCE(b.launched_at, b.starts_at, b.created_at) DESC LIMIT ?`, id, permitted.Condition("b.bot_id"), id, maxChoices).Scan(&choices).Error
	if err != nil {
		return nil, fmt.Errorf("list broadcasts for a lookup: %w", err)
	}
	return choices, nil
}
