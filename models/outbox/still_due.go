package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models/subscriber"
)

// reachableSQL is the condition that the chat s has been within reach for its copy d.
// That counts from when the copy was last queued, so that a person can send
// one again to a chat that has come back. Consent always counts from the launch.
func reachableSQL(launchedAt string) string {
	return subscriber.InReachSinceSQL(`GREATEST(` + launchedAt + `, d.changed_at)`)
}

// copiesWithChatsSQL joins deliveries d to the subscriber s that each would go to,
// following a group's move, and to its subscription m to the topic.
func copiesWithChatsSQL(topicID int64) string {
	return fmt.Sprintf(`deliveries d
		LEFT JOIN chat_moves moved ON moved.bot_id = d.bot_id AND moved.old_chat_id = d.chat_id
		JOIN subscribers s ON s.bot_id = d.bot_id AND s.chat_id = COALESCE(moved.new_chat_id, d.chat_id)
		JOIN subscriptions m ON m.topic_id = %d AND m.subscriber_id = s.id`, topicID)
}

// stillDueSQL is the condition on copiesWithChatsSQL for a waiting copy that the claim
// would not close: its chat still qualifies, and it is not a merged group's second copy.
func stillDueSQL(launchedAt string) string {
	return subscriber.SubscribedSinceSQL(launchedAt) + ` AND ` + reachableSQL(launchedAt) + `
		AND (moved.new_chat_id IS NULL OR NOT EXISTS (
			SELECT FROM deliveries WHERE kind = 'copy' AND broadcast_id = d.broadcast_id AND chat_id = moved.new_chat_id OFFSET 0))`
}

// CopiesStillDue is the FROM and WHERE of a broadcast's waiting copies, d, that are
// going to be sent as things stand, each with its subscriber, s.
func CopiesStillDue(broadcastID, topicID int64, launchedAt time.Time) clause.Expr {
	return gorm.Expr(`FROM `+copiesWithChatsSQL(topicID)+`
		WHERE d.kind = 'copy' AND d.broadcast_id = ? AND d.status IN ('pending', 'retry') AND `+stillDueSQL(`?::timestamptz`),
		broadcastID, launchedAt, launchedAt)
}

// Forfeited reports whether the chat has lost its right to a waiting copy, so that the claim would close it.
func Forfeited(tx *gorm.DB, d Delivery, topicID int64, launchedAt time.Time) (forfeited bool, err error) {
	if !d.Status.waiting() {
		return false, nil
	}
	err = tx.Raw(`SELECT NOT EXISTS (SELECT FROM `+copiesWithChatsSQL(topicID)+` WHERE d.id = ? AND `+stillDueSQL(`?::timestamptz`)+`)`,
		d.ID, launchedAt, launchedAt).Scan(&forfeited).Error
	if err != nil {
		return false, fmt.Errorf("ask whether copy %d is still due: %w", d.ID, err)
	}
	return forfeited, nil
}
