package outbox

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
)

// Queued counts the deliveries that a bot has yet to send, paused ones included.
func (s *Store) Queued(ctx context.Context, actor account.Actor, botID int64) (int64, error) {
	if err := actor.RequireOnBot(account.LookUpChats, botID); err != nil {
		return 0, err
	}
	var queued int64
	err := s.db.With(ctx).Raw(`
		SELECT (SELECT count(*) FROM deliveries WHERE bot_id = ? AND `+waitingMessagesSQL+`)
		     + (SELECT COALESCE(sum(t.n), 0)::bigint FROM tallies t JOIN broadcasts b ON b.id = t.broadcast_id
		        WHERE b.bot_id = ? AND NOT t.`+withMessagesSQL+` AND t.status IN ('pending', 'retry'))`,
		botID, botID).Scan(&queued).Error
	if err != nil {
		return 0, fmt.Errorf("count the queue of bot %d: %w", botID, err)
	}
	return queued, nil
}
