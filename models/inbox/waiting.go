package inbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"
)

// Queue says that conversations of a bot wait for the team.
type Queue struct {
	BotID int64 `json:"bot_id"`
	// Newest is when the last of them began to wait.
	Newest time.Time `json:"newest"`
}

// QueuesQuery selects a Queue for each bot that has one, at the cost of one lookup a bot.
func QueuesQuery(tx *gorm.DB) *gorm.DB {
	return tx.Raw(`
		SELECT b.id AS bot_id, c.waiting_since AS newest FROM bots b, LATERAL (
			SELECT waiting_since FROM conversations WHERE bot_id = b.id AND waiting_since IS NOT NULL ORDER BY waiting_since DESC LIMIT 1) c`)
}

// CountWaiting counts a bot's conversations that wait for the team.
func CountWaiting(tx *gorm.DB, botID int64) (count int64, err error) {
	if err := tx.Table("conversations").Where("bot_id = ? AND waiting_since IS NOT NULL", botID).Count(&count).Error; err != nil {
		return 0, fmt.Errorf("count waiting conversations: %w", err)
	}
	return count, nil
}
