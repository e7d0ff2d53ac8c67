package outbox

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/lane"
)

// Health is how one bot is doing, for monitoring. It names nobody.
type Health struct {
	BotID    int64
	Username string
	Gate     lane.Gate `gorm:"-"`
	// WaitSeconds is what is left of a flood wait.
	WaitSeconds float64
	// The deliveries that wait: without a broadcast or as previews, as edits or
	// deletions, as copies of running broadcasts, and as copies of stopped ones.
	Messages, Amendments, Copies, StoppedCopies int64
	// The seconds for which the first delivery of each queue has been due.
	MessageAge, AmendmentAge, CopyAge float64
	// ToReview counts deliveries, and Halted broadcasts.
	ToReview, Halted int64
	// IntakeLag is the longest that one of the latest updates took to get here,
	// in seconds. It is zero after five minutes without any.
	IntakeLag float64
}

// Health returns the health of every connected bot. Broadcasts are counted from their tallies,
// and ages from the heads of indexes, so a million copies cost no more than ten.
func (s *Store) Health(ctx context.Context) ([]Health, error) {
	tx := s.db.With(ctx)
	bots, err := readHealth(tx)
	if err != nil {
		return nil, fmt.Errorf("read the health of bots: %w", err)
	}
	for i := range bots {
		if bots[i].Gate, err = lane.GateOf(tx, bots[i].BotID); err != nil {
			return nil, err
		}
	}
	return bots, nil
}

func readHealth(tx *gorm.DB) (bots []Health, err error) {
	age := func(queue string) string {
		return `(SELECT extract(epoch FROM now() - due_at) FROM deliveries
			WHERE bot_id = bots.id AND ` + queueSQL + ` = ` + queue + ` AND status IN ('pending', 'retry') AND due_at < now()
			ORDER BY due_at LIMIT 1)`
	}
	err = tx.Raw(`
		WITH counted AS (
			SELECT b.bot_id,
			       sum(n) FILTER (WHERE waits AND `+withAmendmentsSQL+`) AS amendments,
			       sum(n) FILTER (WHERE waits AND `+withItsBroadcastSQL+` AND b.status = 'running') AS copies,
			       sum(n) FILTER (WHERE waits AND `+withItsBroadcastSQL+` AND b.status IN ('paused', 'halted')) AS stopped_copies,
			       sum(n) FILTER (WHERE NOT waits) AS to_review
			FROM (SELECT *, status IN ('pending', 'retry') AS waits FROM tallies
			      WHERE (status IN ('pending', 'retry') OR `+AwaitsReviewSQL+`) AND n <> 0) t
			JOIN broadcasts b ON b.id = t.broadcast_id
			GROUP BY 1
		)
		SELECT bots.id AS bot_id, bots.username,
		       c.amendments::bigint, c.copies::bigint, c.stopped_copies::bigint,
		       (SELECT GREATEST(extract(epoch FROM not_before - now()), 0) FROM lanes WHERE bot_id = bots.id)::float8 AS wait_seconds,
		       (SELECT count(*) FROM deliveries WHERE bot_id = bots.id AND `+waitingMessagesSQL+`) AS messages,
		       COALESCE(c.to_review, 0)::bigint + (
		           SELECT count(*) FROM deliveries
		           WHERE `+singleAwaitsReviewSQL+` AND bot_id + 0 = bots.id) AS to_review,
		       (SELECT count(*) FROM broadcasts WHERE bot_id = bots.id AND status = 'halted') AS halted,
		       (SELECT max(`+age(`number`)+`) FROM generate_series(@previews ::bigint, @replies ::bigint) AS number)::float8 AS message_age,
		       `+age(`@amendments`)+`::float8 AS amendment_age,
		       (SELECT max(`+age(copyQueueSQL+` + ahead_of_turn`)+`) FROM broadcasts b, generate_series(0, 1) AS ahead_of_turn
		        WHERE b.bot_id = bots.id AND b.status = 'running')::float8 AS copy_age,
		       (SELECT GREATEST(extract(epoch FROM max(received_at - sent_at)), 0) FROM (
		            SELECT received_at, sent_at FROM updates
		            WHERE bot_id = bots.id AND received_at > now() - interval '5 minutes'
		            ORDER BY received_at DESC LIMIT 100) latest)::float8 AS intake_lag
		FROM bots LEFT JOIN counted c ON c.bot_id = bots.id
		WHERE disconnected_at IS NULL
		ORDER BY bots.id`, map[string]any{"previews": previewQueue, "replies": replyQueue, "amendments": amendmentQueue}).Scan(&bots).Error
	return bots, err
}
