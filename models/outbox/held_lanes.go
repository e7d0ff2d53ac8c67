package outbox

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
)

// HeldLane is a bot that sends nothing until an admin saves its token anew.
type HeldLane struct {
	BotID    int64
	Username string
	Reason   Reason
}

// HeldLanes lists the held lanes that the actor may see, in one query.
func (s *Store) HeldLanes(ctx context.Context, actor account.Actor) ([]HeldLane, error) {
	if err := actor.RequireOn(account.Support, actor.BotID); err != nil {
		return nil, err
	}
	var held []HeldLane
	err := s.db.With(ctx).Raw(`
		SELECT l.bot_id, b.username, l.hold_reason AS reason FROM lanes l JOIN bots b ON b.id = l.bot_id
		WHERE l.refused_revision = b.token_revision AND ?::bigint IN (0, b.id) ORDER BY b.id`, actor.BotID).Scan(&held).Error
	if err != nil {
		return nil, fmt.Errorf("list held lanes: %w", err)
	}
	return held, nil
}
