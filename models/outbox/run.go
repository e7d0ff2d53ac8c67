package outbox

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// messagesPerStar is how many paid messages one Star buys.
const messagesPerStar = 10

// run is what a claim needs to know of a broadcast.
type run struct {
	ID, BotID, TopicID int64
	SheetID            int64
	SendingVersion     int
	CorrectedVersion   int
	HaltedCorrection   int
	Recalled           bool
	// Paid is off for a paid broadcast of a bot that may no longer pay: the rest goes for free.
	Paid, Urgent   bool
	SendFirst      bool
	TopSpeed       int
	StarsCap       int64
	LaunchedAt     time.Time
	Schedule       Schedule `gorm:"embedded"`
	StoppedSeconds float64
	Meter          meter  `gorm:"embedded"`
	Canary         canary `gorm:"embedded"`
	// Place is its order among those that runningOn picks for a lane. MoreDue is
	// set on the last one in turn, if others with due copies may follow it.
	Place   int
	MoreDue bool
}

// meter is a broadcast's row in meters: the counters that change as it sends. The lane's lock guards it.
type meter struct {
	BroadcastID  int64     `json:"broadcast_id"`
	NextSlot     time.Time `json:"next_slot"`
	PaidMessages int64     `json:"paid_messages"`
	Refusals     int       `json:"refusals"`
	EditRefusals int       `json:"edit_refusals"`
	MovedAt      time.Time `json:"moved_at"`
	MissedBefore time.Time `json:"missed_before"`
	// PaidAsRead is PaidMessages as it was read. Only the difference is stored, since refunds take no lane.
	PaidAsRead int64 `json:"paid_as_read"`
}

const selectRuns = `
	SELECT b.id, b.bot_id, b.topic_id, b.sheet_id, b.sending_version, b.corrected_version, b.halted_correction, b.recalled,
	       b.paid AND (SELECT paid FROM bots WHERE id = b.bot_id) AS paid,
	       b.urgent, b.send_first, b.top_speed, b.stars_cap, b.launched_at, b.stopped_seconds, b.stop_cause = 'canary' AS paused_at_canary,
	       b.send_at, b.send_zone, m.*, m.paid_messages AS paid_as_read
	FROM broadcasts b
	LEFT JOIN LATERAL (SELECT * FROM meters WHERE broadcast_id = b.id LIMIT 1) m ON true `

func findRun(tx *gorm.DB, broadcastID int64) (*run, error) {
	var found run
	if err := tx.Raw(selectRuns+`WHERE b.id = ?`, broadcastID).Scan(&found).Error; err != nil {
		return nil, fmt.Errorf("read broadcast %d: %w", broadcastID, err)
	}
	return &found, nil
}

// clock is the time less the broadcast's pauses, which do not age a retry.
func (r *run) clock(now time.Time) time.Time {
	return now.Add(-time.Duration(r.StoppedSeconds * float64(time.Second)))
}

// affords reports whether so many more paid messages stay within the cap.
func (r *run) affords(messages int) bool {
	return !r.Paid || r.StarsCap == 0 || r.Meter.PaidMessages+int64(messages) <= r.StarsCap*messagesPerStar
}

// metered reports whether claiming changes the meter.
func (r *run) metered() bool {
	return r.Paid || r.TopSpeed > 0 || r.Schedule.LocalTime() != ""
}

func saveMeters(tx *gorm.DB, meters []meter) error {
	if len(meters) == 0 {
		return nil
	}
	// Refunds lock these rows in the same order.
	slices.SortFunc(meters, func(a, b meter) int { return cmp.Compare(a.BroadcastID, b.BroadcastID) })
	return models.ExecLater(tx, "save meters", `
		UPDATE meters m
		SET next_slot = c.next_slot, paid_messages = m.paid_messages + c.paid_messages - c.paid_as_read,
		    refusals = c.refusals, edit_refusals = c.edit_refusals, moved_at = c.moved_at, missed_before = c.missed_before
		FROM json_to_recordset(?) AS c(broadcast_id bigint, next_slot timestamptz, paid_messages bigint, paid_as_read bigint,
		     refusals integer, edit_refusals integer, moved_at timestamptz, missed_before timestamptz)
		WHERE m.broadcast_id = c.broadcast_id`, models.JSON(meters))
}

// StarsFor is the most that so many paid messages can cost.
func StarsFor(messages int64) int64 { return (messages + messagesPerStar - 1) / messagesPerStar }

// StartMeter prepares a broadcast for sending. A canary above zero is the
// number of copies that go out before it pauses itself.
func StartMeter(tx *gorm.DB, broadcastID, canary int64) error {
	size := sql.NullInt64{Int64: canary, Valid: canary != 0}
	err := tx.Table("meters").Create(map[string]any{"broadcast_id": broadcastID, "canary": size}).Error
	if err != nil {
		return fmt.Errorf("start the meter of broadcast %d: %w", broadcastID, err)
	}
	return nil
}

// ResetMeter forgets a broadcast's refusals and notes the time, as it resumes. The caller holds the lane.
func ResetMeter(tx *gorm.DB, broadcastID int64) error {
	err := tx.Table("meters").Where("broadcast_id = ?", broadcastID).Updates(map[string]any{"refusals": 0, "started_at": gorm.Expr("now()")}).Error
	if err != nil {
		return fmt.Errorf("reset the meter of broadcast %d: %w", broadcastID, err)
	}
	return nil
}

// LimitReached returns the cause if a broadcast's canary or Stars cap lets no further
// copy start, and nothing otherwise. A copy is messagesEach messages.
func LimitReached(tx *gorm.DB, broadcastID int64, messagesEach int) (StopCause, error) {
	r, err := findRun(tx, broadcastID)
	switch {
	case err != nil:
		return "", err
	case !r.affords(messagesEach):
		return StopStarsCap, nil
	}
	if err := r.countCanary(tx); err != nil || !r.Canary.goneOut() {
		return "", err
	}
	return StopCanary, nil
}
