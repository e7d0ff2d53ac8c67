package outbox

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/event"
)

// checkCorrection halts a correction if its content, or many edits in a row, are refused:
// the other chats would refuse it too. Claims then close its edits without a call.
func (r *run) checkCorrection(tx *gorm.DB, result Result) error {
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
	case outcome.Kind == ContentRefused:
		return r.haltCorrection(tx, StopContentRefused, outcome.Reason)
	case r.Meter.EditRefusals >= refusalsToHalt:
		return r.haltCorrection(tx, StopManyRefusals, outcome.Reason)
	}
	return nil
}

func (r *run) haltCorrection(tx *gorm.DB, cause StopCause, reason Reason) error {
	r.HaltedCorrection, r.Meter.EditRefusals = r.CorrectedVersion, 0
	var name string
	if err := tx.Raw(`UPDATE broadcasts SET halted_correction = ? WHERE id = ? RETURNING name`, r.HaltedCorrection, r.ID).Scan(&name).Error; err != nil {
		return fmt.Errorf("halt the correction of broadcast %d: %w", r.ID, err)
	}
	halted := CorrectionHalted{Name: name, Version: r.CorrectedVersion, Cause: cause, Reason: reason}
	if err := event.Record(tx, event.Subject{BotID: r.BotID, BroadcastID: r.ID}, halted); err != nil {
		return err
	}
	return account.Audit(tx, account.Sluice(), account.Deed{Action: ActionHalted, BotID: r.BotID, BroadcastID: r.ID, Summary: halted.Summary()})
}

// ForgetEditRefusals resets the count of refused edits, so that those of an earlier
// correction do not halt a new one. The caller holds the lane.
func ForgetEditRefusals(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Table("meters").Where("broadcast_id = ?", broadcastID).Update("edit_refusals", 0).Error; err != nil {
		return fmt.Errorf("forget the refused edits of broadcast %d: %w", broadcastID, err)
	}
	return nil
}

func resumeCorrection(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Table("broadcasts").Where("id = ?", broadcastID).Update("halted_correction", 0).Error; err != nil {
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
