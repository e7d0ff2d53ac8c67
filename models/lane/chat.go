package lane

import (
	"context"
	"fmt"
	"time"
)

// Telegram allows a message a second in a chat and twenty a minute in a group.
// The margin covers calls that bunch up on the way.
const (
	PrivateChatRest = 1050 * time.Millisecond
	groupRest       = 3050 * time.Millisecond
)

// RestAfterMessage is how long a chat must be left alone after one message.
func RestAfterMessage(chatID int64) time.Duration {
	if chatID < 0 {
		return groupRest
	}
	return PrivateChatRest
}

// ForgetRests drops the rests that are over.
func (s *Store) ForgetRests(ctx context.Context) error {
	err := s.db.With(ctx).Exec(`
		DELETE FROM chat_rests
		WHERE ctid = ANY (ARRAY(SELECT ctid FROM chat_rests WHERE until < now() FOR UPDATE SKIP LOCKED))`).Error
	if err != nil {
		return fmt.Errorf("forget chat rests: %w", err)
	}
	return nil
}
