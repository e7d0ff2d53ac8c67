package outbox

import (
	"cmp"
	"slices"
	"time"
)

// A claim looks at a few of a bot's running broadcasts, so that 500 cost it little more than eight.
const (
	// inTurnAtOnce are those whose turn is next.
	inTurnAtOnce = 6
	// sparesAtOnce get the permits which those cannot use. A claim keeps its spares while they use them
	// up, so a large broadcast goes at full pace beside hundreds that wait for their chats.
	sparesAtOnce = 2
)

// turns are the ids of the broadcasts after which a process takes up those that
// go first, and the spares. The turn of the others is the lane's.
type turns struct {
	AfterFirst int64 `json:"after_first"`
	AfterSpare int64 `json:"after_spare"`
}

// broadcastQueues are a running broadcast's copies.
type broadcastQueues struct {
	run *run
	// ahead has copies that wait again, and go before the fresh ones.
	ahead, fresh *queue
}

// line is broadcasts that start a copy each, in turn.
type line struct {
	// all is in the order of their turns. One leaves waiting when it can start no more.
	all, waiting []broadcastQueues
	lastServed   int64
}

// lines are a claim's broadcasts. Each line gets only the permits that those before it leave.
type lines struct {
	first, others, spares line
	// unseen says that the bot may have broadcasts with due copies which this claim does not look at.
	unseen bool
}

func (l *lines) count() int { return len(l.first.all) + len(l.others.all) + len(l.spares.all) }

func (c *laneClaim) layOutBroadcasts(running []*run) {
	own := slices.DeleteFunc(slices.Clone(running), func(r *run) bool { return r.BotID != c.lane.BotID })
	slices.SortFunc(own, func(a, b *run) int { return cmp.Compare(a.Place, b.Place) })
	if c.lane.Intake.Hold(c.now) != nil {
		// The end of an intake hold wakes the senders.
		return
	}
	for _, r := range own {
		c.lines.unseen = c.lines.unseen || r.MoreDue
		b := broadcastQueues{run: r, ahead: c.addQueue(aheadQueue(r.ID), r), fresh: c.addQueue(copyQueue(r.ID), r)}
		if !c.lane.Intake.Current(c.now, c.awakeSince, r.LaunchedAt) {
			// Copies could miss an unsubscribe. Nothing wakes the senders when updates were only late.
			b.ahead.blockedUntil, b.fresh.blockedUntil = c.now.Add(recheckAfter), c.now.Add(recheckAfter)
		}
		l := &c.lines.others
		if r.Place > inTurnAtOnce {
			l = &c.lines.spares
		} else if r.SendFirst {
			l = &c.lines.first
		}
		l.all, l.waiting = append(l.all, b), append(l.waiting, b)
	}
}

// startCopy starts a copy of the broadcast whose turn it is.
func (c *laneClaim) startCopy() (started bool, err error) {
	for _, l := range []*line{&c.lines.first, &c.lines.others, &c.lines.spares} {
		for len(l.waiting) > 0 {
			b := l.waiting[0]
			l.waiting = l.waiting[1:]
			if started, err = c.startNext(b.ahead); !started && err == nil {
				started, err = c.startNext(b.fresh)
			}
			if started {
				l.waiting, l.lastServed = append(l.waiting, b), b.run.ID
			}
			if started || err != nil {
				return started, err
			}
		}
	}
	return false, nil
}

// passTurns notes where the next claim takes up each line.
func (c *laneClaim) passTurns() {
	if id, passed := c.turnAfter(c.lines.first); passed {
		c.memory.turns.AfterFirst = id
	}
	if id, passed := c.turnAfter(c.lines.others); passed {
		c.lane.SetLastServed(id)
	}
	if spares := c.lines.spares.all; c.hasPermit(true) && len(spares) > 0 {
		c.memory.turns.AfterSpare = spares[len(spares)-1].run.ID
	}
}

// turnAfter returns the last broadcast of a line that has had its turn, if any has.
func (c *laneClaim) turnAfter(l line) (id int64, passed bool) {
	if !c.lines.unseen {
		return l.lastServed, l.lastServed != 0
	}
	// The others have waited for longer than those that would be served a second time here.
	for _, b := range slices.Backward(l.all) {
		if b.ahead.started+b.fresh.started > 0 {
			return b.run.ID, true
		}
	}
	// One that lacks only a permit or a free chat keeps its turn, or the luckier ones would get ahead.
	keepsTurn := func(b broadcastQueues) bool { return c.inLine(b.ahead) || c.inLine(b.fresh) }
	if len(l.all) == 0 || slices.ContainsFunc(l.all, keepsTurn) {
		return 0, false
	}
	return l.all[len(l.all)-1].run.ID, true
}

// inLine reports whether q has a due row, and nothing of its own that stops it.
func (c *laneClaim) inLine(q *queue) bool { return q.hadDueRow(c.now) && !c.stopped(q) }

// lookFurtherAt is when to claim again for the sake of the broadcasts that are unseen.
func (c *laneClaim) lookFurtherAt() time.Time {
	if len(c.jobs) == 0 || slices.ContainsFunc(c.queues, func(q *queue) bool { return q.awaitsChats(c.now) }) {
		return c.now.Add(chatsRecheck)
	}
	return c.now
}
