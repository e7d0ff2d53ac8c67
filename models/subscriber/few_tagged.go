package subscriber

import (
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
)

// fewTagged is the most chats that are read whole, and sorted, for each page of a list.
const fewTagged = 20_000

// FewTagged is true for a subscriber, s, with one of the tags, and is worded as their index is. It is nil if many of the bot's chats have them.
func FewTagged(tx *gorm.DB, botID int64, tags []string) (few *clause.Expr, err error) {
	var chats int64
	err = tx.Raw(`
		SELECT COALESCE(sum(n), 0) FROM (SELECT bot_id, tag, n FROM tag_counts UNION ALL SELECT bot_id, tag, n FROM tag_count_changes) tallies
		WHERE bot_id = ? AND tag = ANY(?::text[])`, botID, models.Array(tags)).Scan(&chats).Error
	if err != nil {
		return nil, fmt.Errorf("count tagged chats: %w", err)
	}
	if chats <= fewTagged {
		few = new(gorm.Expr(`s.tags <> '{}' AND s.tags && ?::text[]`, models.Array(tags)))
	}
	return few, nil
}
