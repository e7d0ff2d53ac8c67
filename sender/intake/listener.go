package intake

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/telegram"
)

// roundBackoff follows a round that failed.
var roundBackoff = models.Backoff{First: time.Second, Longest: 10 * time.Second}

// listener records whether one bot's updates arrive, which decides whether its
// copies may go. It polls for them, or watches the webhook or the program that brings them.
type listener struct {
	receiver    *Receiver
	credentials bot.Credentials
	// stop returns once it has ended.
	stop func()
	// due is signalled when the webhook should be checked.
	due chan struct{}
	// healthyUntil is when the listener stops counting as working, unless Telegram answers again.
	// It is nil unless caught up.
	healthyUntil atomic.Pointer[time.Time]

	bot bot.ListenedBot
	// caughtUp is false from the start, and from each fault, until what waited is read.
	caughtUp     bool
	catchUpBegan time.Time
}

func (r *Receiver) startListener(ctx context.Context, b bot.ListenedBot, credentials bot.Credentials, caughtUp bool) *listener {
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	l := &listener{receiver: r, bot: b, credentials: credentials, caughtUp: caughtUp, due: make(chan struct{}, 1), stop: func() {
		cancel()
		<-ended
	}}
	var round func(context.Context) error
	switch b.Updates {
	case bot.UpdatesPoll:
		round = newPoll(l).once
	case bot.UpdatesWebhook:
		round = (&webhookWatch{listener: l, began: time.Now()}).once
	case bot.UpdatesOff:
		round = forwardWatch{l}.once
	}
	go func() {
		defer close(ended)
		l.run(ctx, round)
	}()
	return l
}

func (l *listener) run(ctx context.Context, round func(context.Context) error) {
	if !l.caughtUp {
		if err := l.receiver.config.Bots.RecordCatchingUp(ctx, l.bot); err != nil && ctx.Err() == nil {
			l.receiver.config.Log.WarnContext(ctx, "could not note that updates may be waiting", "bot", l.bot.ID, "error", err)
		}
	}
	failures := 0
	for ctx.Err() == nil {
		err := models.CatchPanic(func() error { return round(ctx) })
		if errors.Is(err, models.ErrPanic) {
			err = errors.Join(err, l.fail(ctx, bot.FaultOther, errors.New("Sluice met an error of its own")))
		}
		if err == nil || ctx.Err() != nil {
			failures = 0
			continue
		}
		l.receiver.config.Log.WarnContext(ctx, "updates are not arriving", "bot", l.bot.ID, "error", err)
		sleep(ctx, max(roundBackoff.After(failures), telegram.FloodWait(err)))
		failures++
	}
}

// wakeIfCheckDue has a webhook checked, if the bot as just read says that it is time.
func (l *listener) wakeIfCheckDue(b bot.ListenedBot) {
	if b.CheckDue {
		select {
		case l.due <- struct{}{}:
		default:
		}
	}
}

func (l *listener) isHealthy() bool {
	until := l.healthyUntil.Load()
	return until != nil && time.Now().Before(*until)
}

// fail records a fault, and returns its cause.
func (l *listener) fail(ctx context.Context, kind bot.FaultKind, cause error) error {
	l.healthyUntil.Store(nil)
	l.caughtUp, l.catchUpBegan = false, time.Time{}
	return errors.Join(cause, l.receiver.config.Bots.RecordFault(ctx, l.bot, kind, l.credentials.Token.Mask(cause.Error())))
}

// catchUp lets the copies go once no update waits, or when they have waited long enough.
func (l *listener) catchUp(ctx context.Context, drained bool) error {
	if l.catchUpBegan.IsZero() {
		l.catchUpBegan = time.Now()
	}
	if !drained && time.Since(l.catchUpBegan) < bot.CatchUpLimit {
		return nil
	}
	err := l.receiver.config.Bots.RecordHearing(ctx, l.bot)
	l.caughtUp = err == nil
	return err
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
