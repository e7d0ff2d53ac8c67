package outbox

import (
	"context"
	"fmt"

	"example.com/sluice/models/subscriber"
)

// ForgetReplies removes the chat id and the text from finished replies to erased people.
// Their keys are found as a range, which the index serves in any collation.
func (s *Store) ForgetReplies(ctx context.Context) error {
	err := s.db.With(ctx).Exec(`
		WITH forgotten AS (
			UPDATE deliveries SET chat_id = ?::bigint + id, message = '{}', thread = NULL, key = NULL
			WHERE id = ANY(ARRAY(
				SELECT id FROM deliveries
				WHERE bot_id = ANY(ARRAY(SELECT id FROM bots)) AND key BETWEEN ? AND ?
					AND (status NOT IN ('pending', 'retry', 'sending') OR expires_at < now())
				FOR UPDATE SKIP LOCKED))
			RETURNING id
		)
		UPDATE attempts SET description = '' WHERE delivery_id = ANY(ARRAY(SELECT id FROM forgotten))`,
		int64(subscriber.ErasedChatBase), subscriber.ErasedReplyPrefix, subscriber.ErasedReplyPrefix+"z").Error
	if err != nil {
		return fmt.Errorf("forget replies to erased people: %w", err)
	}
	return nil
}
