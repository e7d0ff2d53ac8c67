package broadcast

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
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

// AmendingActions are those of a correction, of each step towards one, and of a recall.
func AmendingActions() []account.Action {
	return []account.Action{actionSaved, actionPreviewed, actionApprovalRequested, actionApproved, actionCorrected, actionRecalled}
}

// audit records a deed. The first verb of format is the broadcast's name.
func (b Broadcast) audit(tx *gorm.DB, actor account.Actor, action account.Action, format string, args ...any) error {
	summary := fmt.Sprintf(format, append([]any{"“" + b.Name + "”"}, args...)...)
	return account.Audit(tx, actor, account.Event{Action: action, Summary: summary, BotID: b.BotID, BroadcastID: b.ID})
}
