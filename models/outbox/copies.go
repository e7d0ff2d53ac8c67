package outbox

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Copy is one recipient of a broadcast, about to be queued.
type Copy struct {
	ChatID int64
	Slot
}

// EnqueueCopies queues a broadcast's copies. A chat that has one keeps it.
func EnqueueCopies(tx *gorm.DB, botID, broadcastID int64, copies []Copy) error {
	chatIDs, dueAts, reasons := make([]int64, len(copies)), make([]time.Time, len(copies)), make([]string, len(copies))
	turnAts := make([]*time.Time, len(copies))
	for i, c := range copies {
		chatIDs[i], turnAts[i], dueAts[i], reasons[i] = c.ChatID, c.turn(), c.DueAt, string(c.Reason)
	}
	err := tx.Exec(`
		INSERT INTO deliveries (bot_id, broadcast_id, kind, chat_id, turn_at, due_at, reason)
		SELECT ?, ?, 'copy', * FROM unnest(?::bigint[], ?::timestamptz[], ?::timestamptz[], ?::text[])
		ON CONFLICT (broadcast_id, chat_id) WHERE kind = 'copy' DO NOTHING`,
		botID, broadcastID, models.Array(chatIDs), models.Array(turnAts), models.Array(dueAts), models.Array(reasons)).Error
	if err != nil {
		return fmt.Errorf("queue copies of broadcast %d: %w", broadcastID, err)
	}
	return models.Notify(tx, models.LaneHasWork, botID)
}

// RefreshStatistics tells the query planner that many rows were enqueued.
// The claim needs no statistics, but lists and reports do.
func RefreshStatistics(tx *gorm.DB) error {
	if err := tx.Exec(`ANALYZE (SKIP_LOCKED) deliveries`).Error; err != nil {
		return fmt.Errorf("analyze deliveries: %w", err)
	}
	return nil
}

// CloseCopies ends up to limit waiting copies as Cancelled or Expired. It takes
// no lane, so the caller must have made sure that no claim wants them.
func CloseCopies(tx *gorm.DB, botID, broadcastID int64, status Status, limit int) (closed int64, err error) {
	reason := ReasonCancelled
	if status == Expired {
		reason = ReasonExpired
	}
	if err := pinQueryPlans(tx); err != nil {
		return 0, err
	}
	done := tx.Exec(`
		UPDATE deliveries SET status = ?, reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE id = ANY (ARRAY(
			SELECT id FROM deliveries
			WHERE bot_id = ? AND `+queueSQL+` BETWEEN ? AND ? AND status IN ('pending', 'retry')
			ORDER BY `+queueSQL+`, due_at, id
			LIMIT ? FOR NO KEY UPDATE SKIP LOCKED))`,
		status, reason, botID, copyQueue(broadcastID), aheadQueue(broadcastID), limit)
	if done.Error != nil {
		return 0, fmt.Errorf("close copies of broadcast %d: %w", broadcastID, done.Error)
	}
	return done.RowsAffected, nil
}

// DueRange returns when the first and the last waiting copy of a broadcast fall
// due. Both are zero if none waits.
func DueRange(tx *gorm.DB, botID, broadcastID int64) (first, last time.Time, err error) {
	var due struct{ First, Last time.Time }
	err = tx.Raw(`
		SELECT min(d.first) AS first, max(d.last) AS last
		FROM unnest(?::bigint[]) AS q(number)
		CROSS JOIN LATERAL (
			SELECT min(due_at) AS first, max(due_at) AS last
			FROM deliveries WHERE bot_id = ? AND `+queueSQL+` = q.number AND status IN ('pending', 'retry')
		) d`, models.Array([]int64{int64(copyQueue(broadcastID)), int64(aheadQueue(broadcastID))}), botID).Scan(&due).Error
	if err != nil {
		return first, last, fmt.Errorf("read due times of broadcast %d: %w", broadcastID, err)
	}
	return due.First, due.Last, nil
}

// troubled is the condition of the index deliveries_troubled. A query must
// spell it out to use that index.
const troubled = `d.status IN ('retry', 'failed', 'unknown', 'held', 'unsubscribed')`

func (s Status) troubled() bool {
	return s == Retry || s == Failed || s == Unknown || s == Held || s == Unsubscribed
}

// Copies returns a page of a broadcast's copies in order of chat id, in one
// status unless that is empty. It refuses an unknown status as CodeInvalid.
func Copies(tx *gorm.DB, broadcastID int64, status Status, page models.PageRequest) (models.Page[Delivery], error) {
	if status != "" && !slices.Contains(Statuses(), status) {
		return models.Page[Delivery]{}, models.Invalid("status", "The status must be one of %v.", Statuses())
	}
	return models.ReadPage(page, FirstChat, func(d Delivery) int64 { return d.ChatID }, func(after int64, limit int) ([]Delivery, error) {
		query := selectDeliveries(tx).Where("d.kind = 'copy' AND d.broadcast_id = ? AND d.chat_id > ?", broadcastID, after)
		if status != "" {
			query = query.Where("d.status = ?", status)
		}
		if status.troubled() {
			query = query.Where(troubled)
		}
		return readCopies(tx, query.Order("d.chat_id").Limit(limit))
	})
}

// CopiesMayReadAll reports whether no index serves Copies for a status. If few have it, a page takes as long as reading them all.
func CopiesMayReadAll(status Status) bool { return status != "" && !status.troubled() }

// CopyTo returns a broadcast's copy to one chat, if it has one.
func CopyTo(tx *gorm.DB, broadcastID, chatID int64) (*Delivery, error) {
	delivery, found, err := readDelivery(selectDeliveries(tx).Where("d.kind = 'copy' AND d.broadcast_id = ? AND d.chat_id = ?", broadcastID, chatID))
	if err != nil || !found {
		return nil, err
	}
	if err := addAmendmentResults(tx, []*Delivery{&delivery}); err != nil {
		return nil, err
	}
	return &delivery, nil
}
