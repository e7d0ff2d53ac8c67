package outbox

import (
	"cmp"
	"slices"
	"time"

	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
)

// recheckAfter is how long a queue waits on a call in flight, such as an upload.
const recheckAfter = 250 * time.Millisecond

// plan is one lane's part in a claim: it shares the permits among the queues.
type plan struct {
	*claim
	lane        *lane.Lane
	idleWorkers int
	// queues holds letters, amendments, then each broadcast's two, in turn.
	queues []*queue
	// rests holds the chats that this plan writes to.
	rests map[int64]time.Time

	changes []rowChange
	jobs    []Job
	probe   bool
	// awaitsHearing says that copies wait only for the next sign that updates arrive.
	awaitsHearing bool
}

func newPlan(shared *claim, l *lane.Lane, busy int) *plan {
	return &plan{claim: shared, lane: l, idleWorkers: l.PoolSize() - busy, rests: map[int64]time.Time{}}
}

// opensAt is the first moment at which the lane allows any call.
func (p *plan) opensAt() time.Time {
	at := times.Later(p.lane.NotBefore, p.lane.NextSlot)
	if p.lane.Tripped() {
		at = times.Later(at, p.lane.ProbeAt)
	}
	return at
}

func (p *plan) open() bool { return !p.lane.Held() && p.idleWorkers > 0 && !p.opensAt().After(p.now) }

func (p *plan) paid(q *queue) bool { return q.run != nil && q.run.Paid }

// buckets are the paces that a row of q must keep to.
func (p *plan) buckets(q *queue) []lane.Bucket {
	buckets := []lane.Bucket{lane.NewBucket(&p.lane.NextSlot, p.lane.Pace(p.now, p.lane.Paid))}
	if p.lane.Paid && !p.paid(q) {
		buckets = append(buckets, lane.NewBucket(&p.lane.NextFreeSlot, p.lane.Pace(p.now, false)))
	}
	if q.run != nil && q.run.TopSpeed > 0 {
		buckets = append(buckets, lane.NewBucket(&q.run.Meter.NextSlot, float64(q.run.TopSpeed)))
	}
	return buckets
}

func (p *plan) permits(q *queue) int {
	permits := p.idleWorkers
	for _, b := range p.buckets(q) {
		permits = min(permits, b.Permits(p.now))
	}
	return permits
}

// layOutQueues lists the lane's queues, and how much of each to read.
func (p *plan) layOutQueues(running []*run, cursors map[queueNumber]cursor) {
	p.queues = []*queue{{number: letterQueue}, {number: amendmentQueue}}
	runs := slices.DeleteFunc(slices.Clone(running), func(r *run) bool { return r.BotID != p.lane.BotID || !p.hearsOptOuts(r) })
	// Unsigned, so the broadcast after the one served last comes first.
	distance := func(r *run) uint64 { return uint64(r.ID - p.lane.Turn - 1) } //nolint:gosec // Wraps on purpose.
	slices.SortFunc(runs, func(a, b *run) int { return cmp.Compare(distance(a), distance(b)) })
	for _, r := range runs {
		p.queues = append(p.queues, &queue{number: aheadQueue(r.ID), run: r}, &queue{number: copyQueue(r.ID), run: r})
	}
	for _, q := range p.queues {
		known, ok := cursors[q.number]
		if !ok {
			known.rewoundAt = p.now
		}
		// Without permits, one row still tells when to come back.
		q.cursor, q.size = known, max(p.permits(q), 1)+known.lookahead
	}
}

// hearsOptOuts reports whether a broadcast's copies may go, as far as the bot's
// updates say. The end of a hold wakes the lane; an everyday sign of life does not.
func (p *plan) hearsOptOuts(r *run) bool {
	if p.lane.Intake.Hold(p.now) != nil {
		return false
	}
	current := p.lane.Intake.Current(p.now, p.awakeSince, r.LaunchedAt)
	p.awaitsHearing = p.awaitsHearing || !current
	return current
}

// choose spends the permits: letters first, then amendments, then broadcasts
// that go first, then the others in turn.
func (p *plan) choose() error {
	if p.lane.Tripped() && !p.lane.ProbePassed {
		if at, waiting := p.nextWork(); waiting && !at.After(p.now) {
			p.probe, p.lane.ProbeAt = true, p.now.Add(lane.ProbeTimeout)
		}
		return nil
	}
	if p.lane.Tripped() {
		if err := p.startFreshTrial(); err != nil {
			return err
		}
	}
	var first, rest [][]*queue
	for pair := range slices.Chunk(p.queues[2:], 2) {
		if pair[0].run.SendFirst {
			first = append(first, pair)
		} else {
			rest = append(rest, pair)
		}
	}
	for _, tier := range [][][]*queue{{p.queues[:1]}, {p.queues[1:2]}, first, rest} {
		if err := p.serveInTurn(tier); err != nil {
			return err
		}
	}
	return nil
}

