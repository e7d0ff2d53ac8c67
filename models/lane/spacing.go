package lane

import (
	"context"
	"fmt"
	"time"

	"example.com/sluice/models/internal/times"
)

// Telegram allows a message a second in a chat and twenty a minute in a group.
// The margin covers calls that bunch up on the way.
const (
	privateChatSpacing = 1050 * time.Millisecond
	groupSpacing       = 3050 * time.Millisecond
)

// Spacing is how long a chat must be left alone after one message.
func Spacing(chatID int64) time.Duration {
	if chatID < 0 {
		return groupSpacing
	}
	return privateChatSpacing
}

// spacingRow is a row of the table chat_rests. The table is unlogged, so a crash of
// the database empties it: a row matters for seconds, and a restart takes about as long.
type spacingRow struct {
	BotID  int64     `json:"bot_id"`
	ChatID int64     `json:"chat_id"`
	Until  time.Time `json:"until"`
}

// Chat is where a call goes.
type Chat struct {
	ID int64
	// StoredFreeAt is the value of StoredFreeAtSQL, read after the lane was locked. NULL is the zero time.
	StoredFreeAt time.Time
}

// StoredFreeAtSQL returns the SQL expression for Chat.StoredFreeAt, given those for
// the two ids. A caller adds it to a query of its own, which saves a round trip.
func StoredFreeAtSQL(botID, chatID string) string {
	return `(SELECT until FROM chat_rests WHERE bot_id = ` + botID + ` AND chat_id = ` + chatID + `)`
}

// ChatFreeAt is when a chat may next be written to, counting this transaction's permits.
func (l *Lane) ChatFreeAt(chat Chat) time.Time {
	return times.Later(chat.StoredFreeAt, l.chatsFreeAt[chat.ID])
}

// PruneSpacing forgets the chats that are free again.
func (s *Store) PruneSpacing(ctx context.Context) error {
	err := s.db.With(ctx).Exec(`
		DELETE FROM chat_rests
		WHERE ctid = ANY (ARRAY(SELECT ctid FROM chat_rests WHERE until < now() FOR UPDATE SKIP LOCKED))`).Error
	if err != nil {
		return fmt.Errorf("prune chat spacing: %w", err)
	}
	return nil
}
