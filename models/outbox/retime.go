package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
)

// readTimetable is timetable for a caller that has not read the lane.
func (r *run) readTimetable(tx *gorm.DB, now time.Time) (Timetable, error) {
	settings, err := lane.SettingsOf(tx, r.BotID)
	if err != nil {
		return Timetable{}, err
	}
	return r.timetable(settings, now), nil
}

// Retime gives these subscribers' waiting copies the slots that their present clocks call for.
// It takes no lane and waits for no row: a claim that holds one asks the timetable itself.
func Retime(tx *gorm.DB, broadcastID int64, subscriberIDs []int64) error {
	// A sweep that is under way may have read the old clocks.
	if err := lockSweeps(tx, broadcastID); err != nil {
		return err
	}
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	r, err := findRun(tx, broadcastID)
	if err != nil {
		return err
	}
	timetable, err := r.readTimetable(tx, now)
	if err != nil {
		return err
	}
	if err := pinQueryPlans(tx); err != nil {
		return err
	}
	var rows []struct {
		ID int64
		bot.Clock
		Slot
	}
	// A group's copy stays under its former id until a claim reaches it.
	err = tx.Raw(`
		SELECT d.*, s.timezone, s.quiet_hours
		FROM unnest(?::bigint[]) AS changed(id)
		CROSS JOIN LATERAL (SELECT * FROM subscribers WHERE id = changed.id LIMIT 1) s
		CROSS JOIN LATERAL (
			SELECT s.chat_id UNION ALL SELECT old_chat_id FROM chat_moves WHERE s.chat_id < 0 AND bot_id = s.bot_id AND new_chat_id = s.chat_id
		) known
		CROSS JOIN LATERAL (
			SELECT id, turn_at, due_at, reason, status FROM deliveries WHERE kind = 'copy' AND broadcast_id = ? AND chat_id = known.chat_id LIMIT 1
		) d
		WHERE d.status = 'pending'`, models.Array(subscriberIDs), broadcastID).Scan(&rows).Error
	if err != nil {
		return fmt.Errorf("read the waiting copies of broadcast %d: %w", broadcastID, err)
	}
	var moves []move
	for _, row := range rows {
		if slot := timetable.Revised(row.Clock, row.Slot, now); !slot.equal(row.Slot) {
			moves = append(moves, move{ID: row.ID, WasDueAt: row.DueAt, TurnAt: slot.turn(), DueAt: slot.DueAt, Reason: slot.Reason})
		}
	}
	if len(moves) == 0 {
		return nil
	}
	// As in the claim, a wait for the local time or the end of quiet hours does not age a copy's retries.
	err = tx.Exec(`
		UPDATE deliveries d
		SET turn_at = m.turn_at, due_at = m.due_at, reason = m.reason, detail = '',
		    failing_since = d.failing_since + (m.due_at - GREATEST(d.due_at, ?))
		FROM json_to_recordset(?) AS m(id bigint, was_due_at timestamptz, turn_at timestamptz, due_at timestamptz, reason text)
		CROSS JOIN LATERAL (SELECT id, status, due_at FROM deliveries WHERE id = m.id FOR NO KEY UPDATE SKIP LOCKED) locked
		WHERE d.id = locked.id AND locked.status = 'pending' AND locked.due_at = m.was_due_at`, now, models.JSON(moves)).Error
	if err != nil {
		return fmt.Errorf("move the waiting copies of broadcast %d: %w", broadcastID, err)
	}
	return models.Notify(tx, models.LaneHasWork, r.BotID)
}

// move gives a waiting copy another slot, unless someone has changed it since it was read.
type move struct {
	ID       int64      `json:"id"`
	WasDueAt time.Time  `json:"was_due_at"`
	TurnAt   *time.Time `json:"turn_at"`
	DueAt    time.Time  `json:"due_at"`
	Reason   Reason     `json:"reason"`
}
