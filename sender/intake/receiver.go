// Package intake takes in a bot's updates, by polling, by webhook or from a
// program that forwards them, and answers its commands and buttons.
package intake

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/telegram"
)

const (
	// maxForwarded is the most updates that one call may forward.
	maxForwarded = 1000
	// callTimeout bounds the calls that are not deliveries, which later updates wait for.
	callTimeout   = 5 * time.Second
	answersAtOnce = 16
)

// Config is what a Receiver needs.
type Config struct {
	Bots        *bot.Store
	Subscribers *subscriber.Store
	Client      *telegram.Client
	Log         *slog.Logger
	// Stored, if set, runs after polled updates are stored, and before Telegram is told
	// that it may forget them. After Receive and Forward, that moment is the caller's.
	Stored func(context.Context)
}

// Receiver applies updates, each once, however they arrive.
type Receiver struct{ config Config }

// New returns a Receiver. Run makes it poll.
func New(config Config) *Receiver { return &Receiver{config: config} }

// Receive takes the update of a webhook call. A nil error means that it is
// stored, and may be acknowledged.
func (r *Receiver) Receive(ctx context.Context, b bot.Bot, payload json.RawMessage) error {
	u, err := parseUpdate(b, payload)
	if err != nil {
		return err
	}
	_, err = r.applyAll(ctx, b, []update{u}, answering)
	return err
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
	if len(payloads) > maxForwarded {
		return BatchResult{}, models.Refuse(models.CodeTooLarge, "There are %d updates; the limit is %d a call.", len(payloads), maxForwarded)
	}
	updates := make([]update, len(payloads))
	for i, payload := range payloads {
		if updates[i], err = parseUpdate(b, payload); err != nil {
			return BatchResult{}, models.Invalid("update_id", "Item %d was refused, so none was recorded. %s", i+1, models.MessageOf(err))
		}
	}
	if err := r.config.Bots.RecordForwarding(ctx, botID); err != nil {
		return BatchResult{}, err
	}
	return r.applyAll(ctx, b, updates, silent)
}

// replyMode says whether Sluice answers an update. It does not if another program has forwarded it.
type replyMode bool

const (
	answering replyMode = true
	silent    replyMode = false
)

// applyAll applies updates in order, and stops at the first that it cannot store.
func (r *Receiver) applyAll(ctx context.Context, b bot.Bot, updates []update, replyMode replyMode) (BatchResult, error) {
	var result BatchResult
	var answers errgroup.Group
	answers.SetLimit(answersAtOnce)
	defer func() { _ = answers.Wait() }()
	for _, u := range updates {
		u.hearStopWord(b)
		c := &conversation{subscribers: r.config.Subscribers, botID: b.ID, update: u, replyMode: replyMode}
		var err error
		if c.rights, err = r.checkRights(ctx, b, u); err != nil && replyMode == silent {
			// Sluice sends no reply that could ask the person to try again, so the program must.
			return result, models.Refuse(models.CodeUnavailable, "Telegram did not say whether update %d comes from an administrator of its group. Forward it again.", u.ID)
		}
		receipt, err := r.config.Subscribers.RecordUpdate(ctx, u.Update, c.apply)
		switch {
		case err != nil:
			return result, err
		case receipt.Repeated:
			result.Repeated++
			continue
		case receipt.Failure != nil:
			result.Failed++
			c.pressAnswer = pressAnswer{text: phrasesFor(u.speaker.LanguageCode).say("failed"), alert: true}
			r.config.Log.WarnContext(ctx, "an update could not be applied", "bot", b.ID, "update", u.ID, "error", receipt.Failure)
		default:
			result.Recorded++
		}
		if u.pressID != "" && replyMode == answering {
			answers.Go(func() error {
				r.answerPress(ctx, b, u.pressID, c.pressAnswer)
				return nil
			})
		}
	}
	return result, nil
}
