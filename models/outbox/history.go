package outbox

import (
	"context"
	"fmt"
	"math"

	"gorm.io/gorm"

	"example.com/sluice/models"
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
	if err := actor.RequireOnBot(account.LookUpChats, botID); err != nil {
		return nil, err
	}
	return readHistory(s.db.With(ctx), botID, []int64{chatID}, maxHistory)
}

// WholeHistory is History without its limit, under all the ids that a chat has had. It needs ExportSubscribers.
func (s *Store) WholeHistory(ctx context.Context, actor account.Actor, botID int64, chatIDs []int64) ([]Received, error) {
	if err := actor.RequireOnBot(account.ExportSubscribers, botID); err != nil {
		return nil, err
	}
	return readHistory(s.db.With(ctx), botID, chatIDs, math.MaxInt)
}

func readHistory(tx *gorm.DB, botID int64, chatIDs []int64, limit int) ([]Received, error) {
	history := []Received{}
	// Looking in each broadcast in turn means that copies need no index by chat.
	err := tx.Raw(`
		SELECT `+deliveryColumns+`, b.name AS broadcast_name
		FROM broadcasts b CROSS JOIN unnest(?::bigint[]) chat
		CROSS JOIN LATERAL (SELECT * FROM deliveries WHERE kind = 'copy' AND broadcast_id = b.id AND chat_id = chat LIMIT 1) d
		WHERE b.bot_id = ?
		ORDER BY b.launched_at DESC
		LIMIT ?`, models.Array(chatIDs), botID, limit).Scan(&history).Error
	if err != nil {
		return nil, fmt.Errorf("read the history of a chat: %w", err)
	}
	copies := make([]*Delivery, len(history))
	for i := range history {
		copies[i] = &history[i].Delivery
	}
	return history, addAmendmentResults(tx, copies)
}
