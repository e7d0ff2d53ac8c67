package outbox

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
)

const maxHistory = 100

// Received is a chat's copy of one broadcast.
type Received struct {
	Delivery
	BroadcastName string `json:"broadcast_name"`
}

// History returns a chat's latest hundred copies, newest first, to any role.
func (s *Store) History(ctx context.Context, actor account.Actor, botID, chatID int64) ([]Received, error) {
	if err := actor.RequireOn(account.Support, botID); err != nil {
		return nil, err
	}
	history := []Received{}
	// One probe for each broadcast spares deliveries an index by chat.
	err := s.db.With(ctx).Raw(`
		SELECT `+deliveryColumns+`, b.name AS broadcast_name
		FROM broadcasts b
		CROSS JOIN LATERAL (SELECT * FROM deliveries WHERE kind = 'copy' AND broadcast_id = b.id AND chat_id = ? LIMIT 1) d
		WHERE b.bot_id = ?
		ORDER BY b.launched_at DESC
		LIMIT ?`, chatID, botID, maxHistory).Scan(&history).Error
	if err != nil {
		return nil, fmt.Errorf("read the history of chat %d: %w", chatID, err)
	}
	return history, nil
}
