package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// watchCorrection halts a correction whose content or every edit is refused, since the
// other chats would refuse it alike. Claims then close its edits without a call.
func (r *run) watchCorrection(tx *gorm.DB, result Result) error {
	outcome, version := result.Outcome, result.Job.version
	if r.Recalled || version != r.CorrectedVersion || version == r.HaltedCorrection {
		return nil
	}
	// A message that is gone, or cannot be edited, says nothing of the next chat's.
	if outcome.Reason == ReasonUnrecognised {
		r.Meter.EditRefusals++
	} else {
		r.Meter.EditRefusals = 0
	}
	switch {
	case outcome.Verdict == ContentRefused:
		return r.haltCorrection(tx, outcome.Reason.Explain().What)
	case r.Meter.EditRefusals >= refusalsToHalt:
		return r.haltCorrection(tx, fmt.Sprintf("Telegram refused %d edits in a row for a reason that Sluice does not recognise.", refusalsToHalt))
	}
	return nil
}

func (r *run) haltCorrection(tx *gorm.DB, why string) error {
	r.HaltedCorrection, r.Meter.EditRefusals = r.CorrectedVersion, 0
	var name string
	if err := tx.Raw(`UPDATE broadcasts SET halted_correction = ? WHERE id = ? RETURNING name`, r.HaltedCorrection, r.ID).Scan(&name).Error; err != nil {
		return fmt.Errorf("halt the correction of broadcast %d: %w", r.ID, err)
	}
	summary := i18n.T("The correction of “%s” to version %d was halted. %s", name, r.CorrectedVersion, why)
	return account.Audit(tx, account.Sluice(), account.Deed{Action: ActionHalted, BotID: r.BotID, BroadcastID: r.ID, Summary: summary})
}

// ForgetEditRefusals keeps a new correction from paying for the one before. The caller holds the lane.
func ForgetEditRefusals(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Exec(`UPDATE meters SET edit_refusals = 0 WHERE broadcast_id = ?`, broadcastID).Error; err != nil {
		return fmt.Errorf("forget the refused edits of broadcast %d: %w", broadcastID, err)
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
