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
	// Ahead has a reply overtake those to other chats. It takes along the earlier ones to its own.
	Ahead bool

	// These are for a direct message.
	request        *directRequest
	values         content.StoredValues
	consentTopicID int64
}

// Enqueue queues messages of one bot in their order, but for those whose key is taken. It never waits for the lane.
func Enqueue(tx *gorm.DB, messages ...SingleMessage) error {
	if len(messages) == 0 {
		return nil
	}
	var (
		chatIDs      []int64
		kinds, keys  []string
		contents     []content.Message
		strict       []bool
		expiries     []*time.Time
		lifetimeSecs []float64
		chatsAhead   []int64
		threads      []subscriber.Thread
		requests     []*directRequest
		values       []content.StoredValues
		topicIDs     []int64
	)
	for _, m := range messages {
		chatIDs, kinds, keys = append(chatIDs, m.ChatID), append(kinds, string(m.Kind)), append(keys, m.Key)
		contents, strict = append(contents, m.Message), append(strict, !m.RisksDuplicate)
		expiries, lifetimeSecs = append(expiries, m.ExpiresAt), append(lifetimeSecs, m.Kind.traits().lifetime.Seconds())
		threads, topicIDs = append(threads, m.Thread), append(topicIDs, m.consentTopicID)
		requests, values = append(requests, m.request), append(values, m.values)
		if m.Ahead {
			chatsAhead = append(chatsAhead, m.ChatID)
		}
	}
	botID := messages[0].BotID
	if err := moveRepliesAhead(tx, botID, chatsAhead); err != nil {
		return err
	}
	err := models.ExecLater(tx, fmt.Sprintf("enqueue a %s for bot %d", messages[0].Kind, botID), `
		INSERT INTO deliveries (bot_id, chat_id, kind, key, message, thread, strict, ahead, expires_at, request, placeholder_values, consent_topic_id)
		SELECT ?, chat_id, kind, key, message, NULLIF(thread, '{}'), strict, chat_id = ANY(?::bigint[]),
		       LEAST(expires_at, clock_timestamp() + make_interval(secs => NULLIF(lifetime, 0))),
		       NULLIF(NULLIF(request, 'null'), message), NULLIF(filled_with, 'null'), NULLIF(topic_id, 0)
		FROM ROWS FROM (unnest(?::bigint[]), unnest(?::text[]), unnest(?::text[]), jsonb_array_elements(?::jsonb), jsonb_array_elements(?::jsonb),
		                unnest(?::boolean[]), unnest(?::timestamptz[]), unnest(?::double precision[]),
		                jsonb_array_elements(?::jsonb), jsonb_array_elements(?::jsonb), unnest(?::bigint[]))
			AS m(chat_id, kind, key, message, thread, strict, expires_at, lifetime, request, filled_with, topic_id)
		ON CONFLICT (bot_id, key) WHERE key IS NOT NULL DO NOTHING`,
		botID, models.Array(chatsAhead), models.Array(chatIDs), models.Array(kinds), models.Array(keys), models.JSON(contents), models.JSON(threads),
		models.Array(strict), models.Array(expiries), models.Array(lifetimeSecs), models.JSON(requests), models.JSON(values), models.Array(topicIDs))
	if err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// moveRepliesAhead moves all that these chats wait for, or a greeting could follow the answer to a later /stop.
func moveRepliesAhead(tx *gorm.DB, botID int64, chatIDs []int64) error {
	if len(chatIDs) == 0 {
		return nil
	}
	// An old due time would lie behind the cursors. IS TRUE keeps the planner from the index of all rows that wait.
	return models.ExecLater(tx, "move replies ahead", `
		UPDATE deliveries SET ahead = true, due_at = GREATEST(due_at, statement_timestamp())
		WHERE id = ANY (ARRAY(
			SELECT id FROM deliveries
			WHERE bot_id = ? AND chat_id = ANY (?) AND kind = 'reply' AND NOT ahead AND (status IN ('pending', 'retry')) IS TRUE
			FOR NO KEY UPDATE SKIP LOCKED))`, botID, models.Array(chatIDs))
}
