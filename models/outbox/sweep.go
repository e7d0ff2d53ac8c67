package outbox

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
)

// sweepSize is the rows that one sweep reads: some tens of milliseconds of work.
const sweepSize = 1000

// Sweep closes or puts off some rows of a crowd, by the claim's own rules, and leaves the rows that can
// be sent. If more says that the crowd goes on, call it again with the rest. It takes no lane and waits for no row.
func (s *Store) Sweep(ctx context.Context, crowd Crowd) (rest Crowd, more bool, err error) {
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		rows, changes, err := crowd.sift(tx)
		if err != nil || len(changes) == 0 {
			return err
		}
		rest = Crowd{Queue: crowd.Queue, from: rows[len(rows)-1].position()}
		more = len(rows) == sweepSize && len(changes) > sweepSize/2
		return writeSetAside(tx, changes)
	})
	if err != nil {
		return Crowd{}, false, fmt.Errorf("sweep queue %d of bot %d: %w", crowd.Queue.number, crowd.Queue.botID, err)
	}
	return rest, more, nil
}

// lockSweeps keeps others from moving a broadcast's copies in bulk until tx ends.
func lockSweeps(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtextextended('sweep broadcast', ?))`, broadcastID).Error; err != nil {
		return fmt.Errorf("wait for a sweep of broadcast %d: %w", broadcastID, err)
	}
	return nil
}

// sift returns the crowd's next due rows, and what becomes of those that are set aside.
func (c Crowd) sift(tx *gorm.DB) (rows []*candidate, changes []rowChange, err error) {
	if err := pinQueryPlans(tx); err != nil {
		return nil, nil, err
	}
	broadcastID := c.Queue.number.broadcastID()
	if broadcastID != 0 {
		if err := lockSweeps(tx, broadcastID); err != nil {
			return nil, nil, err
		}
	}
	now, err := installation.NowIfLive(tx)
	if err != nil {
		return nil, nil, err
	}
	settings, err := lane.SettingsOf(tx, c.Queue.botID)
	if err != nil {
		return nil, nil, err
	}
	// As in the claim, the copies of a broadcast that has stopped or expired stay as they are.
	err = tx.Raw(`
		SELECT d.*, `+standingColumns+`
		FROM (SELECT @bot ::bigint AS bot_id, b.topic_id, b.launched_at
		      FROM (SELECT) one LEFT JOIN broadcasts b ON b.id = @broadcast AND `+servedSQL+`
		      WHERE b.id IS NOT NULL OR @broadcast = 0 OFFSET 0) q
		CROSS JOIN LATERAL (
			SELECT id, chat_id, broadcast_id, kind, status, reason, turn_at, due_at, expires_at, failing_since, version, changed_at, consent_topic_id
			FROM deliveries
			WHERE bot_id = q.bot_id AND `+queueSQL+` = @queue AND status IN ('pending', 'retry')
			  AND (due_at, id) >= (@dueAt, @id) AND due_at <= @now
			ORDER BY due_at, id LIMIT @size
		) d
		LEFT JOIN LATERAL (SELECT * FROM subscribers WHERE bot_id = q.bot_id AND chat_id = d.chat_id LIMIT 1) s ON true`,
		map[string]any{
			"bot": c.Queue.botID, "broadcast": broadcastID, "queue": c.Queue.number,
			"dueAt": c.from.dueAt, "id": c.from.id, "now": now, "size": sweepSize,
		}).Find(&rows).Error
	if err != nil {
		return nil, nil, fmt.Errorf("read its rows: %w", err)
	}
	runs := map[int64]*run{0: nil}
	for _, row := range rows {
		r, err := remember(runs, row.BroadcastID, func() (*run, error) { return findRun(tx, row.BroadcastID) })
		if err != nil {
			return nil, nil, err
		}
		if change, passed := row.setAside(r, settings, now); passed {
			changes = append(changes, change)
		}
	}
	return rows, changes, nil
}
