// Package activity holds what people did with a broadcast: the answers that they gave, and their totals.
package activity

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// AnswersTo is a query of the chat_id and the key of each answer to a broadcast that stood at a moment or,
// given nil, stands now. It has at most one row for a chat, and a group's is under its present id.
func AnswersTo(broadcastID int64, asOf *time.Time) clause.Expr {
	standing := gorm.Expr(`SELECT chat_id, key FROM answers WHERE broadcast_id = ? AND until IS NULL`, broadcastID)
	if asOf == nil {
		return standing
	}
	return gorm.Expr(`? AND since <= ? UNION ALL SELECT chat_id, key FROM answers WHERE broadcast_id = ? AND until > ? AND since <= ?`,
		standing, *asOf, broadcastID, *asOf, *asOf)
}
