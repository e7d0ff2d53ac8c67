package outbox

import (
	"database/sql"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/internal/times"
)

// Queued is a launched broadcast's copies, as a forecast needs them.
type Queued struct {
	Timetable
	// Waiting leaves out what the claim will: chats that have left or gone out of reach, and a merged group's second copy.
	Waiting []Cohort
	// Gone has a wave for each turn that copies went in.
	Gone []Wave
	// PaidMessages count against a Stars cap.
	PaidMessages int64
}

// ReadQueued groups a launched broadcast's copies. It reads them all.
func ReadQueued(tx *gorm.DB, broadcastID int64, now time.Time) (Queued, error) {
	r, err := findRun(tx, broadcastID)
	if err != nil {
		return Queued{}, err
	}
	queued := Queued{PaidMessages: r.Meter.PaidMessages}
	if queued.Timetable, err = r.readTimetable(tx, now); err != nil {
		return Queued{}, err
	}
	var groups []struct {
		Cohort
		Waits bool
	}
	// Copies that are due and have not missed their turn are alike. The ids are written
	// out, since a query plan cached for a small broadcast would crawl on a large one.
	err = tx.Raw(fmt.Sprintf(`
		SELECT w.waits, s.timezone, s.quiet_hours, d.turn_at, count(*) AS copies,
		       CASE WHEN NOT w.waits THEN NULL WHEN d.due_at BETWEEN @missed AND @now THEN @now ::timestamptz
		            WHEN d.due_at < @missed THEN 'epoch' ELSE d.due_at END AS due_at,
		       CASE WHEN w.waits AND d.reason = @quiet AND d.due_at > @now THEN d.reason ELSE '' END AS reason
		FROM %s
		CROSS JOIN LATERAL (SELECT d.status IN ('pending', 'retry') AS waits) w
		WHERE d.kind = 'copy' AND d.broadcast_id = %d AND CASE
			WHEN w.waits THEN %s
			ELSE d.turn_at IS NOT NULL AND d.status NOT IN ('unsubscribed', 'expired', 'cancelled') END
		GROUP BY 1, 2, 3, 4, 6, 7`, copiesWithChatsSQL(r.TopicID), broadcastID, stillDueSQL("@launched")),
		sql.Named("now", now), sql.Named("missed", queued.missedBefore), sql.Named("quiet", ReasonQuietHours), sql.Named("launched", r.LaunchedAt)).Scan(&groups).Error
	if err != nil {
		return Queued{}, fmt.Errorf("group the copies of broadcast %d: %w", broadcastID, err)
	}
	for _, group := range groups {
		if !group.Waits {
			queued.addGone(group.Cohort)
			continue
		}
		// The chore may not have caught up with a changed clock yet.
		group.Slot = queued.Revised(group.Clock, group.Slot, now)
		group.DueAt = times.Later(group.DueAt, now)
		queued.Waiting = append(queued.Waiting, group.Cohort)
	}
	return queued, nil
}

func (q *Queued) addGone(cohort Cohort) {
	at, found := slices.BinarySearchFunc(q.Gone, cohort.TurnAt, func(w Wave, turn time.Time) int { return w.At.Compare(turn) })
	if !found {
		q.Gone = slices.Insert(q.Gone, at, Wave{At: cohort.TurnAt, Zones: []string{}, Gone: true})
	}
	// A chat that has changed its zone since would give the wave one that it did not go to.
	if zone := q.Zone(cohort.Clock); q.LocalTime == "" || q.LocalTime.shownAt(cohort.TurnAt, zone) {
		q.Gone[at].add(zone, cohort.Copies)
	} else {
		q.Gone[at].Recipients += cohort.Copies
	}
}
