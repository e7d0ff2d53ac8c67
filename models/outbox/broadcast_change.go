package outbox

import (
	"database/sql"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
)

// StatusChange names a step in a broadcast's life. The chart in docs/operator.md uses the same words.
type StatusChange string

// The changes.
const (
	ChangeSchedule         StatusChange = "schedule"
	ChangeUnschedule       StatusChange = "unschedule"
	ChangeStart            StatusChange = "start"
	ChangePause            StatusChange = "pause"
	ChangeHalt             StatusChange = "halt"
	ChangeResume           StatusChange = "resume"
	ChangeResumeSchedule   StatusChange = "resume the schedule"
	ChangeComplete         StatusChange = "complete"
	ChangeCancel           StatusChange = "cancel"
	ChangeFinishCancelled  StatusChange = "finish"
	ChangeReopen           StatusChange = "reopen"
	ChangeReopenToClose    StatusChange = "reopen to close"
	ChangeStartPaused      StatusChange = "start paused"
	ChangeCancelLostLaunch StatusChange = "cancel a lost launch"
)

// statusRule says from where a change may be made, where it leads, and what is written with the status.
type statusRule struct {
	from        []BroadcastStatus
	to          BroadcastStatus
	assignments string
}

const (
	// A stop that follows another keeps the time of the first.
	setStop = `stop_cause = @cause, stop_reason = @reason, stop_detail = @detail, stopped_at = COALESCE(stopped_at, clock_timestamp())`

	clearStop = `stop_cause = '', stop_reason = '', stop_detail = '', stopped_at = NULL,
		stopped_seconds = stopped_seconds + COALESCE(extract(epoch FROM clock_timestamp() - stopped_at), 0)`

	setLaunch = `launched_at = @at, copy_cursor = 0`

	// A completed broadcast reopens as strict, since an older release left that off unasked.
	clearFinish = `finished_at = NULL, strict = strict OR status = 'completed'`
)

var statusRules = map[StatusChange]statusRule{
	ChangeSchedule: {
		from: []BroadcastStatus{BroadcastDraft, BroadcastHalted}, to: BroadcastScheduled,
		assignments: `starts_at = @at, ` + clearStop,
	},
	ChangeUnschedule: {
		from: []BroadcastStatus{BroadcastScheduled, BroadcastPaused, BroadcastHalted}, to: BroadcastDraft,
		assignments: `sending_version = 0, confirmed_recipients = 0, launched_by = '', starts_at = NULL, waves_counted_at = NULL, ` + clearStop,
	},
	ChangeStart: {
		from: []BroadcastStatus{BroadcastDraft, BroadcastScheduled, BroadcastHalted}, to: BroadcastRunning,
		assignments: setLaunch + `, ` + clearStop,
	},
	ChangePause: {
		from: []BroadcastStatus{BroadcastScheduled, BroadcastRunning, BroadcastPaused}, to: BroadcastPaused,
		assignments: setStop,
	},
	ChangeHalt: {
		from: []BroadcastStatus{BroadcastScheduled, BroadcastRunning, BroadcastPaused}, to: BroadcastHalted,
		assignments: setStop,
	},
	ChangeResume: {
		from: []BroadcastStatus{BroadcastPaused, BroadcastHalted}, to: BroadcastRunning,
		assignments: clearStop,
	},
	ChangeResumeSchedule: {
		from: []BroadcastStatus{BroadcastPaused, BroadcastHalted}, to: BroadcastScheduled,
		assignments: clearStop,
	},
	ChangeComplete: {
		from: []BroadcastStatus{BroadcastRunning, BroadcastPaused, BroadcastHalted}, to: BroadcastCompleted,
		assignments: `finished_at = @at, ` + clearStop,
	},
	ChangeCancel: {
		from: []BroadcastStatus{BroadcastScheduled, BroadcastRunning, BroadcastPaused, BroadcastHalted}, to: BroadcastCancelled,
		assignments: `copy_cursor = NULL, ` + clearStop,
	},
	ChangeFinishCancelled: {
		from: []BroadcastStatus{BroadcastCancelled}, to: BroadcastCancelled,
		assignments: `finished_at = clock_timestamp()`,
	},
	ChangeReopen: {
		from: []BroadcastStatus{BroadcastCompleted}, to: BroadcastRunning,
		assignments: clearFinish,
	},
	// A copy waits again although the broadcast was recalled or cancelled, so it must be closed.
	ChangeReopenToClose: {
		from: []BroadcastStatus{BroadcastCompleted, BroadcastCancelled}, to: BroadcastCancelled,
		assignments: clearFinish,
	},
	// After a restore, for a schedule that came due: another installation may have sent it.
	ChangeStartPaused: {
		from: []BroadcastStatus{BroadcastScheduled, BroadcastPaused, BroadcastHalted}, to: BroadcastPaused,
		assignments: setLaunch + `, ` + setStop,
	},
	// After a restore, for what was launched since the backup.
	ChangeCancelLostLaunch: {
		from: []BroadcastStatus{BroadcastDraft, BroadcastScheduled, BroadcastPaused, BroadcastHalted, BroadcastCancelled}, to: BroadcastCancelled,
		assignments: `sending_version = version, stop_cause = @cause, stopped_at = NULL`,
	},
}

// Allows reports whether the change may be made to a broadcast of that status.
func (c StatusChange) Allows(status BroadcastStatus) bool {
	if status == BroadcastPreparing {
		status = BroadcastRunning
	}
	return slices.Contains(statusRules[c].from, status)
}

// StatusUpdate is a change, with the values that it writes.
type StatusUpdate struct {
	Change StatusChange
	// Stop is the cause, for a change that stops the broadcast.
	Stop Stop
	// At is when the broadcast is to start, starts or completes, for those changes.
	At time.Time
}

// ChangeStatus is the one writer of a broadcast's status. It writes nothing, and
// reports false, if the stored status does not allow the change. The caller holds
// the lane if a claim must not miss the change.
func ChangeStatus(tx *gorm.DB, broadcastID int64, update StatusUpdate) (changed bool, err error) {
	rule, known := statusRules[update.Change]
	if !known {
		return false, fmt.Errorf("no such change of status: %q", update.Change)
	}
	result := tx.Exec(`UPDATE broadcasts SET status = @to, `+rule.assignments+` WHERE id = @id AND status IN @from`,
		sql.Named("id", broadcastID), sql.Named("from", rule.from), sql.Named("to", rule.to), sql.Named("at", update.At),
		sql.Named("cause", update.Stop.Cause), sql.Named("reason", update.Stop.Reason), sql.Named("detail", update.Stop.Detail))
	if result.Error != nil {
		return false, fmt.Errorf("change the status of broadcast %d (%s): %w", broadcastID, update.Change, result.Error)
	}
	return result.RowsAffected > 0, nil
}
