package outbox

import (
	"cmp"
	"slices"
)

// broadcastQueues are a running broadcast's copies.
type broadcastQueues struct {
	run *run
	// ahead has copies that wait again, and go before the fresh ones.
	ahead, fresh *queue
}

// layOutQueues lists the lane's queues, and how much of each to read.
func (c *laneClaim) layOutQueues(running []*run, cursors map[queueNumber]cursor) {
	add := func(number queueNumber, r *run) *queue {
		known, ok := cursors[number]
		if !ok {
			known.rewoundAt = c.now
		}
		q := &queue{number: number, run: r, cursor: known}
		// Without permits, one row still tells when to come back.
		q.size = max(c.permits(q), 1) + known.lookahead
		c.queues = append(c.queues, q)
		return q
	}
	c.messages = add(messageQueue, nil)
	c.amendments = add(amendmentQueue, nil)

	var own []*run
	for _, r := range running {
		if r.BotID == c.lane.BotID && c.intakeAllows(r) {
			own = append(own, r)
		}
	}
	for _, r := range inTurnAfter(c.lane.LastServed(), own) {
		c.broadcasts = append(c.broadcasts, broadcastQueues{run: r, ahead: add(aheadQueue(r.ID), r), fresh: add(copyQueue(r.ID), r)})
	}
}

// inTurnAfter orders runs by id, beginning after the one that was served last and wrapping round.
func inTurnAfter(lastServed int64, runs []*run) []*run {
	slices.SortFunc(runs, func(a, b *run) int { return cmp.Compare(a.ID, b.ID) })
	next := slices.IndexFunc(runs, func(r *run) bool { return r.ID > lastServed })
	if next < 0 {
		return runs
	}
	return slices.Concat(runs[next:], runs[:next])
}

// intakeAllows reports whether the bot's updates are recent enough for a broadcast's
// copies to go without missing an unsubscribe. The end of an intake hold wakes the
// senders. Nothing wakes them when updates were only late, so the lane is then asked again.
func (c *laneClaim) intakeAllows(r *run) bool {
	if c.lane.Intake.Hold(c.now) != nil {
		return false
	}
	current := c.lane.Intake.Current(c.now, c.awakeSince, r.LaunchedAt)
	c.awaitsIntake = c.awaitsIntake || !current
	return current
}

// choose spends the permits: single messages first, then edits and deletions,
// then broadcasts that are set to go first, then the other broadcasts.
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
	if err := c.startAll(c.messages); err != nil {
		return err
	}
	if err := c.startAll(c.amendments); err != nil {
		return err
	}
	var sendFirst, others []broadcastQueues
	for _, b := range c.broadcasts {
		if b.run.SendFirst {
			sendFirst = append(sendFirst, b)
		} else {
			others = append(others, b)
		}
	}
	if err := c.startInTurn(sendFirst); err != nil {
		return err
	}
	return c.startInTurn(others)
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

// startAll starts the rows of q until it must wait.
func (c *laneClaim) startAll(q *queue) error {
	for {
		if started, err := c.startNext(q); !started || err != nil {
			return err
		}
	}
}

// startInTurn starts one copy of each broadcast, round after round, until a round starts none.
func (c *laneClaim) startInTurn(broadcasts []broadcastQueues) error {
	for {
		startedAny := false
		for _, b := range broadcasts {
			started, err := c.startNext(b.ahead)
			if !started && err == nil {
				started, err = c.startNext(b.fresh)
			}
			if err != nil {
				return err
			}
			startedAny = startedAny || started
		}
		if !startedAny {
			return nil
		}
	}
}
