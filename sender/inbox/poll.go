package inbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/bot"
	"example.com/sluice/sender/telegram"
)

const (
	longPoll = 25 * time.Second
	// leastPoll keeps a server that ignores the timeout from causing a fast loop.
	leastPoll = 500 * time.Millisecond
	// A rival poller lets some polls through, so one success does not show that it is gone.
	rivalGoneAfter = longPoll

	firstPause, longestPause = time.Second, 10 * time.Second
	longestFloodWait         = time.Hour
)

// poll is the getUpdates loop of one bot.
type poll struct {
	inbox       *Inbox
	bot         bot.Bot
	credentials bot.Credentials
	// offset confirms the updates that are stored. It is kept nowhere: a new
	// poll starts without one, and whatever comes twice is recognised.
	offset int64
	// healthy says that the bot has no fault on record.
	healthy bool
	rivalAt time.Time
}

func (p *poll) run(ctx context.Context) {
	var pause backoff
	for ctx.Err() == nil {
		err := p.once(ctx)
		if err == nil || ctx.Err() != nil {
			pause.reset()
			continue
		}
		p.inbox.config.Log.WarnContext(ctx, "polling failed", "bot", p.bot.ID, "error", err)
		sleep(ctx, max(pause.next(), floodWait(err)))
	}
}

func (p *poll) once(ctx context.Context) (err error) {
	bots := p.inbox.config.Bots
	if p.credentials.BotID == 0 {
		if p.credentials, err = bots.Credentials(ctx, p.bot.ID); err != nil {
			return err
		}
	}
	began := time.Now()
	rivalled := began.Sub(p.rivalAt) < rivalGoneAfter
	// Whether a fault is over shows sooner if the poll does not wait.
	wait := longPoll
	if !p.healthy && !rivalled {
		wait = 0
	}
	updates, err := p.fetch(ctx, wait)
	if err != nil {
		kind := telegram.IntakeFault(err)
		if p.healthy = false; kind == bot.FaultOtherPoller {
			p.rivalAt = time.Now()
		}
		return errors.Join(err, bots.RecordIntakeFault(ctx, p.credentials, kind, err.Error()))
	}
	if !p.healthy && !rivalled {
		if err := bots.ClearIntakeFault(ctx, p.bot.ID); err != nil {
			return err
		}
		p.healthy = true
	}
	if len(updates) == 0 {
		// All is confirmed. When Telegram starts its ids afresh, an old offset
		// could lie just above the new ones and discard them unread.
		p.offset = 0
		sleep(ctx, min(wait, leastPoll)-time.Since(began))
		return nil
	}
	if _, err := p.inbox.take(ctx, p.bot, updates, answering); err != nil {
		return err
	}
	// The last id, not the highest ever seen, for the same reason.
	p.offset = updates[len(updates)-1].ID + 1
	return nil
}

// fetch decodes each update apart, so that one it cannot read blocks no other.
func (p *poll) fetch(ctx context.Context, wait time.Duration) ([]update, error) {
	timeout := wait + 2*callTimeout
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The empty list undoes a filter that an earlier program may have left.
	params := map[string]any{"offset": p.offset, "timeout": int64(wait.Seconds()), "allowed_updates": []string{}}
	result, err := p.inbox.config.Client.API(p.credentials).RequestWithContext(ctx, "getUpdates", params, &gotgbot.RequestOpts{Timeout: timeout})
	if err != nil {
		return nil, err
	}
	var payloads []json.RawMessage
	if err := json.Unmarshal(result, &payloads); err != nil {
		return nil, fmt.Errorf("read the answer to getUpdates: %w", err)
	}
	updates := make([]update, len(payloads))
	for i, payload := range payloads {
		if updates[i], err = parseUpdate(p.bot, payload); err != nil {
			return nil, err
		}
	}
	return updates, nil
}

func floodWait(err error) time.Duration {
	refusal, ok := errors.AsType[*gotgbot.TelegramError](err)
	if !ok || refusal.ResponseParams == nil {
		return 0
	}
	return time.Duration(min(refusal.ResponseParams.RetryAfter, int64(longestFloodWait.Seconds()))) * time.Second
}

// backoff doubles the pause after each failure in a row.
type backoff struct{ last time.Duration }

func (b *backoff) next() time.Duration {
	b.last = min(max(2*b.last, firstPause), longestPause)
	return b.last
}

func (b *backoff) reset() { b.last = 0 }

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
