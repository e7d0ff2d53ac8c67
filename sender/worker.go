package sender

import (
	"context"
	"fmt"
	"math"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// work makes one job's call, and hands its result to the settler.
func (d *dispatcher) work(ctx context.Context, l *localLane, job outbox.Job, claimBegan time.Time) {
	result := outbox.Result{Job: job, Outcome: outbox.Outcome{Kind: outbox.GivenBack}}
	if err := models.CatchPanic(func() error { return d.call(ctx, l, &result, claimBegan) }); err != nil {
		d.config.Log.Error("cannot complete a call", "bot", job.BotID, "error", err)
	}
	wait, flooded := result.Outcome.Answer(result.TokenRevision).FloodWait()
	if !flooded {
		d.settler.add(result, l.release)
		return
	}
	stored := l.seeFlood(wait)
	d.writes.Go(func() {
		d.storeFlood(ctx, l, job.Permit)
		stored()
		d.settler.add(result, l.release)
	})
}

// call keeps result true at each step, so that it holds after an error or a panic.
func (d *dispatcher) call(ctx context.Context, l *localLane, result *outbox.Result, claimBegan time.Time) error {
	job := result.Job
	if !d.awaitStart(job.Permit) {
		return nil
	}
	credentials, err := l.credentialsOf(ctx, d.config.Bots, job.TokenRevision)
	if err != nil {
		return fmt.Errorf("read the bot's token: %w", err)
	}
	result.TokenRevision = credentials.Revision

	// These are the last checks before the network.
	if l.stoppedSince(claimBegan) {
		return nil
	}
	if outcome, skipped := job.Skipped(); skipped {
		result.Outcome = outcome
		return nil
	}
	// A panic does not tell whether the request has left.
	result.Outcome = outbox.Outcome{Kind: outbox.Unanswered, Reason: outbox.ReasonAnswerLost, Description: "an error in Sluice; see its log"}
	began := time.Now()
	l.drag.call(func() { result.Outcome = d.deliver(ctx, credentials, job) })
	if d.config.Observe != nil {
		d.config.Observe(job.Call, result.Outcome, time.Since(began))
	}
	return nil
}

// awaitStart waits for the time of a permit that was reserved ahead. It reports false if the process stops first.
func (d *dispatcher) awaitStart(permit lane.Permit) bool {
	wait := time.Until(permit.StartAt())
	if wait <= 0 {
		return true
	}
	select {
	case <-time.After(wait):
		return true
	case <-d.stopping:
		return false
	}
}

// storeFlood stores the lane's flood wait at once, ahead of any batch. While the database refuses,
// this process keeps the wait by itself. A whole pool can meet one wait, so workers take turns,
// and each stores what all have seen: hundreds of transactions would keep other bots from the database.
func (d *dispatcher) storeFlood(ctx context.Context, l *localLane, permit lane.Permit) {
	l.storingFlood.Lock()
	defer l.storingFlood.Unlock()
	faults := faultLog{log: d.config.Log, what: "store a flood wait"}
	for until := l.takeFlood(time.Time{}); !until.IsZero(); until = l.takeFlood(until) {
		storeCtx, cancel := context.WithTimeout(ctx, statementTimeout)
		err := models.CatchPanic(func() error { return d.config.Lanes.StoreFloodWait(storeCtx, permit, max(time.Until(until), 0)) })
		cancel()
		if err != nil && ctx.Err() != nil {
			d.config.Log.Error("stopping with a flood wait that could not be stored; no other process knows of it, and a restart will not",
				"bot", l.botID, "until", until.UTC().Format(time.RFC3339), "retry_after", int64(math.Ceil(max(time.Until(until), 0).Seconds())))
			return
		}
		if faults.note(err); err == nil || time.Now().After(until) {
			return
		}
		sleep(ctx, faultPause, nil)
	}
}

// probe sees whether Telegram answers again. If its outcome cannot be stored,
// the lane asks for another probe when this one's time is up.
func (d *dispatcher) probe(ctx context.Context, l *localLane, bySend bool) {
	call := d.config.Client.Probe
	if bySend {
		call = d.config.Client.ProbeBySend
	}
	ctx, cancel := context.WithTimeout(ctx, lane.ProbeTimeout+statementTimeout)
	defer cancel()
	err := models.CatchPanic(func() error {
		credentials, err := d.config.Bots.Credentials(ctx, l.botID)
		if err != nil {
			return err
		}
		callCtx, cancel := context.WithTimeout(ctx, lane.ProbeTimeout-time.Second)
		defer cancel()
		return d.config.Lanes.SettleProbe(ctx, l.botID, call(callCtx, credentials).Answer(credentials.Revision))
	})
	if err != nil {
		d.config.Log.Error("cannot probe Telegram", "bot", l.botID, "error", err)
	}
}
