package broadcast

import (
	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const (
	actionCreated           account.Action = "broadcast.create"
	actionRevised           account.Action = "broadcast.revise"
	actionDeleted           account.Action = "broadcast.delete"
	actionSaved             account.Action = "broadcast.save"
	actionPreviewed         account.Action = "broadcast.preview"
	actionApprovalRequested account.Action = "broadcast.request_approval"
	actionApproved          account.Action = "broadcast.approve"
	actionApprovalWithdrawn account.Action = "broadcast.withdraw_approval"
	actionApprovalDeclined  account.Action = "broadcast.decline_approval"
	actionScheduled         account.Action = "broadcast.schedule"
	actionUnscheduled       account.Action = "broadcast.unschedule"
	actionLaunched          account.Action = "broadcast.launch"
	actionPaused            account.Action = "broadcast.pause"
	actionResumed           account.Action = "broadcast.resume"
	actionTuned             account.Action = "broadcast.tune"
	actionCancelled         account.Action = "broadcast.cancel"
	actionCompleted         account.Action = "broadcast.complete"
	actionCorrected         account.Action = "broadcast.correct"
	actionRecalled          account.Action = "broadcast.recall"
)

// audit records a deed that was done to the broadcast.
func (b Broadcast) audit(tx *gorm.DB, actor account.Actor, action account.Action, summary i18n.Text) error {
	return account.Audit(tx, actor, account.Deed{Action: action, Summary: summary, BotID: b.BotID, BroadcastID: b.ID})
}

// auditWork is audit for work on a draft, a correction, a step towards one, or a recall.
// It also restarts the time for which retention keeps the broadcast's deliveries and its sheet.
func (b Broadcast) auditWork(tx *gorm.DB, actor account.Actor, action account.Action, summary i18n.Text) error {
	if err := outbox.NoteWork(tx, b.ID); err != nil {
		return err
	}
	return b.audit(tx, actor, action, summary)
}
