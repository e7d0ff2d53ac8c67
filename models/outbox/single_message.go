package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// SingleMessage is a delivery that carries its own message, and goes ahead of broadcasts.
type SingleMessage struct {
	BotID, ChatID int64
	Kind          Kind
	Thread        subscriber.Thread
	// Key is unique for the bot, which makes enqueueing twice harmless.
	Key     string
	Message content.Message
	// ExpiresAt is optional. The kind's lifetime applies in any case.
	ExpiresAt *time.Time
	// RisksDuplicate has it tried again after a server error.
	RisksDuplicate bool
	// Ahead has a reply or a direct message overtake those to other chats. It takes along the earlier ones to its own.
	Ahead bool

	// These are for a direct message.
	request        *directRequest
	values         content.StoredValues
	consentTopicID int64
}

// Enqueue queues messages of one bot and kind in their order, but for those whose key is taken. It never waits for the lane.
func Enqueue(tx *gorm.DB, messages ...SingleMessage) error {
	if len(messages) == 0 {
		return nil
	}
	var (
		chatIDs    []int64
		keys       []string
		contents   []content.Message
		strict     []bool
		expiries   []*time.Time
		chatsAhead []int64
		threads    []subscriber.Thread
		requests   []*directRequest
		values     []content.StoredValues
		topicIDs   []int64
	)
	for _, m := range messages {
		chatIDs, keys = append(chatIDs, m.ChatID), append(keys, m.Key)
		contents, strict = append(contents, m.Message), append(strict, !m.RisksDuplicate)
		expiries = append(expiries, m.ExpiresAt)
		threads, topicIDs = append(threads, m.Thread), append(topicIDs, m.consentTopicID)
		requests, values = append(requests, m.request), append(values, m.values)
		if m.Ahead {
			chatsAhead = append(chatsAhead, m.ChatID)
		}
	}
	botID, kind := messages[0].BotID, messages[0].Kind
	if err := moveAhead(tx, botID, kind, chatsAhead); err != nil {
		return err
	}
	err := models.ExecLater(tx, fmt.Sprintf("enqueue a %s for bot %d", kind, botID), `
		INSERT INTO deliveries (bot_id, chat_id, kind, key, message, thread, strict, ahead, expires_at, request, placeholder_values, consent_topic_id)
		SELECT ?, chat_id, ?, key, message, NULLIF(thread, '{}'), strict, chat_id = ANY(?::bigint[]),
		       LEAST(expires_at, clock_timestamp() + make_interval(secs => NULLIF(?::double precision, 0))),
		       NULLIF(NULLIF(request, 'null'), message), NULLIF(filled_with, 'null'), NULLIF(topic_id, 0)
		FROM ROWS FROM (unnest(?::bigint[]), unnest(?::text[]), jsonb_array_elements(?::jsonb), jsonb_array_elements(?::jsonb),
		                unnest(?::boolean[]), unnest(?::timestamptz[]),
		                jsonb_array_elements(?::jsonb), jsonb_array_elements(?::jsonb), unnest(?::bigint[]))
			AS m(chat_id, key, message, thread, strict, expires_at, request, filled_with, topic_id)
		ON CONFLICT (bot_id, key) WHERE key IS NOT NULL DO NOTHING`,
		botID, kind, models.Array(chatsAhead), kind.traits().lifetime.Seconds(),
		models.Array(chatIDs), models.Array(keys), models.JSON(contents), models.JSON(threads),
		models.Array(strict), models.Array(expiries), models.JSON(requests), models.JSON(values), models.Array(topicIDs))
	if err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// moveAhead moves all of a kind that these chats wait for. Otherwise a greeting could follow the
// answer to a later /stop, and a login code would wait until a batch came to its chat's receipt.
func moveAhead(tx *gorm.DB, botID int64, kind Kind, chatIDs []int64) error {
	if len(chatIDs) == 0 {
		return nil
	}
	// An old due time would lie behind the cursors. IS TRUE keeps the planner from the index of all rows that wait.
	// The kind and the three statuses are written out for the index of a chat's unfinished direct messages.
	return models.ExecLater(tx, "move messages ahead", `
		UPDATE deliveries SET ahead = true, due_at = GREATEST(due_at, statement_timestamp())
		WHERE id = ANY (ARRAY(
			SELECT id FROM deliveries
			WHERE bot_id = ? AND chat_id = ANY (?) AND kind = '`+string(kind)+`' AND status IN ('pending', 'retry', 'sending')
			  AND NOT ahead AND (status IN ('pending', 'retry')) IS TRUE
			FOR NO KEY UPDATE SKIP LOCKED))`, botID, models.Array(chatIDs))
}
