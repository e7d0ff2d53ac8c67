package outbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/subscriber"
)

// directItem is a direct message on its way into the queue. It ends with an id, or with a refusal.
type directItem struct {
	Direct
	// alone says that its request has no other.
	alone   bool
	chat    directChat
	id      int64
	refusal error
	queued  DirectDelivery
}

// directChat is a direct message's chat. For one that is no subscriber it has only the id.
type directChat struct {
	// CurrentID differs from the id that was given if that is a group which has moved.
	CurrentID int64
	Language  string
	Recipient
}

// undecided returns the items that have neither an id nor a refusal yet.
func undecided(items []*directItem) []*directItem {
	return slices.DeleteFunc(slices.Clone(items), func(item *directItem) bool { return item.id != 0 || item.refusal != nil })
}

// queueDirect takes the same few statements for one message as for a thousand.
func (s *Store) queueDirect(ctx context.Context, actor account.Actor, botID int64, messages []Direct) ([]*directItem, error) {
	items := make([]*directItem, len(messages))
	for i, message := range messages {
		item := &directItem{Direct: message, alone: len(messages) == 1}
		if item.Key, item.refusal = models.RequiredText("key", i18n.T("key"), item.Key, maxDirectKey); item.refusal == nil {
			item.refusal = models.CheckChatID("chat_id", item.ChatID)
		}
		items[i] = item
	}
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := subscriber.BlockErasures(tx, botID); err != nil {
			return err
		}
		if len(items) > 1 {
			// Two batches that have the same keys in another order would otherwise deadlock.
			if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtextextended('queue direct messages', ?))`, botID).Error; err != nil {
				return fmt.Errorf("wait for other batches of bot %d: %w", botID, err)
			}
		}
		b, err := bot.Find(tx, botID)
		if err != nil {
			return err
		}
		if err := readDirectChats(tx, botID, undecided(items)); err != nil {
			return err
		}
		// A repeated request learns what became of the first, though its values, its topic or the bot's connection may be gone.
		if err := s.matchKeys(tx, botID, undecided(items)); err != nil {
			return err
		}
		if err := s.queueNew(tx, actor, b, undecided(items)); err != nil {
			return err
		}
		return readQueued(tx, botID, items)
	})
	return items, err
}

func readDirectChats(tx *gorm.DB, botID int64, items []*directItem) error {
	chatIDs := make([]int64, len(items))
	for i, item := range items {
		chatIDs[i] = item.ChatID
	}
	var chats []directChat
	err := tx.Raw(`
		SELECT c.current_id, s.language, `+RecipientColumns+`
		FROM unnest(?::bigint[]) WITH ORDINALITY AS given (chat_id, place)
		CROSS JOIN LATERAL (SELECT COALESCE((SELECT new_chat_id FROM chat_moves WHERE bot_id = ? AND old_chat_id = given.chat_id), given.chat_id) AS current_id OFFSET 0) c
		LEFT JOIN LATERAL (SELECT * FROM subscribers WHERE bot_id = ? AND chat_id = c.current_id LIMIT 1) s ON true
		ORDER BY given.place`, models.Array(chatIDs), botID, botID).Scan(&chats).Error
	if err != nil {
		return fmt.Errorf("read the chats of direct messages: %w", err)
	}
	for i, chat := range chats {
		items[i].chat = chat
	}
	return nil
}

// queueNew fills in and queues the items whose keys were free.
func (s *Store) queueNew(tx *gorm.DB, actor account.Actor, b bot.Bot, items []*directItem) (err error) {
	if len(items) == 0 {
		return nil
	}
	writer := directWriter{bot: b}
	var media [][]content.Media
	for _, item := range items {
		media = append(media, item.Media)
	}
	if writer.files, err = content.HoldFiles(tx, actor, media); err != nil {
		return err
	}
	if slices.ContainsFunc(items, func(item *directItem) bool { return item.Topic != nil }) {
		if writer.topics, err = bot.Topics(tx, b.ID); err != nil {
			return err
		}
	}
	var messages []SingleMessage
	for _, item := range items {
		switch message, err := writer.write(item); {
		case err == nil:
			messages = append(messages, message)
		case models.CodeOf(err) == "":
			return err
		default:
			item.refusal = err
		}
	}
	if err := Enqueue(tx, messages...); err != nil {
		return err
	}
	// Another request, or an earlier item of this one, may have taken a key meanwhile.
	if err := s.matchKeys(tx, b.ID, undecided(items)); err != nil {
		return err
	}
	return referenceMedia(tx, items)
}

// directWriter makes messages of items, from what was read for all of them.
type directWriter struct {
	bot    bot.Bot
	topics []bot.Topic
	files  content.HeldFiles
}

// write fills the placeholders now, and not in the claim. So the caller
// learns of a missing value in the answer, and every try sends the same.
func (w directWriter) write(item *directItem) (m SingleMessage, err error) {
	if w.bot.Disconnected() {
		return m, bot.ErrDisconnected
	}
	if item.ExpiresAt != nil && !times.FitsJSON(*item.ExpiresAt) {
		return m, models.Invalid("expires_at", "The expiry is too far from today. Leave it out if the message should never expire.")
	}
	m = SingleMessage{
		BotID: w.bot.ID, ChatID: item.ChatID, Kind: KindDirect, Key: directKeyPrefix + item.Key,
		Ahead: item.alone, ExpiresAt: item.ExpiresAt, RisksDuplicate: !item.strict(), request: new(item.request()),
	}
	values := item.chat.Values(0, time.Time{})
	if item.Topic != nil {
		if m.consentTopicID, err = w.openTopic(*item.Topic); err != nil {
			return m, err
		}
		values.UnsubscribeURL, values.UnsubscribeData = wayToLeave(w.bot.Username, item.ChatID, m.consentTopicID)
	} else if item.UnsubscribeButton {
		return m, models.Invalid("unsubscribe_button", "The button unsubscribes from a topic. Give the message its topic, or leave the button out.")
	}
	if err := w.files.Check(item.Media); err != nil {
		return m, err
	}
	m.Message, m.values, err = item.Fill(item.chat.Language, values, w.bot.WhyNoCallbacks())
	return m, err
}

func (w directWriter) openTopic(key string) (id int64, err error) {
	topic, found := bot.TopicAmong(w.topics, key)
	switch {
	case !found:
		return 0, models.Invalid("topic", "This bot has no topic %.64q. Leave the field out for a message that needs no consent.", key)
	case topic.Archived:
		return 0, &models.Error{Code: models.CodeConflict, Field: "topic", Message: topic.WhyArchivedRefuses()}
	}
	return topic.ID, nil
}

// referenceMedia keeps the sweep from the files of queued items, until retention or an erasure takes the message.
func referenceMedia(tx *gorm.DB, items []*directItem) error {
	var deliveryIDs, mediaIDs []int64
	for _, item := range items {
		for _, file := range content.WithCovers(item.Media) {
			if item.id != 0 {
				deliveryIDs, mediaIDs = append(deliveryIDs, item.id), append(mediaIDs, file.ID)
			}
		}
	}
	if len(mediaIDs) == 0 {
		return nil
	}
	return models.ExecLater(tx, "reference the files of direct messages", `
		INSERT INTO delivery_media (delivery_id, media_id) SELECT unnest(?::bigint[]), unnest(?::bigint[]) ON CONFLICT DO NOTHING`,
		models.Array(deliveryIDs), models.Array(mediaIDs))
}

func readQueued(tx *gorm.DB, botID int64, items []*directItem) error {
	ids := make([]int64, len(items))
	for i, item := range items {
		ids[i] = item.id
	}
	messages, err := readDirect(tx, botID, ids)
	byID := make(map[int64]DirectDelivery, len(messages))
	for _, message := range messages {
		byID[message.ID] = message
	}
	for _, item := range items {
		item.queued = byID[item.id]
	}
	return err
}
