package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
)

// haltCorrections stops each correction whose content Telegram has refused, since
// every chat would refuse it alike. Claims then close its edits without a call.
// A refusal of content has locked its lane.
func haltCorrections(tx *gorm.DB, results []Result) error {
	for _, result := range results {
		job := result.Job
		if job.Call.Kind != KindEdit || result.Outcome.Verdict != ContentRefused {
			continue
		}
		var names []string
		err := tx.Raw(`
			UPDATE broadcasts SET halted_correction = corrected_version
			WHERE id = ? AND corrected_version = ? AND halted_correction <> corrected_version AND NOT recalled
			RETURNING name`, job.broadcastID, job.version).Scan(&names).Error
		if err != nil {
			return fmt.Errorf("halt the correction of broadcast %d: %w", job.broadcastID, err)
		}
		for _, name := range names {
			summary := fmt.Sprintf("The correction of “%s” to version %d was halted. %s", name, job.version, result.Outcome.Reason.Explain().What)
			if err := account.Audit(tx, account.Sluice(), account.Event{Action: ActionHalted, BotID: job.BotID, BroadcastID: job.broadcastID, Summary: summary}); err != nil {
				return err
			}
		}
	}
	return nil
}

func resumeCorrection(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Exec(`UPDATE broadcasts SET halted_correction = 0 WHERE id = ?`, broadcastID).Error; err != nil {
		return fmt.Errorf("resume the correction of broadcast %d: %w", broadcastID, err)
	}
	return nil
}

// SupersedeHeldEdits takes out of Review the edits that a new correction or a recall replaces,
// and those that an undo could put back there.
func SupersedeHeldEdits(tx *gorm.DB, broadcastID int64) error {
	err := tx.Exec(`
		UPDATE deliveries d SET status = 'cancelled', reason = ?, detail = '', changed_at = clock_timestamp()
		WHERE `+troubled+` AND d.broadcast_id = ? AND d.kind = 'edit' AND (d.status = 'held' OR d.reason = ?)`,
		ReasonSuperseded, broadcastID, ReasonGivenUp).Error
	if err != nil {
		return fmt.Errorf("close the held edits of broadcast %d: %w", broadcastID, err)
	}
	return nil
}
