package outbox

import (
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const (
	// crowdSize is how many rows a claim sets aside for a lane's broadcasts, or for one of the bot's
	// own queues, beyond two for each that it starts. More would slow the bots that share its transaction.
	crowdSize = 48
	// sweepRecheck is how long a crowded queue waits for the sweep.
	sweepRecheck = 50 * time.Millisecond
)

// Crowd is a place in a queue where more rows must be closed or put off than a claim can afford: quiet
// hours have begun, many have left, or a correction was replaced. The queue waits there for Sweep.
type Crowd struct {
	Queue QueueID
	from  position
}

// QueueID tells one queue from those of all bots.
type QueueID struct {
	botID  int64
	number queueNumber
}

// setAside deals with the head of q by a change that a sweep could make too.
// Once such changes are a crowd, the claim makes none of them.
func (c *laneClaim) setAside(q *queue, change rowChange) {
	if len(q.setAside) == 0 {
		q.setAsideFrom = q.head().position()
	}
	q.setAside = append(q.setAside, change)
	q.taken++
	q.passedOver++

	allowed := crowdSize
	if q.run != nil {
		allowed /= c.lines.count()
	}
	if len(q.setAside) > allowed+2*q.started {
		q.setAside, q.crowded, q.blockedUntil = nil, true, c.now.Add(sweepRecheck)
	}
}

func (c *laneClaim) crowds() []Crowd {
	var crowds []Crowd
	for _, q := range c.queues {
		if q.crowded {
			crowds = append(crowds, Crowd{Queue: QueueID{c.lane.BotID, q.number}, from: q.setAsideFrom})
		}
	}
	return crowds
}

// writeSetAside skips a row that has changed since it was read, or that someone holds:
// a claim must not wait for a sweep. A row that is left is met again.
func writeSetAside(tx *gorm.DB, changes []rowChange) error {
	if len(changes) == 0 {
		return nil
	}
	return models.ExecLater(tx, "set deliveries aside", `
		UPDATE deliveries d
		SET status = c.status, reason = c.reason, detail = '', due_at = c.due_at, turn_at = c.turn_at, failing_since = c.failing_since,
		    changed_at = CASE WHEN c.status = c.was THEN d.changed_at ELSE clock_timestamp() END
		FROM json_to_recordset(?) AS c(id bigint, was text, was_chat_id bigint, status text, reason text,
		     due_at timestamptz, turn_at timestamptz, failing_since timestamptz)
		CROSS JOIN LATERAL (SELECT id, status, chat_id FROM deliveries WHERE id = c.id FOR NO KEY UPDATE SKIP LOCKED) locked
		WHERE d.id = locked.id AND locked.status = c.was AND locked.chat_id = c.was_chat_id`, models.JSON(changes))
}
