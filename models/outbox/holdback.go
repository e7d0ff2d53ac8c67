package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

const holdbackChunk = 10_000

// Holdback is what a restored database leaves for people to decide.
type Holdback struct {
	// Paused counts broadcasts; Unknown and Held count deliveries.
	Paused, Unknown, Held int64
}

// HoldBack stops everything that a restored database would send, since any of
// it may have gone out after the backup. No other transaction may see the
// tables yet, so it takes no lane.
func HoldBack(tx *gorm.DB) (Holdback, error) {
	// A halted one may have been resumed since. If its cause remains, it halts again.
	var unfinished []int64
	err := tx.Raw(`UPDATE broadcasts SET status = 'paused' WHERE status IN ('scheduled', 'running', 'paused', 'halted') RETURNING id`).Scan(&unfinished).Error
	if err != nil {
		return Holdback{}, fmt.Errorf("pause restored broadcasts: %w", err)
	}
	for _, id := range unfinished {
		if err := StopBroadcast(tx, id, Stop{Cause: StopRestored}); err != nil {
			return Holdback{}, err
		}
	}
	if err := queueOwedAmendments(tx); err != nil {
		return Holdback{}, err
	}

	held := Holdback{Paused: int64(len(unfinished))}
	if held.Unknown, err = markRestored(tx, Unknown, `status = 'sending'`); err != nil {
		return Holdback{}, err
	}
	held.Held, err = markRestored(tx, Held, `status IN ('pending', 'retry') AND kind <> 'copy'`)
	return held, err
}

func markRestored(tx *gorm.DB, status Status, condition string) (int64, error) {
	marked := tx.Exec(`
		UPDATE deliveries
		SET status = ?, reason = ?, detail = '', may_have_arrived = true, lease_until = NULL, changed_at = clock_timestamp()
		WHERE `+condition, status, ReasonRestored)
	if marked.Error != nil {
		return 0, fmt.Errorf("mark restored deliveries %s: %w", status, marked.Error)
	}
	return marked.RowsAffected, nil
}

// queueOwedAmendments gives a correction or a recall the rest of its rows, so
// that they are held too. Left to the chore, they would undo a later correction.
func queueOwedAmendments(tx *gorm.DB) error {
	var runs []*run
	if err := tx.Raw(selectRuns + `WHERE b.amend_cursor IS NOT NULL`).Scan(&runs).Error; err != nil {
		return fmt.Errorf("read unfinished amendments: %w", err)
	}
	for _, r := range runs {
		amendment := Amendment{Kind: KindEdit, Version: r.CorrectedVersion}
		if r.Recalled {
			amendment = Amendment{Kind: KindDelete}
		}
		for after := FirstChat; after != LastChat; {
			var err error
			if after, err = EnqueueAmendments(tx, r.BotID, r.ID, amendment, after, holdbackChunk); err != nil {
				return err
			}
		}
	}
	return nil
}
