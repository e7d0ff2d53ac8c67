package outbox

import (
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"
)

// PruneSingleMessages removes up to limit replies, direct messages and alerts that have not changed
// since cutoff, and that wait neither to be sent nor to be reviewed.
func PruneSingleMessages(tx *gorm.DB, cutoff time.Time, limit int64) (int64, error) {
	gone, err := deleteDeliveries(tx, tx.Table("deliveries").
		Where(`message IS NOT NULL AND changed_at < ?`, cutoff).
		Where(`status NOT IN ('pending', 'retry', 'sending') AND NOT (`+AwaitsReviewSQL+`)`).
		Order("changed_at").Limit(int(limit)))
	return gone.Count, err
}

// PruneWalk goes through those of a broadcast's deliveries that one index finds.
type PruneWalk struct {
	broadcastID int64
	rows        string
	// The walk resumes after the last key, not among the entries that it has just left dead.
	key   string
	last  func(deletion) int64
	after int64
}

// PruneWalks returns the walks that together remove a broadcast's deliveries, in
// the order to take them: edits and deletions go before the copies that they point to.
func PruneWalks(broadcastID int64) []*PruneWalk {
	walks := []*PruneWalk{
		{rows: `copy_id IS NOT NULL`, key: "id", last: func(d deletion) int64 { return d.ID }},
		{rows: `kind = 'preview'`, key: "id", last: func(d deletion) int64 { return d.ID }},
		{rows: `kind = 'copy'`, key: "chat_id", last: func(d deletion) int64 { return d.ChatID }},
	}
	for _, walk := range walks {
		walk.broadcastID, walk.after = broadcastID, math.MinInt64
	}
	return walks
}

// Next removes up to limit more. The caller holds the broadcast's row.
func (w *PruneWalk) Next(tx *gorm.DB, limit int64) (int64, error) {
	// The status is a last guard: nothing that is still to be sent is removed.
	gone, err := deleteDeliveries(tx, tx.Table("deliveries").
		Where(w.rows).Where(`broadcast_id = ? AND `+w.key+` > ? AND status NOT IN ('pending', 'retry', 'sending')`, w.broadcastID, w.after).
		Order(w.key).Limit(int(limit)))
	w.after = w.last(gone)
	return gone.Count, err
}

// deletion is the size of a batch, and its greatest keys.
type deletion struct{ Count, ID, ChatID int64 }

// deleteDeliveries removes a selection with its attempts. It passes over
// locked rows, so it can join no deadlock.
func deleteDeliveries(tx, selection *gorm.DB) (gone deletion, err error) {
	err = tx.Raw(`
		WITH gone AS (
			DELETE FROM deliveries WHERE id = ANY (ARRAY(? FOR UPDATE SKIP LOCKED)) RETURNING id, chat_id, kind
		), attempts_gone AS (
			DELETE FROM attempts WHERE delivery_id = ANY (ARRAY(SELECT id FROM gone))
		), files_released AS (
			DELETE FROM delivery_media WHERE delivery_id = ANY (ARRAY(SELECT id FROM gone WHERE kind = 'direct'))
		)
		SELECT count(*), max(id) AS id, max(chat_id) AS chat_id FROM gone`, selection.Select("id")).Scan(&gone).Error
	if err != nil {
		return gone, fmt.Errorf("delete old deliveries: %w", err)
	}
	return gone, nil
}
