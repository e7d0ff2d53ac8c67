package outbox

import (
	"fmt"
	"math"

	"gorm.io/gorm"

	"example.com/sluice/models/account"
	"example.com/sluice/models/event"
	"example.com/sluice/models/i18n"
)

// StopCause says why a broadcast is paused or halted.
type StopCause string

// Causes of a pause, which resuming ends.
const (
	StopOperator StopCause = "operator"
	StopCanary   StopCause = "canary"
	StopStarsCap StopCause = "stars_cap"
	StopRestored StopCause = "restored"
)

// Causes of a halt: something is wrong, and someone should look before going on.
const (
	StopContentRefused StopCause = "content_refused"
	StopPaymentRefused StopCause = "payment_refused"
	StopManyRefusals   StopCause = "many_refusals"
	StopAudienceGrew   StopCause = "audience_grew"
	StopNoProgram      StopCause = "no_program"
)

// The audit actions of a broadcast that Sluice stopped by itself.
const (
	ActionHalted       account.Action = "broadcast.halt"
	ActionPausedItself account.Action = "broadcast.auto_pause"
)

func (c StopCause) halts() bool {
	return c == StopContentRefused || c == StopPaymentRefused || c == StopManyRefusals || c == StopAudienceGrew || c == StopNoProgram
}

// Explain tells the cause, and what to do next, in plain words.
func (c StopCause) Explain() i18n.Text {
	switch c {
	case StopOperator:
		return i18n.T("An operator paused it. Resuming sends only to those who have no copy yet.")
	case StopCanary:
		return i18n.T("The canary has gone out. Look at the results, then resume to send the rest.")
	case StopStarsCap:
		return i18n.T("The next message would pass the Stars cap. Raise or remove the cap and resume, or go on for free.")
	case StopRestored:
		return i18n.T("The database was restored or copied, so Sluice does not know what was sent since. Once the installation is live, copies that may have gone out wait under Review, and resuming repeats none of them.")
	case StopContentRefused:
		return i18n.T("Telegram refused the message itself. Fix it, preview the new version, and resume on that.")
	case StopPaymentRefused:
		return i18n.T("Telegram refused to send it for Stars. Nobody has been skipped, and the rest can go on for free.")
	case StopManyRefusals:
		return i18n.T("Telegram refused %d copies in a row for a reason that Sluice does not recognise. Read its words before you resume. Resuming can take those recipients along.", refusalsToHalt)
	case StopAudienceGrew:
		return i18n.T("The audience has grown by more than a tenth since it was confirmed. Confirm the new count to send.")
	case StopNoProgram:
		return i18n.T("The message has callback buttons, and Sluice now takes the bot's updates, so nobody would answer a press. Turn the updates off and resume, or resume on a version without those buttons.")
	}
	return i18n.Text{}
}

// Stop is why a broadcast stopped. Reason and Detail are the refusal behind a halt.
type Stop struct {
	Cause  StopCause `json:"cause"`
	Reason Reason    `json:"reason,omitempty"`
	Detail string    `json:"detail,omitempty"`
}

// StopBroadcast is how Sluice pauses or halts a broadcast by itself. It leaves
// alone one that has ended or is halted already. The caller holds the lane.
func StopBroadcast(tx *gorm.DB, broadcastID int64, stop Stop) error {
	change, action := ChangePause, ActionPausedItself
	if stop.Cause.halts() {
		change, action = ChangeHalt, ActionHalted
	}
	if changed, err := ChangeStatus(tx, broadcastID, StatusUpdate{Change: change, Stop: stop}); err != nil || !changed {
		return err
	}
	var b struct {
		BotID int64
		Name  string
	}
	if err := tx.Raw(`SELECT bot_id, name FROM broadcasts WHERE id = ?`, broadcastID).Scan(&b).Error; err != nil {
		return fmt.Errorf("read broadcast %d: %w", broadcastID, err)
	}
	stopped := Stopped{Name: b.Name, Cause: stop.Cause}
	if err := event.Record(tx, event.Subject{BotID: b.BotID, BroadcastID: broadcastID}, stopped); err != nil {
		return err
	}
	return account.Audit(tx, account.Sluice(), account.Deed{Action: action, BotID: b.BotID, BroadcastID: broadcastID, Summary: stopped.Summary()})
}

// FirstChat is below every chat id: the start of a walk in order of chat.
const FirstChat int64 = math.MinInt64

// reopen hands a broadcast back to the chores after a row that seemed settled
// has taken a new status: there may be more to send, to close or to amend.
func reopen(tx *gorm.DB, broadcastID int64, status Status) error {
	var b struct {
		Status   BroadcastStatus
		Recalled bool
	}
	err := tx.Raw(`
		UPDATE broadcasts SET amend_cursor = CASE WHEN recalled OR corrected_version > 0 THEN ?::bigint END
		WHERE id = ? AND launched_at IS NOT NULL
		RETURNING status, recalled`, FirstChat, broadcastID).Scan(&b).Error
	if err != nil {
		return fmt.Errorf("reopen broadcast %d: %w", broadcastID, err)
	}
	if !status.waiting() || !b.Status.Ended() {
		return nil
	}
	change := ChangeReopen
	if b.Recalled || b.Status == BroadcastCancelled {
		change = ChangeReopenToClose
	}
	_, err = ChangeStatus(tx, broadcastID, StatusUpdate{Change: change})
	return err
}
