package intake

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/telegram"
)

const (
	longPoll = 25 * time.Second
	// fullBatch is the most updates that one poll returns.
	fullBatch = 100
	// shortestPoll keeps a server that ignores the timeout from causing a fast loop.
	shortestPoll = 500 * time.Millisecond
	// Another program that polls lets some polls through, so one success does not show that it is gone.
	otherPollerGoneAfter = longPoll
)

// poll is the getUpdates loop of one bot.
type poll struct {
	*listener
	// offset confirms the updates that are stored. It is kept nowhere: a new
	// poll starts without one, and whatever comes twice is recognised.
	offset        int64
	otherPollerAt time.Time
}

func newPoll(l *listener) *poll {
	p := &poll{listener: l}
	if l.bot.IntakeFault == bot.FaultOtherPoller {
		p.otherPollerAt = time.Now()
	}
	return p
}

func (p *poll) once(ctx context.Context) error {
	began := time.Now()
	suspectFor := otherPollerGoneAfter - min(began.Sub(p.otherPollerAt), otherPollerGoneAfter)
	wait := longPoll
	if suspectFor > 0 {
		// Only a poll that waits can be ended by the other program's.
		wait = suspectFor.Truncate(time.Second) + time.Second
	} else if !p.caughtUp {
		wait = 0
	}
	updates, err := p.fetch(ctx, wait)
	if err != nil {
		kind := telegram.IntakeFault(err)
		if kind == bot.FaultOtherPoller {
			p.otherPollerAt = time.Now()
		}
		return p.fail(ctx, kind, err)
	}
	if err := p.store(ctx, updates); err != nil {
		return errors.Join(err, p.fail(ctx, bot.FaultOther, errors.New("Sluice could not store an update")))
	}
	// After an empty batch all is confirmed. When Telegram starts its ids afresh,
	// an old offset could lie just above the new ones and discard them unread.
	p.offset = 0
	if len(updates) > 0 {
		// The last id, not the highest ever seen, for the same reason.
		p.offset = updates[len(updates)-1].ID + 1
	}
	if !p.caughtUp && suspectFor <= 0 {
		if err := p.catchUp(ctx, p.drained(updates)); err != nil {
			return err
		}
	}
	if p.caughtUp {
		p.healthyUntil.Store(new(time.Now().Add(longPoll + 2*callTimeout)))
	}
	if len(updates) == 0 {
		sleep(ctx, min(wait, shortestPoll)-time.Since(began))
	}
	return nil
}

// store returns nil once the batch may be confirmed.
func (p *poll) store(ctx context.Context, batch []update) error {
	if len(batch) == 0 {
		return nil
	}
	// The listener read the bot when it started, and its greeting or its stop words may have changed since.
	b, err := p.receiver.config.Bots.Get(ctx, account.Shell(), p.bot.ID)
	if err != nil {
		return err
	}
	_, err = p.receiver.applyAll(ctx, b, batch, answering)
	return err
}

// drained reports whether a batch was the last of those that waited. A busy
// bot never gets an empty one, but reaches updates that are newer than the gap.
func (p *poll) drained(batch []update) bool {
	return len(batch) == 0 || len(batch) < fullBatch && !p.catchUpBegan.IsZero() && batch[len(batch)-1].Date > p.catchUpBegan.Unix()
}

// fetch decodes each update apart, so that one it cannot read blocks no other.
func (p *poll) fetch(ctx context.Context, wait time.Duration) ([]update, error) {
	timeout := wait + 2*callTimeout
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The empty list undoes a filter that an earlier program may have left.
	params := map[string]any{"offset": p.offset, "timeout": int64(wait.Seconds()), "allowed_updates": []string{}}
	result, err := p.receiver.config.Client.API(p.credentials).RequestWithContext(ctx, "getUpdates", params, &gotgbot.RequestOpts{Timeout: timeout})
	if err != nil {
		return nil, err
	}
	var payloads []json.RawMessage
	if err := json.Unmarshal(result, &payloads); err != nil {
		return nil, fmt.Errorf("read the answer to getUpdates: %w", err)
	}
	updates := make([]update, len(payloads))
	for i, payload := range payloads {
		if updates[i], err = parseUpdate(p.bot.Bot, payload); err != nil {
			return nil, err
		}
	}
	return updates, nil
}
