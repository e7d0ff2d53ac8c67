package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"
)

// AttributesBetween returns every state that a chat's attributes had between
// two moments, in no order, and none for a stranger.
func AttributesBetween(tx *gorm.DB, botID, chatID int64, from, until time.Time) ([]Attributes, error) {
	chatID, err := CurrentChatID(tx, botID, chatID)
	if err != nil {
		return nil, err
	}
	var rows []struct {
		Attributes Attributes `gorm:"serializer:json"`
	}
	err = tx.Raw(`
		SELECT a.attributes FROM ? s, LATERAL (
			SELECT s.attributes
			UNION ALL
			SELECT before -> 'attributes' FROM subscriber_events WHERE subscriber_id = s.id AND before IS NOT NULL AND at > ? AND at <= ?) a
		WHERE s.bot_id = ? AND s.chat_id = ?`, TableAt(until), from, until, botID, chatID).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read the earlier attributes of a chat: %w", err)
	}
	states := make([]Attributes, len(rows))
	for i, row := range rows {
		states[i] = row.Attributes
	}
	return states, nil
}
