package inbox

import (
	"context"
	"slices"
	"time"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
)

const (
	// lookEvery is how soon a new bot, or one whose process died, is polled. A
	// look costs two queries, however many bots there are.
	lookEvery   = time.Second
	lookTimeout = 5 * time.Second
)

// Run polls for the bots that no other process polls for, until ctx ends. It
// outlasts a database that is away.
func (in *Inbox) Run(ctx context.Context) {
	for {
		err := in.pollWhileLocked(ctx)
		if ctx.Err() != nil {
			return
		}
		in.config.Log.WarnContext(ctx, "polling stopped until the database answers", "error", err)
		sleep(ctx, lookEvery)
	}
}

// poller is a running poll of a bot whose lock this process holds.
type poller struct {
	tokenRevision int
	// stop returns once it has ended.
	stop func()
}

// pollWhileLocked lasts as long as the connection that holds the locks.
func (in *Inbox) pollWhileLocked(ctx context.Context) error {
	openCtx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	locks, err := in.config.Audience.OpenPollLocks(openCtx)
	if err != nil {
		return err
	}
	pollers := map[int64]poller{}
	pollCtx, stopAll := context.WithCancel(ctx)
	defer func() {
		stopAll()
		for _, p := range pollers {
			p.stop()
		}
		locks.Close(ctx)
	}()
	for {
		if err := in.look(pollCtx, locks, pollers); err != nil {
			return err
		}
		sleep(ctx, lookEvery)
	}
}

// look brings the pollers into line with the bots.
func (in *Inbox) look(pollCtx context.Context, locks *audience.PollLocks, pollers map[int64]poller) error {
	ctx, cancel := context.WithTimeout(pollCtx, lookTimeout)
	defer cancel()
	bots, err := in.config.Bots.Polled(ctx)
	if err != nil {
		return err
	}
	for id, p := range pollers {
		if slices.ContainsFunc(bots, func(b bot.Bot) bool { return b.ID == id && b.TokenRevision == p.tokenRevision }) {
			continue
		}
		p.stop()
		delete(pollers, id)
		if err := locks.Release(ctx, id); err != nil {
			return err
		}
	}
	var wanted []int64
	for _, b := range bots {
		if _, running := pollers[b.ID]; !running {
			wanted = append(wanted, b.ID)
		}
	}
	taken, err := locks.Take(ctx, wanted)
	for _, b := range bots {
		if slices.Contains(taken, b.ID) {
			pollers[b.ID] = in.startPoller(pollCtx, b)
		}
	}
	return err
}

func (in *Inbox) startPoller(ctx context.Context, b bot.Bot) poller {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		(&poll{inbox: in, bot: b}).run(ctx)
	}()
	return poller{tokenRevision: b.TokenRevision, stop: func() {
		cancel()
		<-ended
	}}
}
