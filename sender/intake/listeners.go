package intake

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/pool"
	"example.com/sluice/models/subscriber"
)

const (
	// refreshEvery is how soon a new bot, or one whose process died, is listened
	// for. A refresh costs two statements, however many bots there are.
	refreshEvery   = time.Second
	refreshTimeout = 5 * time.Second
	// refreshesPerWrite spares an idle database a write every second.
	refreshesPerWrite = 2
)

// Run listens for the bots that no other process listens for, until ctx ends:
// it polls, or watches the webhook. It outlasts a database that is away.
func (r *Receiver) Run(ctx context.Context) {
	ctx = pool.For(ctx, pool.Intake)
	for {
		err := r.listenWhileLocked(ctx)
		if ctx.Err() != nil {
			return
		}
		r.config.Log.WarnContext(ctx, "polling stopped until the database answers", "error", err)
		sleep(ctx, refreshEvery)
	}
}

// listeners are those of one process, each of a bot whose lock it holds.
type listeners struct {
	receiver *Receiver
	locks    *subscriber.PollLocks
	running  map[int64]*listener
	// tokens are those that this process has tried to open, by bot.
	tokens map[int64]openedToken
}

type openedToken struct {
	revision int
	// credentials is nil if the token does not open.
	credentials *bot.Credentials
}

// listenWhileLocked lasts as long as the connection that holds the locks.
func (r *Receiver) listenWhileLocked(ctx context.Context) error {
	locks, err := r.config.Subscribers.OpenPollLocks(ctx)
	if err != nil {
		return err
	}
	all := listeners{receiver: r, locks: locks, running: map[int64]*listener{}, tokens: map[int64]openedToken{}}
	listenCtx, stopAll := context.WithCancel(ctx)
	defer func() {
		stopAll()
		for _, l := range all.running {
			l.stop()
		}
		locks.Close(ctx)
	}()
	for round := 0; ; round++ {
		if err := all.refresh(listenCtx, round); err != nil {
			return err
		}
		sleep(ctx, refreshEvery)
	}
}

// refresh records which listeners work, and starts and stops listeners to match the bots.
func (all listeners) refresh(listenCtx context.Context, round int) error {
	ctx, cancel := context.WithTimeout(listenCtx, refreshTimeout)
	defer cancel()
	var healthy []int64
	for id, l := range all.running {
		if l.isHealthy() {
			healthy = append(healthy, id)
		}
	}
	if round%refreshesPerWrite == 0 {
		if err := all.receiver.config.Bots.KeepHearing(ctx, healthy); err != nil {
			return err
		}
	}
	bots, err := all.receiver.config.Bots.ListenedBots(ctx)
	if err != nil {
		return err
	}
	for id, l := range all.running {
		// A command names the bot that it is for, so a listener must have the present name.
		at := slices.IndexFunc(bots, func(b bot.ListenedBot) bool {
			return b.ID == id && b.IntakeRevision == l.bot.IntakeRevision && b.Username == l.bot.Username
		})
		// A listener can think that it works while the database shows a gap, as when its
		// process was suspended. It then starts afresh, and catches up.
		missedGap := at >= 0 && bots[at].Unheard && slices.Contains(healthy, id) && l.isHealthy()
		if at >= 0 && !missedGap {
			l.wakeIfCheckDue(bots[at])
			continue
		}
		l.stop()
		delete(all.running, id)
		if err := all.locks.Release(ctx, id); err != nil {
			return err
		}
	}
	maps.DeleteFunc(all.tokens, func(id int64, _ openedToken) bool {
		return !slices.ContainsFunc(bots, func(b bot.ListenedBot) bool { return b.ID == id })
	})
	known := maps.Clone(all.tokens)
	wanted, err := all.wanted(ctx, bots)
	if err != nil {
		return err
	}
	taken, err := all.locks.Take(ctx, wanted)
	for _, b := range bots {
		if slices.Contains(taken, b.ID) {
			// A program that began to forward while this process was running has no backlog to wait for.
			_, seenBefore := known[b.ID]
			caughtUp := b.Updates == bot.UpdatesOff && round > 0 && !seenBefore && !b.Unheard
			all.running[b.ID] = all.receiver.startListener(listenCtx, b, *all.tokens[b.ID].credentials, caughtUp)
		}
	}
	return err
}

// wanted lists the bots that this process could listen for, and does not. One
// whose token it cannot open is left to a process that can.
func (all listeners) wanted(ctx context.Context, bots []bot.ListenedBot) ([]int64, error) {
	var wanted []int64
	for _, b := range bots {
		if all.tokens[b.ID].revision != b.TokenRevision {
			credentials, err := all.receiver.config.Bots.Credentials(ctx, b.ID)
			switch {
			case err == nil:
				all.tokens[b.ID] = openedToken{revision: b.TokenRevision, credentials: &credentials}
			case models.CodeOf(err) == "":
				return nil, err
			default:
				all.tokens[b.ID] = openedToken{revision: b.TokenRevision}
				all.receiver.config.Log.ErrorContext(ctx, "this process cannot read a bot's updates", "bot", b.ID, "error", err)
			}
		}
		if all.running[b.ID] == nil && all.tokens[b.ID].credentials != nil {
			wanted = append(wanted, b.ID)
		}
	}
	return wanted, nil
}
