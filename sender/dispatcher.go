package sender

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
)

const (
	// claimSpacing lets permits, and lanes, gather into one transaction.
	claimSpacing = 10 * time.Millisecond
	// wakeAllEvery bounds the delay that a lost signal can cause.
	wakeAllEvery = 5 * time.Second
	// firstRevision is that of the token which a bot is connected with.
	firstRevision = 1
)

// dispatcher is the send loop. It sleeps until some lane's next slot or a
// signal, claims for every lane that is due, and hands each job to a worker.
type dispatcher struct {
	config     Config
	claimer    *outbox.Claimer
	settler    *settler
	sweeper    *sweeper
	waker      waker
	claimTimes claimTimes
	rush       rush
	// calls are the workers. writes are the flood waits and probes that are still to be stored.
	calls, writes sync.WaitGroup
	// stopping is closed when the process begins to stop.
	stopping <-chan struct{}

	mu    sync.Mutex
	lanes map[int64]*localLane
}

func newDispatcher(config Config, settler *settler) *dispatcher {
	return &dispatcher{
		config: config, claimer: config.Outbox.NewClaimer(), settler: settler, sweeper: newSweeper(config.Outbox), waker: newWaker(),
		claimTimes: claimTimes{log: config.Log}, lanes: map[int64]*localLane{},
	}
}

// run returns when ctx has ended and every call has its answer. What it starts runs in work, which outlasts ctx.
func (d *dispatcher) run(ctx, work context.Context) {
	defer d.calls.Wait()
	d.stopping = ctx.Done()
	faults := faultLog{log: d.config.Log, what: "claim deliveries"}
	var wakeAllAt time.Time
	for ctx.Err() == nil {
		if d.config.OnStandby() {
			sleep(ctx, faultPause, nil)
			continue
		}
		began := time.Now()
		var err error
		if began.After(wakeAllAt) {
			wakeAllAt, err = began.Add(wakeAllEvery), d.wakeAll(ctx)
		}
		requests, next := d.due(began, wakeAllAt)
		requests = slices.DeleteFunc(requests, func(request outbox.WorkRequest) bool { return !d.hasToken(ctx, d.lane(request.BotID)) })
		if len(requests) > 0 {
			err = d.claim(work, requests, began)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil:
			faults.note(err)
			sleep(ctx, faultPause, nil)
		case len(requests) > 0:
			faults.note(nil)
			sleep(ctx, d.rush.claimSpacing()-time.Since(began), nil)
		default:
			sleep(ctx, time.Until(next), d.waker)
		}
	}
}

// wake has a bot's lane asked for work at once.
func (d *dispatcher) wake(botID int64) {
	d.lane(botID).wakeBy(time.Now())
	d.waker.wake()
}

func (d *dispatcher) wakeAll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	botIDs, err := d.config.Lanes.BotIDs(ctx)
	for _, botID := range botIDs {
		d.wake(botID)
	}
	if err == nil {
		d.forgetTokensBut(botIDs)
	}
	return err
}

// forgetTokensBut drops this process's cached tokens of disconnected bots.
func (d *dispatcher) forgetTokensBut(connected []int64) {
	for _, l := range d.allLanes() {
		if !slices.Contains(connected, l.botID) {
			l.forgetToken()
			l.drag.forget()
		}
	}
}

// allLanes returns a copy, so that the caller can work on each without the dispatcher's lock.
func (d *dispatcher) allLanes() []*localLane {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.lanes))
}

func (d *dispatcher) lane(botID int64) *localLane {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.lanes[botID] == nil {
		log := d.config.Log.With("bot", botID)
		d.lanes[botID] = &localLane{
			botID: botID, waker: d.waker,
			tokenFaults: faultLog{log: log, what: "open the bot's token"}, claimFaults: faultLog{log: log, what: "claim the bot's deliveries"},
		}
	}
	return d.lanes[botID]
}

// due returns the lanes to ask now, and when the next of the others is due.
func (d *dispatcher) due(now, latest time.Time) (requests []outbox.WorkRequest, next time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	next = latest
	claimTime := d.claimTimes.expected()
	if d.rush.isOn() {
		claimTime = max(claimTime, rushClaim)
	}
	for _, l := range d.lanes {
		if request, due, at := l.take(now); due {
			request.ClaimTime = claimTime
			requests = append(requests, request)
		} else if !at.IsZero() && at.Before(next) {
			next = at
		}
	}
	return requests, next
}

// hasToken reports whether this process can call as the lane's bot. If not, it
// leaves the rows to a process that can, and tries again at the next wakeAll.
func (d *dispatcher) hasToken(ctx context.Context, l *localLane) bool {
	_, err := l.credentialsOf(ctx, d.config.Bots, firstRevision)
	if ctx.Err() == nil && !errors.Is(err, bot.ErrDisconnected) {
		l.tokenFaults.note(err)
		// Any other error is the database's, and says nothing of the token.
		l.drag.noteToken(err != nil && models.CodeOf(err) == models.CodeConflict)
	}
	return err == nil
}

// claim starts a worker for each job granted. began must precede the making of
// the requests, so that a flood seen in between counts as seen since.
func (d *dispatcher) claim(ctx context.Context, requests []outbox.WorkRequest, began time.Time) error {
	claimCtx, cancel := d.claimContext(ctx)
	grants, err := d.claimer.Claim(claimCtx, requests)
	cancel()

	d.rush.note(grants)
	granted := make(map[int64]outbox.Grant, len(grants))
	for _, grant := range grants {
		granted[grant.BotID] = grant
	}
	if err == nil {
		d.claimTimes.note(time.Since(began), grants)
	}
	claimTime := d.claimTimes.whole.usual()
	for _, request := range requests {
		l := d.lane(request.BotID)
		grant, answered := granted[request.BotID]
		if !answered || err != nil {
			grant.Next = began
			l.drag.noteNoGrant(time.Now(), err)
		} else {
			l.claimFaults.note(grant.Fault)
			l.drag.noteGrant(grant, claimTime)
		}
		l.drag.count(time.Now(), len(grant.Jobs), 0)
		l.accept(request, grant)
		d.sweeper.add(grant.Crowds)
		for _, job := range grant.Jobs {
			d.calls.Go(func() { d.work(ctx, l, job, began) })
		}
		if grant.Probe {
			d.writes.Go(func() { d.probe(ctx, l, grant.ProbeBySend) })
		}
	}
	return err
}

// claimContext lets a claim that is under way finish when the process stops, unless the database has gone silent.
func (d *dispatcher) claimContext(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	go func() {
		defer cancel()
		select {
		case <-ctx.Done():
		case <-d.stopping:
			sleep(ctx, leastGrace, nil)
		}
	}()
	return ctx, cancel
}