// serveInTurn starts one job for each party, round after round, until none can.
// A party is served from the first of its queues that has something to send.
func (p *plan) serveInTurn(parties [][]*queue) error {
	for before := -1; before != len(p.jobs); {
		before = len(p.jobs)
		for _, party := range parties {
			for _, q := range party {
				started, err := p.startNext(q)
				if err != nil {
					return err
				}
				if started {
					break
				}
			}
		}
	}
	return nil
}

// startNext deals with the rows of q until one is sent or the queue must wait.
func (p *plan) startNext(q *queue) (started bool, err error) {
	for row := q.head(); row != nil && !row.DueAt.After(p.now) && p.mayStart(q); row = q.head() {
		change, passed, err := p.passOver(q, row)
		if err != nil {
			return false, err
		}
		if !passed {
			filled, err := p.composer.fill(p.lane, q, row)
			if err != nil {
				return false, err
			}
			if filled.refusal == "" {
				return p.start(q, row, filled)
			}
			change = row.become(Failed, filled.refusal)
			change.Detail = filled.detail
		}
		p.pass(q, change)
	}
	return false, nil
}

// pass deals with the head of q without sending it.
func (p *plan) pass(q *queue, change rowChange) {
	p.changes = append(p.changes, change)
	q.taken++
	q.passedOver++
}

func (p *plan) mayStart(q *queue) bool {
	return p.open() && p.permits(q) > 0 && !q.blockedUntil.After(p.now) && !q.heldByCanary()
}

func (q *queue) fresh() bool        { return q.run != nil && q.number == copyQueue(q.run.ID) }
func (q *queue) heldByCanary() bool { return q.fresh() && q.run.Canary.full() }

// start makes row a job, and pays for it.
func (p *plan) start(q *queue, row *candidate, filled filling) (started bool, err error) {
	job, err := p.composer.compose(p, q, row, filled)
	if err != nil {
		return false, err
	}
	mayUpload, err := p.composer.mayUpload(job)
	if err != nil {
		return false, err
	}
	if !mayUpload && q.number == letterQueue {
		// Replies must not wait behind a preview that waits for an upload.
		p.pass(q, row.putOff(p.now.Add(recheckAfter)))
		return false, nil
	}
	if !mayUpload || (job.Call.Paid && !q.run.affords(job.messages())) {
		q.blockedUntil = p.now.Add(recheckAfter)
		return false, nil
	}

	for _, b := range p.buckets(q) {
		b.Spend(p.now, job.messages())
	}
	p.idleWorkers--
	if q.run != nil {
		p.lane.Turn = q.run.ID
		if job.Call.Paid {
			q.run.Meter.PaidMessages += int64(job.messages())
		}
		if q.fresh() {
			q.run.Canary.out++
		}
	}
	if job.trial {
		p.lane.ProbePassed, p.lane.ProbeAt = false, p.now.Add(p.lease)
	}

	restsUntil := p.now.Add(time.Duration(job.messages()) * lane.RestAfterMessage(row.ChatID))
	p.rests[row.ChatID] = restsUntil
	change := row.become(Sending, "")
	change.Version, change.Language, change.Values, change.RestsUntil = job.version, filled.language, filled.values.Kept, &restsUntil
	p.changes, p.jobs = append(p.changes, change), append(p.jobs, job)
	q.taken++
	return true, nil
}

// nextWork is when the first of the queues can next be served.
func (p *plan) nextWork() (at time.Time, waiting bool) {
	if p.awaitsHearing {
		at, waiting = p.now.Add(recheckAfter), true
	}
	for _, q := range p.queues {
		ready := q.blockedUntil
		switch row := q.head(); {
		case row == nil && !q.mayHaveMore():
			continue
		case q.heldByCanary():
			// A call in flight may yet free its place.
			ready = p.now.Add(recheckAfter)
		case row != nil:
			ready = times.Later(ready, row.DueAt)
		}
		for _, b := range p.buckets(q) {
			ready = times.Later(ready, *b.Next)
		}
		if !waiting || ready.Before(at) {
			at, waiting = ready, true
		}
	}
	return at, waiting
}

func (p *plan) grant() Grant {
	grant := Grant{BotID: p.lane.BotID, Jobs: p.jobs, Probe: p.probe, Rehearse: p.probe && p.lane.Rehearses(p.now), PoolFull: p.idleWorkers <= 0}
	at, waiting := p.nextWork()
	// A lane that was closed read no queue, so it may have work.
	if mayHaveWork := waiting || len(p.queues) == 0; mayHaveWork && !p.lane.Held() && !grant.PoolFull {
		grant.Next = p.localNow.Add(max(times.Later(at, p.opensAt()).Sub(p.now), 0))
	}
	return grant
}

func (p *plan) cursors() map[queueNumber]cursor {
	cursors := make(map[queueNumber]cursor, len(p.queues))
	for _, q := range p.queues {
		cursors[q.number] = q.advanced(p.now)
	}
	return cursors
}

func (p *plan) meters() []meter {
	var meters []meter
	for _, q := range p.queues {
		if q.fresh() && q.run.metered() {
			meters = append(meters, q.run.Meter)
		}
	}
	return meters
}
