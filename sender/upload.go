package sender

import (
	"context"
	"sync"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
)

// renewLeaseEvery is well within the margin that even the shortest lease has.
const renewLeaseEvery = time.Second

// deliver makes a job's call. An upload may outlast both its lease and a shutdown's
// patience, so it keeps the one alive and gives way to the other.
func (d *dispatcher) deliver(ctx context.Context, credentials bot.Credentials, job outbox.Job) outbox.Outcome {
	if job.Call.Uploads() {
		renewing, stop := context.WithCancel(ctx)
		var renewal sync.WaitGroup
		renewal.Go(func() { d.keepLease(renewing, job) })
		defer renewal.Wait()
		defer stop()
		job.Call.BreakOff = d.stopping
	}
	return d.config.Client.Deliver(ctx, credentials, job.Call)
}

// keepLease returns when ctx ends. If the lease runs out all the same, the late result still settles the row.
func (d *dispatcher) keepLease(ctx context.Context, job outbox.Job) {
	faults := faultLog{log: d.config.Log, what: "renew an upload's lease"}
	for sleep(ctx, renewLeaseEvery, nil); ctx.Err() == nil; sleep(ctx, renewLeaseEvery, nil) {
		renewCtx, cancel := context.WithTimeout(ctx, statementTimeout)
		err := d.config.Outbox.RenewLease(renewCtx, job)
		cancel()
		if ctx.Err() == nil {
			faults.note(err)
		}
	}
}
