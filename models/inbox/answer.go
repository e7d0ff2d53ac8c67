package inbox

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const (
	maxAnswerKey = 255
	// answerKeyPrefix keeps the keys of answers apart from those of other direct messages.
	answerKeyPrefix = "answer:"
)

// Answer is what the team says to a person.
type Answer struct {
	// Text is plain: it arrives as it is written.
	Text string `json:"text"`
	// Close closes the conversation too.
	Close bool `json:"close"`
}

// Answer queues a direct message, which needs no subscription and keeps no quiet hours. The same key
// returns the same message, whatever has happened since; with another chat or text it is CodeConflict.
func (s *Store) Answer(ctx context.Context, actor account.Actor, botID, chatID int64, key string, answer Answer) (m Message, err error) {
	_, err = s.change(ctx, actor, botID, chatID, func(tx *gorm.DB, c Conversation) (err error) {
		if key, err = models.RequiredText("Idempotency-Key", i18n.T("Idempotency-Key"), key, maxAnswerKey); err != nil {
			return err
		}
		key = answerKeyPrefix + key
		if answer.Text, err = checkAnswer(answer.Text); err != nil {
			return err
		}
		deliveryID, err := deliveryWithKey(tx, c, key)
		if err == nil && deliveryID == 0 {
			deliveryID, err = c.send(tx, actor, key, answer)
		}
		if err != nil {
			return err
		}
		found, err := readMessages(tx, botID, chatID, gorm.Expr(`delivery_id = ?`, deliveryID), 1)
		if err != nil {
			return err
		}
		if len(found) == 0 || found[0].Text != answer.Text {
			return errKeyTaken
		}
		m = found[0]
		return nil
	})
	return m, err
}

var errKeyTaken = &models.Error{Code: models.CodeConflict, Field: "Idempotency-Key", Message: i18n.T("This key was used for another answer, so this one was not sent.")}

func checkAnswer(text string) (string, error) {
	// Browsers send a text area's line ends as CRLF.
	text, err := models.RequiredText("text", i18n.T("answer"), strings.ReplaceAll(text, "\r\n", "\n"), content.MaxTextLength)
	if err == nil && models.Blank(text) {
		return "", models.Invalid("text", "The answer has nothing that can be seen. Write something.")
	}
	return text, err
}

// deliveryWithKey returns zero if the key is free, and refuses one that was used for another chat.
func deliveryWithKey(tx *gorm.DB, c Conversation, key string) (int64, error) {
	type delivery struct{ ID, ChatID int64 }
	holder, found, err := models.ReadOne[delivery](tx.Raw(`SELECT id, chat_id FROM deliveries WHERE bot_id = ? AND key = ?`, c.BotID, key))
	if err != nil {
		return 0, fmt.Errorf("read an answer by its key: %w", err)
	}
	if found && holder.ChatID != c.ChatID {
		return 0, errKeyTaken
	}
	return holder.ID, nil
}

// send queues a new answer, and adds it to the locked conversation.
func (c Conversation) send(tx *gorm.DB, actor account.Actor, key string, answer Answer) (deliveryID int64, err error) {
	b, err := bot.Find(tx, c.BotID)
	if err != nil {
		return 0, err
	}
	if b.Disconnected() {
		return 0, bot.ErrDisconnected
	}
	if err := c.requireAsSeen(actor); err != nil {
		return 0, err
	}
	message := content.Message{Text: content.Escape(answer.Text)}
	if err := message.Validate(); err != nil {
		return 0, err
	}
	if err := outbox.Enqueue(tx, outbox.SingleMessage{BotID: c.BotID, ChatID: c.ChatID, Kind: outbox.KindDirect, Key: key, Message: message, Ahead: true}); err != nil {
		return 0, err
	}
	if deliveryID, err = deliveryWithKey(tx, c, key); err != nil {
		return 0, err
	}
	err = models.ExecLater(tx, "store an answer", `INSERT INTO inbox_messages (bot_id, chat_id, direction, text, author, delivery_id) VALUES (?, ?, 'out', ?, ?, ?)`,
		c.BotID, c.ChatID, answer.Text, actor.Name, deliveryID)
	if err != nil {
		return 0, err
	}
	if err := visit(tx, actor, c.BotID, c.ChatID, "writing_until", 0); err != nil {
		return 0, err
	}
	// Whoever is asked something must be heard again, even after a flood.
	err = c.set(tx, actor, "conversation.answer", i18n.T("Answered a conversation"),
		map[string]any{"unread": false, "waiting_since": nil, "counted": 0, "fate_awaited": true, "revision": gorm.Expr("revision + 1")})
	if err != nil || !answer.Close {
		return deliveryID, err
	}
	return deliveryID, c.close(tx, actor)
}
