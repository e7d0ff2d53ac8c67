package subscriber

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

// Totals counts a bot's subscribers by status.
type Totals struct {
	Active       int64 `json:"active"`
	Unsubscribed int64 `json:"unsubscribed"`
	Blocked      int64 `json:"blocked"`
	Unreachable  int64 `json:"unreachable"`
	// These add up to Unsubscribed.
	NeverSubscribed int64 `json:"never_subscribed"`
	Left            int64 `json:"left"`
	Removed         int64 `json:"removed"`
}

// Chats is all of them.
func (t Totals) Chats() int64 { return t.Active + t.Unsubscribed + t.Blocked + t.Unreachable }

// Totals is ReadTotals for someone who may read audiences.
func (s *Store) Totals(ctx context.Context, actor account.Actor, botID int64) (Totals, error) {
	tx := s.db.With(ctx)
	if err := bot.RequireAccess(tx, actor, account.ReadAudiences, botID); err != nil {
		return Totals{}, err
	}
	return ReadTotals(tx, botID)
}

// ReadTotals adds up what the triggers have counted, so it is exact and costs the same at any size.
func ReadTotals(tx *gorm.DB, botID int64) (totals Totals, err error) {
	var counts []struct {
		Status Status
		N      int64
	}
	err = tx.Raw(`
		SELECT status, sum(n) AS n FROM (
			SELECT bot_id, status, n FROM subscriber_counts UNION ALL SELECT bot_id, status, n FROM subscriber_count_changes
		) tallies WHERE bot_id = ? GROUP BY 1`, botID).Scan(&counts).Error
	if err != nil {
		return totals, fmt.Errorf("count subscribers: %w", err)
	}
	of := map[Status]int64{}
	for _, count := range counts {
		of[count.Status] = count.N
	}
	return Totals{
		Active: of[StatusActive], Blocked: of[StatusBlocked], Unreachable: of[StatusUnreachable],
		NeverSubscribed: of[StatusNeverSubscribed], Left: of[StatusLeft], Removed: of[StatusRemoved],
		Unsubscribed: of[StatusNeverSubscribed] + of[StatusLeft] + of[StatusRemoved],
	}, nil
}

// FoldLock is the key of the advisory lock that whoever folds counts holds.
const FoldLock = `hashtext('fold counts'), 0`

// FoldTotalsSQL is items for a WITH, which move what the triggers appended into the totals.
// No sum changes. They do so if the condition holds, which it must for one transaction at a time.
func FoldTotalsSQL(condition string) string {
	return foldTagsSQL(condition) + `,
		folded_subscribers AS (
			DELETE FROM subscriber_count_changes WHERE ` + condition + ` RETURNING *
		), subscriber_totals AS (
			INSERT INTO subscriber_counts (bot_id, status, n)
			SELECT bot_id, status, sum(n) FROM folded_subscribers GROUP BY 1, 2 HAVING sum(n) <> 0
			ON CONFLICT (bot_id, status) DO UPDATE SET n = subscriber_counts.n + EXCLUDED.n
		)`
}
