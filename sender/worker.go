package sender

import (
	"context"
	"time"

	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// work makes one job's call, and hands its result to the settler.
func (d *dispatcher) work(ctx context.Context, l *localLane, job outbox.Job, claimBegan time.Time) {
	result := outbox.Result{Job: job, Outcome: outbox.Outcome{Kind: outbox.GivenBack}}
	defer func() { d.settler.add(result, l.release) }()

	credentials, err := l.credentialsOf(ctx, d.config.Bots, job.TokenRevision)
	if err != nil {
		d.config.Log.Error("cannot read a bot's token", "bot", job.BotID, "error", err)
		return
	}
	result.TokenRevision = credentials.Revision

	// These are the last checks before the network.
	if l.floodedSince(claimBegan) {
		return
	}
	if outcome, skipped := job.Skipped(); skipped {
		result.Outcome = outcome
		return
	}
	began := time.Now()
	result.Outcome = d.config.Client.Deliver(ctx, credentials, job.Call)
	took := time.Since(began)

	if wait, flooded := result.Outcome.Answer(result.TokenRevision).FloodWait(); flooded {
		d.storeFlood(ctx, l, job, wait)
	}
	if d.config.Observe != nil {
		d.config.Observe(job.Call, result.Outcome, took)
	}
}

// storeFlood stores a flood wait at once, ahead of any batch. While the
// database refuses, this process keeps the wait by itself.
func (d *dispatcher) storeFlood(ctx context.Context, l *localLane, job outbox.Job, wait time.Duration) {
	stored := l.seeFlood()
	defer stored()
	faults := faultLog{log: d.config.Log, what: "store a flood wait"}
	for seenAt, left := time.Now(), wait; left >= 0; left = wait - time.Since(seenAt) {
		storeCtx, cancel := context.WithTimeout(ctx, statementTimeout)
		err := d.config.Lanes.StoreFloodWait(storeCtx, job.Permit, left)
		cancel()
		if faults.note(err); err == nil {
			return
		}
		time.Sleep(faultPause)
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
	credentials, err := d.config.Bots.Credentials(ctx, l.botID)
	if err == nil {
		callCtx, cancel := context.WithTimeout(ctx, lane.ProbeTimeout-time.Second)
		defer cancel()
		err = d.config.Lanes.SettleProbe(ctx, l.botID, call(callCtx, credentials).Answer(credentials.Revision))
	}
	if err != nil {
		d.config.Log.Error("cannot probe Telegram", "bot", l.botID, "error", err)
	}
}
