package outbox

import (
	"context"
	"fmt"
	"math"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// DirectDelivery is a direct message as it stands. Once its recipient is erased it has neither Key nor Message.
type DirectDelivery struct {
	Delivery
	Strict bool   `json:"strict"`
	Key    string `json:"key,omitempty"`
	Topic  string `json:"topic,omitempty"`
	// Message is what the chat is sent, with its placeholders filled.
	Message *content.Message `json:"message,omitempty" gorm:"serializer:json"`
}

// FindDirect returns a direct message to an operator, or CodeNotFound.
func (s *Store) FindDirect(ctx context.Context, actor account.Actor, botID, id int64) (DirectDelivery, error) {
	if err := actor.RequireOnBot(account.SendDirectMessages, botID); err != nil {
		return DirectDelivery{}, err
	}
	return findDirect(s.db.With(ctx), botID, id)
}

func findDirect(tx *gorm.DB, botID, id int64) (DirectDelivery, error) {
	messages, err := readDirect(tx, botID, []int64{id})
	if err != nil {
		return DirectDelivery{}, err
	}
	if len(messages) == 0 {
		return DirectDelivery{}, models.NotFound("There is no such message.")
	}
	return messages[0], nil
}

// DirectFilter narrows a bot's direct messages. A nil part does not.
type DirectFilter struct {
	ChatID *int64  `query:"chat_id"`
	Key    *string `query:"key"`
}

// ListDirect lists a bot's direct messages, newest first. Whoever may
// not list people must name a chat or a key, and their look is audited.
func (s *Store) ListDirect(ctx context.Context, actor account.Actor, botID int64, filter DirectFilter, request models.PageRequest) (page models.Page[DirectDelivery], err error) {
	tx := s.db.With(ctx)
	if err := bot.RequireAccess(tx, actor, account.LookUpChats, botID); err != nil {
		return page, err
	}
	mayList := actor.Can(account.ListSubscribers)
	if !mayList && filter == (DirectFilter{}) {
		return page, models.Refuse(models.CodeForbidden, "Give a chat_id or a key. Listing the messages to all chats needs an operator.")
	}
	search, err := filter.check(tx, botID)
	if err != nil {
		return page, err
	}
	page, err = models.ReadPage(request, math.MaxInt64, func(m DirectDelivery) int64 { return m.ID }, func(after int64, limit int) ([]DirectDelivery, error) {
		return search.Read(tx, actor, after, limit)
	})
	if err != nil || mayList {
		return page, err
	}
	deed := account.Deed{Action: "subscriber.look_up", Summary: i18n.T("Looked up direct messages"), BotID: botID}
	if len(search.ChatIDs) > 0 {
		deed.ChatID = search.ChatIDs[0]
	} else if len(page.Items) > 0 {
		deed.ChatID = page.Items[0].ChatID
	}
	return page, subscriber.AuditChat(tx, actor, deed)
}

func (f DirectFilter) check(tx *gorm.DB, botID int64) (search DirectSearch, err error) {
	search.BotID = botID
	if f.Key != nil {
		if search.Key, err = models.RequiredText("key", i18n.T("key"), *f.Key, maxDirectKey); err != nil {
			return search, err
		}
	}
	if f.ChatID != nil {
		if err := models.CheckChatID("chat_id", *f.ChatID); err != nil {
			return search, err
		}
		search.ChatIDs, err = subscriber.ChatIDs(tx, botID, *f.ChatID)
	}
	return search, err
}

// DirectSearch finds a bot's direct messages: those to any of a chat's ids, the one with a key, or with neither all.
type DirectSearch struct {
	BotID   int64
	ChatIDs []int64
	Key     string
}

// Read returns up to limit messages below an id, newest first, and none to an erased person.
// A message may hold a password or a code, so only an actor who may send them reads what it says.
func (s DirectSearch) Read(tx *gorm.DB, actor account.Actor, belowID int64, limit int) ([]DirectDelivery, error) {
	found := tx.Table("deliveries").Select("id, key").Where("bot_id = ? AND kind = 'direct'", s.BotID)
	if s.Key != "" {
		found = found.Where("key = ?", directKeyPrefix+s.Key)
	}
	if s.ChatIDs != nil {
		found = found.Where("chat_id = ANY (?)", models.Array(s.ChatIDs))
	}
	// With a chat or a key, OFFSET 0 hides the order, for which the planner could walk through all the bot's messages.
	from := `(?) found`
	if s.Key != "" || s.ChatIDs != nil {
		from = `(? OFFSET 0) found`
	}
	var ids []int64
	err := tx.Raw(`SELECT id FROM `+from+` WHERE id + 0 < ? AND (starts_with(key, 'erased:')) IS NOT TRUE ORDER BY id + 0 DESC LIMIT ?`, found, belowID, limit).Scan(&ids).Error
	if err != nil {
		return nil, fmt.Errorf("find direct messages of bot %d: %w", s.BotID, err)
	}
	messages, err := readDirect(tx, s.BotID, ids)
	if !actor.Can(account.SendDirectMessages) {
		for i := range messages {
			messages[i].Message, messages[i].Values = nil, nil
		}
	}
	return messages, err
}

// readDirect returns those of the ids that are a bot's direct messages, newest first.
func readDirect(tx *gorm.DB, botID int64, ids []int64) (messages []DirectDelivery, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	// A closed gate runs no claim, so nothing else would notice the expiry. IS TRUE leaves the planner only the primary key.
	err = tx.Exec(`
		UPDATE deliveries SET status = 'expired', reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE id = ANY (ARRAY(
			SELECT id FROM deliveries
			WHERE id = ANY (?) AND (bot_id = ? AND kind = 'direct' AND status IN ('pending', 'retry') AND expires_at <= clock_timestamp()) IS TRUE
			FOR NO KEY UPDATE SKIP LOCKED))`, ReasonExpired, models.Array(ids), botID).Error
	if err != nil {
		return nil, fmt.Errorf("expire direct messages: %w", err)
	}
	err = tx.Raw(`
		SELECT `+deliveryColumns+`, d.strict, NULLIF(d.message, '{}') AS message, (SELECT key FROM topics WHERE id = d.consent_topic_id) AS topic,
		       CASE WHEN starts_with(d.key, ?) THEN substr(d.key, ?) END AS key
		FROM deliveries d WHERE d.id = ANY (?) AND (d.bot_id = ? AND d.kind = 'direct') IS TRUE
		ORDER BY d.id + 0 DESC`, directKeyPrefix, len(directKeyPrefix)+1, models.Array(ids), botID).Scan(&messages).Error
	if err != nil {
		return nil, fmt.Errorf("read direct messages: %w", err)
	}
	return messages, nil
}
