package outbox

import (
	"gorm.io/gorm"
)

// ReviewBacklog is the deliveries of one broadcast that wait for a person,
// or, if BroadcastID is zero, those among a bot's direct messages.
type ReviewBacklog struct {
	BotID         int64  `json:"bot_id"`
	BroadcastID   int64  `json:"broadcast_id"`
	BroadcastName string `json:"broadcast_name"`
	Count         int64  `json:"count"`
}

// ReviewBacklogsQuery selects every ReviewBacklog, for use inside another statement.
func ReviewBacklogsQuery(tx *gorm.DB) *gorm.DB {
	return tx.Raw(`
		SELECT b.bot_id, b.id AS broadcast_id, b.name AS broadcast_name, waiting.count
		FROM (SELECT broadcast_id, sum(n)::bigint AS count FROM tallies WHERE ` + AwaitsReviewSQL + ` GROUP BY 1 HAVING sum(n) > 0) waiting
		JOIN broadcasts b ON b.id = waiting.broadcast_id
		UNION ALL
		SELECT bot_id, 0, '', count(*) FROM deliveries WHERE ` + singleAwaitsReviewSQL + ` GROUP BY bot_id`)
}
