package outbox

import (
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/lane"
)

// frontSize is how many of a broadcast's first waiting copies stand for the rest.
const frontSize = 200

// Front is the first of a broadcast's waiting copies, for someone who asks why they do not go.
type Front struct {
	// Waiting counts them, Due those whose time has come, and Resting those of the due
	// ones whose chat was written to a moment ago.
	Waiting, Due, Resting int
	// These are of the copy that falls due first. AtLocalTime says that it goes in a wave.
	DueAt       time.Time
	Status      Status
	Reason      Reason
	AtLocalTime bool
	// StartedAt is when the broadcast was launched or last resumed, and NextSlot when its top speed next allows a copy.
	StartedAt, NextSlot time.Time
}

// FrontOf reads a launched broadcast's Front from the heads of its two queues.
func FrontOf(tx *gorm.DB, botID, broadcastID int64) (front Front, err error) {
	head := func(queue string) string {
		return `(SELECT chat_id, due_at, status, reason, turn_at FROM deliveries
			WHERE bot_id = @bot AND ` + queueSQL + ` = ` + queue + ` AND status IN ('pending', 'retry') ORDER BY due_at LIMIT @size)`
	}
	err = tx.Raw(`
		WITH front AS (`+head("@fresh")+` UNION ALL `+head("@ahead")+`)
		SELECT counted.*, first.*, m.started_at, m.next_slot
		FROM (SELECT count(*) AS waiting, count(*) FILTER (WHERE due_at <= now()) AS due,
		             count(*) FILTER (WHERE due_at <= now() AND `+lane.StoredFreeAtSQL("@bot", "front.chat_id")+` > now()) AS resting
		      FROM front) counted
		LEFT JOIN (SELECT due_at, status, reason, turn_at IS NOT NULL AS at_local_time FROM front ORDER BY due_at LIMIT 1) first ON true
		LEFT JOIN meters m ON m.broadcast_id = @id`,
		sql.Named("bot", botID), sql.Named("id", broadcastID), sql.Named("size", frontSize),
		sql.Named("fresh", copyQueue(broadcastID)), sql.Named("ahead", aheadQueue(broadcastID))).Scan(&front).Error
	if err != nil {
		return Front{}, fmt.Errorf("read the first waiting copies of broadcast %d: %w", broadcastID, err)
	}
	return front, nil
}

// ShareOfCopies returns the part of its bot's copies since a time that were a running broadcast's. It is 1 if no other has sent any.
func ShareOfCopies(tx *gorm.DB, botID, broadcastID int64, since time.Time) (share float64, err error) {
	var sent struct{ Own, Others float64 }
	err = tx.Raw(`
		WITH running AS (SELECT id FROM broadcasts WHERE bot_id = @bot AND status = 'running')
		SELECT COALESCE(sum(sent) FILTER (WHERE id = @id), 0)::float8 AS own, COALESCE(sum(sent) FILTER (WHERE id <> @id), 0)::float8 AS others
		FROM (
			SELECT id, (SELECT sum(sent) FROM pace_samples WHERE broadcast_id = running.id AND at >= @since) AS sent FROM running
			UNION ALL
			SELECT id, n FROM count_changes JOIN running ON id = broadcast_id
			WHERE at >= @since AND kind = 'copy' AND status = 'sent' AND reason = '' AND n > 0) samples`,
		sql.Named("bot", botID), sql.Named("id", broadcastID), sql.Named("since", since)).Scan(&sent).Error
	if err != nil {
		return 0, fmt.Errorf("read what the broadcasts of bot %d have sent: %w", botID, err)
	}
	if sent.Others == 0 {
		return 1, nil
	}
	return sent.Own / (sent.Own + sent.Others), nil
}
