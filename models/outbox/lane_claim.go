package outbox

import (
	"time"

	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
)

const (
	// recheckAfter is how long a queue waits on a call in flight, such as an upload.
	recheckAfter = 250 * time.Millisecond
	// directUploadRecheck is longer, since each direct message that waits for an upload is put off by a write.
	directUploadRecheck = time.Second
	// chatsRecheck is how long copies wait to see whether the chat of one has become free.
	chatsRecheck = 25 * time.Millisecond
	// minPoolSize keeps a slow bot's replies from queueing behind one slow call.
	minPoolSize = 8
	// maxPoolSize is below the thousand or so open requests at which Telegram refuses a bot.
	maxPoolSize = 900
)

// laneClaim is one lane's part in a claim: it shares the lane's permits among the bot's queues.
type laneClaim struct {
	*claim
	lane        *lane.Lane
	idleWorkers int

	memory laneMemory
	// queues are read only if the lane is open. They begin with ownQueues, and the rest are those of the lines.
	queues []*queue
	lines  lines

	changes []rowChange
	jobs    []Job
	// usedChats has the chats that this claim sends to, or moves a row to.
	usedChats          map[int64]bool
	probe, probeBySend bool
}

func newLaneClaim(shared *claim, l *lane.Lane, busy int) *laneClaim {
	// A pool of one second of the bot's rate bounds what a crash or a silent network can leave unknown.
	poolSize := min(max(l.Rate, minPoolSize), maxPoolSize)
	return &laneClaim{claim: shared, lane: l, idleWorkers: poolSize - busy, usedChats: map[int64]bool{}}
}

func (c *laneClaim) open() bool { return c.idleWorkers > 0 && c.lane.Open() }

// permits is how many rows of q may start now.
func (c *laneClaim) permits(q *queue) int {
	permits := min(c.idleWorkers, c.lane.Permits(q.paid()))
	if topSpeed, limited := q.topSpeed(); limited {
		permits = min(permits, topSpeed.Permits(c.lane.Window()))
	}
	return permits
}

func (c *laneClaim) hasPermit(paid bool) bool { return c.idleWorkers > 0 && c.lane.Permits(paid) > 0 }

// stopped reports whether something other than the pace keeps q from starting a row.
func (c *laneClaim) stopped(q *queue) bool { return q.blockedUntil.After(c.now) || q.stoppedByCanary() }

// startNext deals with the rows of q until one is sent or the queue must wait.
func (c *laneClaim) startNext(q *queue) (started bool, err error) {
	for row := q.head(); row != nil && !row.DueAt.After(c.now) && c.permits(q) > 0 && !c.stopped(q); row = q.head() {
		passed, err := c.passOver(q, row)
		if err != nil {
			return false, err
		}
		if passed {
			continue
		}
		filled, err := c.composer.fill(c.lane, q, row)
		if err != nil {
			return false, err
		}
		if filled.refusal == "" {
			return c.start(q, row, filled)
		}
		change := row.become(Failed, filled.refusal)
		change.Detail = filled.detail
		c.pass(q, change)
	}
	return false, nil
}

// pass deals with the head of q without sending it.
func (c *laneClaim) pass(q *queue, change rowChange) {
	c.changes = append(c.changes, change)
	q.taken++
	q.passedOver++
}

// start takes a permit for row, and makes it a job.
func (c *laneClaim) start(q *queue, row *candidate, filled filling) (started bool, err error) {
	job, err := c.composer.compose(c, q, row, filled)
	if err != nil {
		return false, err
	}
	mayUpload, err := c.composer.mayUpload(job)
	if err != nil {
		return false, err
	}
	if !mayUpload && q.number == previewQueue {
		// An alert must not wait behind a preview that waits for an upload.
		c.pass(q, row.putOff(c.now.Add(recheckAfter)))
		return false, nil
	}
	if !mayUpload && row.Kind == KindDirect {
		// Nor must a login code wait behind a thousand messages that wait for one film.
		c.pass(q, row.putOff(c.now.Add(directUploadRecheck)))
		return false, nil
	}
	if !mayUpload || (job.Call.Paid && !q.run.affords(job.messages())) {
		q.blockedUntil = c.now.Add(recheckAfter)
		return false, nil
	}

	request := lane.Request{
		Chat: row.chat(), Messages: job.messages(), Use: q.use(), Paid: job.Call.Paid, Timeout: c.lease, FloodedBefore: row.Floods > 0,
	}
	if job.Permit, started = c.lane.Take(request); !started {
		return false, nil
	}
	if q.run != nil {
		c.chargeBroadcast(q, job)
	}
	change := row.become(Sending, "")
	change.Version, change.Language, change.Values = job.version, filled.language, filled.values.Stored
	c.changes, c.jobs = append(c.changes, change), append(c.jobs, job)
	c.usedChats[row.ChatID] = true
	c.idleWorkers--
	q.taken++
	q.started++
	return true, nil
}

// use is what the rows of q spend the pace on.
func (q *queue) use() lane.Use {
	switch {
	case q.run != nil:
		return lane.ForCopy
	case q.number == amendmentQueue:
		return lane.ForAmendment
	}
	return lane.ForMessage
}

// chargeBroadcast counts a copy against its broadcast's top speed, Stars cap and canary.
func (c *laneClaim) chargeBroadcast(q *queue, job Job) {
	if topSpeed, limited := q.topSpeed(); limited {
		topSpeed.Spend(c.lane.Window(), job.messages())
	}
	if job.Call.Paid {
		q.run.Meter.PaidMessages += int64(job.messages())
	}
	if q.fresh() {
		q.run.Canary.out++
	}
}

// nextWork is when the first of the queues can next be served.
func (c *laneClaim) nextWork() (at time.Time, waiting bool) {
	if c.lines.unseen {
		at, waiting = c.lookFurtherAt(), true
	}
	for _, q := range c.queues {
		ready := q.blockedUntil
		switch row := q.head(); {
		case q.awaitsChats(c.now) && !q.stoppedByCanary():
			ready = times.Later(ready, c.now.Add(chatsRecheck))
		case row == nil && !q.mayHaveMore() && !q.awaitsChats(c.now):
			continue
		case q.stoppedByCanary():
			// A call in flight may yet free its place.
			ready = c.now.Add(recheckAfter)
		case row != nil:
			ready = times.Later(ready, row.DueAt)
		}
		ready = times.Later(ready, c.lane.NextPermitAt(q.paid()))
		if _, limited := q.topSpeed(); limited {
			ready = times.Later(ready, q.run.Meter.NextSlot.Add(-c.lane.Reach()))
		}
		if !waiting || ready.Before(at) {
			at, waiting = ready, true
		}
	}
	return at, waiting
}

func (c *laneClaim) grant() Grant {
	grant := Grant{BotID: c.lane.BotID, Jobs: c.jobs, Probe: c.probe, ProbeBySend: c.probeBySend, PoolFull: c.idleWorkers <= 0}
	grant.Crowds = c.crowds()
	at, waiting := c.nextWork()
	// A lane that was closed read no queue, so it may have work.
	if mayHaveWork := waiting || len(c.queues) == 0; mayHaveWork && !c.lane.OnHold() && !grant.PoolFull {
		grant.Next = c.localNow.Add(max(times.Later(at, c.lane.OpensAt()).Sub(c.now), 0))
	}
	return grant
}

// meters returns those that starting a copy can change.
func (c *laneClaim) meters() []meter {
	var meters []meter
	for _, q := range c.queues {
		if q.fresh() && q.run.metered() {
			meters = append(meters, q.run.Meter)
		}
	}
	return meters
}
