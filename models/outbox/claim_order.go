package outbox

import (
	"maps"
	"slices"
	"time"
)

// A bot's permits are shared in rounds. In each, a queue sends up to its share of messages before
// the next one may. So a few messages go at once, while a flood of one kind only slows the others.
// A share that is not needed goes to the rest.
var ownQueues = [...]struct {
	number queueNumber
	share  int
}{{previewQueue, 12}, {aheadDirectQueue, 12}, {directQueue, 12}, {aheadReplyQueue, 12}, {replyQueue, 6}, {amendmentQueue, 6}}

// lastShare goes to edits and deletions too, if any wait: a recall is urgent. Otherwise it is for the copies of all broadcasts.
const lastShare = 3

// round counts the messages sent in the present round.
type round struct {
	own  [len(ownQueues)]int
	last int
}

// forgetCursorAfter is how long a process keeps the cursor of a queue that it does not read.
const forgetCursorAfter = time.Minute

// laneMemory is what a process keeps of a lane from one claim to the next.
// Processes need not agree on it: if each shares its permits fairly, all do.
type laneMemory struct {
	cursors map[queueNumber]cursor
	round   round
	turns   turns
}

// layOutQueues lists the lane's queues, and how much of each to read.
func (c *laneClaim) layOutQueues(running []*run, memory laneMemory) {
	c.memory = memory
	for _, own := range ownQueues {
		c.addQueue(own.number, nil)
	}
	c.layOutBroadcasts(running)
}

func (c *laneClaim) addQueue(number queueNumber, r *run) *queue {
	known, ok := c.memory.cursors[number]
	if !ok {
		known.rewoundAt = c.now
	}
	q := &queue{number: number, run: r, cursor: known}
	// Without permits, one row still tells when to come back.
	q.size = max(c.permits(q), 1) + known.lookahead
	c.queues = append(c.queues, q)
	return q
}

func (c *laneClaim) ownQueue(number queueNumber) *queue {
	return c.queues[slices.IndexFunc(c.queues, func(q *queue) bool { return q.number == number })]
}

// remember returns the memory for the next claim. Call it only once this one has committed.
func (c *laneClaim) remember() laneMemory {
	memory := c.memory
	if memory.cursors == nil {
		memory.cursors = map[queueNumber]cursor{}
	}
	maps.DeleteFunc(memory.cursors, func(_ queueNumber, known cursor) bool { return c.now.Sub(known.readAt) > forgetCursorAfter })
	for _, q := range c.queues {
		memory.cursors[q.number] = q.advanced(c.now)
	}
	return memory
}

// choose spends the permits.
func (c *laneClaim) choose() error {
	if c.lane.NeedsProbe() {
		if at, waiting := c.nextWork(); waiting && !at.After(c.now) {
			c.probeBySend, c.probe = c.lane.TakeProbe()
		}
		return nil
	}
	if c.lane.Tripped() {
		if err := c.startFreshTrial(); err != nil {
			return err
		}
	}
	if err := c.startInRounds(); err != nil {
		return err
	}
	// Only paid copies can use what is left, so they take it outside the rounds.
	for started := true; started; {
		var err error
		if started, err = c.startCopy(); err != nil {
			return err
		}
	}
	c.passTurns()
	return nil
}

// startFreshTrial gives the breaker's trial to a row that has not failed yet, if one
// is due. Otherwise one message that a proxy turns away, such as a large upload,
// could take every trial and keep the whole bot stopped.
func (c *laneClaim) startFreshTrial() error {
	for _, q := range c.queues {
		if row := q.head(); row != nil && row.FailingSince == nil {
			if started, err := c.startNext(q); started || err != nil {
				return err
			}
		}
	}
	return nil
}

// startInRounds spends the permits that an unpaid message could use. A round ends
// when there is such a permit, and no queue that wants it has any of its share left.
func (c *laneClaim) startInRounds() error {
	sent := &c.memory.round
	for {
		for i, own := range ownQueues {
			startNext := func() (bool, error) { return c.startNext(c.queues[i]) }
			if err := c.startShare(&sent.own[i], own.share, startNext); err != nil {
				return err
			}
		}
		if err := c.startShare(&sent.last, lastShare, c.startAmendmentOrCopy); err != nil {
			return err
		}
		if !c.hasPermit(false) || *sent == (round{}) {
			return nil
		}
		*sent = round{}
	}
}

// startAmendmentOrCopy starts a copy only if no edit or deletion can start.
func (c *laneClaim) startAmendmentOrCopy() (started bool, err error) {
	if started, err = c.startNext(c.ownQueue(amendmentQueue)); started || err != nil {
		return started, err
	}
	return c.startCopy()
}

// startShare starts deliveries until sent reaches the share, or they must wait.
func (c *laneClaim) startShare(sent *int, share int, startNext func() (bool, error)) error {
	for *sent < share && c.hasPermit(false) {
		if started, err := startNext(); !started || err != nil {
			return err
		}
		*sent += c.jobs[len(c.jobs)-1].messages()
	}
	return nil
}
