// Package intake takes in a bot's updates, by polling, by webhook or from a
// program that forwards them, and answers its commands and buttons.
package intake

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/telegram"
)

const (
	// callTimeout bounds the calls that are not deliveries, which later updates wait for.
	callTimeout = 5 * time.Second
	// callsAtOnce lets a whole poll's calls be made side by side.
	callsAtOnce = fullBatch
)

// Config is what a Receiver needs.
type Config struct {
	Bots        *bot.Store
	Subscribers *subscriber.Store
	Client      *telegram.Client
	Log         *slog.Logger
	// Stored, if set, runs after updates that may change someone's consent are stored, and
	// before Telegram is told that it may forget them. After Forward, that moment is the caller's.
	Stored func(context.Context)
}

// Receiver applies updates, each once, however they arrive.
type Receiver struct {
	config Config

	mu         sync.Mutex
	gatherings map[int64]*gathering
	// offers counts how often each update has met an error that should pass.
	offers map[updateOfBot]int
}

// New returns a Receiver. Run makes it poll.
func New(config Config) *Receiver {
	return &Receiver{config: config, gatherings: map[int64]*gathering{}, offers: map[updateOfBot]int{}}
}

// Receive takes the update of a webhook call. A nil error means that it is
// stored, and may be acknowledged.
func (r *Receiver) Receive(ctx context.Context, b bot.Bot, payload json.RawMessage) error {
	u, err := parseUpdate(b, payload)
	if err != nil {
		return err
	}
	x := newExchange(b, u, answering)
	// The update is stored even if its caller hangs up, which must not pass for Telegram's silence.
	if err := r.checkRights(context.WithoutCancel(ctx), b, x); err != nil {
		return err
	}
	r.recordWithOthers(ctx, x)
	r.logFailures(ctx, x)
	r.answerPresses(ctx, b, x)
	return x.outcome.err
}

// BatchResult is what became of a batch of updates.
type BatchResult struct {
	Recorded int `json:"recorded"`
	// Repeated ones had been recorded before.
	Repeated int `json:"repeated"`
	// Failed ones could not be applied, and are kept with their error.
	Failed int `json:"failed"`
}

// Forward records updates that another program received, and answers none.
// After an error, forwarding the whole batch again is harmless.
func (r *Receiver) Forward(ctx context.Context, actor account.Actor, botID int64, payloads []json.RawMessage) (BatchResult, error) {
	if err := actor.RequireOnBot(account.ForwardUpdates, botID); err != nil {
		return BatchResult{}, err
	}
	b, err := r.config.Bots.Get(ctx, actor, botID)
	if err != nil {
		return BatchResult{}, err
	}
	if len(payloads) > models.MaxBatch {
		return BatchResult{}, models.Refuse(models.CodeTooLarge, "There are %d updates; the limit is %d a call.", len(payloads), models.MaxBatch)
	}
	updates := make([]update, len(payloads))
	for i, payload := range payloads {
		if updates[i], err = parseUpdate(b, payload); err != nil {
			return BatchResult{}, models.Invalid("update_id", "Item %d was refused, so none was recorded. %s", i+1, models.MessageOf(err))
		}
	}
	if b.Updates == bot.UpdatesOff && !b.Forwards {
		if err := r.config.Bots.RecordForwarding(ctx, botID); err != nil {
			return BatchResult{}, err
		}
	}
	return r.applyAll(ctx, b, updates, silent)
}

// replyMode says whether Sluice answers an update. It does not if another program has forwarded it.
type replyMode bool

const (
	answering replyMode = true
	silent    replyMode = false
)

// applyAll applies updates in order. After an error some may be stored, and all must be offered again.
func (r *Receiver) applyAll(ctx context.Context, b bot.Bot, updates []update, replyMode replyMode) (BatchResult, error) {
	batch := make([]*exchange, len(updates))
	for i, u := range updates {
		batch[i] = newExchange(b, u, replyMode)
	}
	if err := r.checkRights(ctx, b, batch...); err != nil {
		return BatchResult{}, err
	}
	r.record(ctx, slices.DeleteFunc(slices.Clone(batch), (*exchange).putOff))
	r.logFailures(ctx, batch...)
	if replyMode == answering {
		r.answerPresses(ctx, b, batch...)
		r.reportStored(ctx, batch)
	}
	var result BatchResult
	for _, x := range batch {
		switch {
		case x.putOff():
			return result, models.Refuse(models.CodeUnavailable, "Telegram did not say whether update %d comes from an administrator of its group. Forward it again.", x.update.ID)
		case x.outcome.err != nil:
			return result, x.outcome.err
		case x.outcome.repeated:
			result.Repeated++
		case x.outcome.failure != nil:
			result.Failed++
		default:
			result.Recorded++
		}
	}
	return result, nil
}

// reportStored counts repeated updates too: their first coming may have been cut off before this step.
func (r *Receiver) reportStored(ctx context.Context, batch []*exchange) {
	touchesConsent := func(x *exchange) bool {
		return x.update.request.changes() || x.consented || x.update.movedFrom != 0
	}
	if r.config.Stored != nil && slices.ContainsFunc(batch, touchesConsent) {
		r.config.Stored(ctx)
	}
}

func (r *Receiver) logFailures(ctx context.Context, batch ...*exchange) {
	for _, x := range batch {
		if x.outcome.err == nil && x.outcome.failure != nil {
			r.config.Log.WarnContext(ctx, "an update could not be applied", "bot", x.bot.ID, "update", x.update.ID, "error", x.outcome.failure)
		}
	}
}

// callEach makes a call to Telegram for each of some updates, side by side, and logs those that fail.
// It returns an error only if it could not read the bot's token, and so made no call.
func (r *Receiver) callEach(ctx context.Context, b bot.Bot, batch []*exchange, failed string, call func(*gotgbot.Bot, *exchange) error) error {
	if len(batch) == 0 {
		return nil
	}
	readCtx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	credentials, err := r.config.Bots.Credentials(readCtx, b.ID)
	if err != nil {
		r.config.Log.WarnContext(ctx, failed, "bot", b.ID, "error", err)
		return err
	}
	var calls errgroup.Group
	calls.SetLimit(callsAtOnce)
	for _, x := range batch {
		calls.Go(func() error {
			if err := models.CatchPanic(func() error { return call(r.config.Client.API(credentials), x) }); err != nil {
				r.config.Log.WarnContext(ctx, failed, "bot", b.ID, "error", err)
			}
			return nil
		})
	}
	return calls.Wait()
}
