package outbox

import "time"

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

// setAside deals with the head of q by a change that a sweep could make too. Once they are a crowd, the claim
// makes none of them, so it never waits for the rows that the sweep has locked.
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
