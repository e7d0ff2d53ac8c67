package simulator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

const (
	maxUpdatesAtOnce = 100
	maxPollSeconds   = 50
	// An offset further than this past the next id is ignored.
	offsetTolerance = 10
	// How long Telegram keeps an update that the bot has not taken, and how many of them.
	pressKept      = 150 * time.Second
	updateKept     = 24 * time.Hour
	maxUpdatesKept = 100_000
)

// Update is something that Telegram tells the bot.
type Update struct {
	ID int64
	// JSON is the whole update, as the bot gets it.
	JSON json.RawMessage
	// CallbackID is set for a button press.
	CallbackID string
}

type pendingUpdate struct {
	Update
	kind     string
	queuedAt time.Time
	// repeat keeps a redelivered update from being confirmed by an old offset before it is seen.
	repeat bool
}

type queue struct {
	nextID  int64
	pending []*pendingUpdate
	allowed []string
	// changed is closed, and replaced, when there is something new to wake up for.
	changed chan struct{}
	// interrupt ends the long poll that is waiting, with a 409.
	interrupt context.CancelCauseFunc
}

func newQueue() queue {
	// Ids follow the clock, so that those of a restarted simulator do not look like repeats.
	return queue{nextID: time.Now().UnixMilli()/10%2e9 + 1, changed: make(chan struct{})}
}

func (q *queue) add(update *pendingUpdate) {
	update.queuedAt = time.Now()
	q.pending = append(q.pending[max(0, len(q.pending)+1-maxUpdatesKept):], update)
	close(q.changed)
	q.changed = make(chan struct{})
}

// expire drops the updates that have waited too long. The oldest is the first.
func (q *queue) expire() {
	now := time.Now()
	if len(q.pending) == 0 || now.Sub(q.pending[0].queuedAt) <= pressKept {
		return
	}
	q.pending = slices.DeleteFunc(q.pending, func(u *pendingUpdate) bool {
		age := now.Sub(u.queuedAt)
		return age > updateKept || age > pressKept && u.kind == "callback_query"
	})
}

// remove moves only the updates before the one that goes, which are few.
func (q *queue) remove(update *pendingUpdate) {
	if at := slices.Index(q.pending, update); at >= 0 {
		copy(q.pending[1:], q.pending[:at])
		q.pending = q.pending[1:]
	}
}

func (q *queue) endPoll(why string) {
	if q.interrupt != nil {
		q.interrupt(pollConflict(why))
	}
}

type pollConflict string

func (c pollConflict) Error() string { return string(c) }

func (q *queue) confirm(offset int64) {
	switch {
	case offset < 0:
		q.pending = q.pending[max(0, int64(len(q.pending))+offset):]
	case offset <= q.nextID+offsetTolerance:
		q.pending = slices.DeleteFunc(q.pending, func(u *pendingUpdate) bool { return u.ID < offset && !u.repeat })
	}
}

func (q *queue) readAllowed(r *request) *apiError {
	var allowed []string
	refusal := r.object("allowed_updates", &allowed)
	if refusal == nil && allowed != nil {
		q.allowed = allowed
	}
	return refusal
}

func (b *Bot) push(kind string, payload json.RawMessage) Update {
	q := &b.queue
	update := Update{ID: q.nextID, JSON: fmt.Appendf(nil, `{"update_id":%d,%s:%s}`, q.nextID, encode(kind), payload)}
	q.nextID++
	if len(q.allowed) == 0 || slices.Contains(q.allowed, kind) {
		q.add(&pendingUpdate{Update: update, kind: kind})
	}
	return update
}

// PushUpdate queues an update of any kind, such as "message", with any JSON as
// its payload. It panics if the payload is not JSON.
func (b *Bot) PushUpdate(kind, payload string) Update {
	checked := encode(json.RawMessage(payload))
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.push(kind, checked)
}

// Redeliver hands an update to the bot once more, even if it was confirmed.
func (b *Bot) Redeliver(update Update) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue.add(&pendingUpdate{Update: update, repeat: true})
}

// AgeUpdates has the waiting updates wait this much longer at once, and drops those that Telegram would.
func (b *Bot) AgeUpdates(by time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, update := range b.queue.pending {
		update.queuedAt = update.queuedAt.Add(-by)
	}
	b.queue.expire()
}

// RestartUpdateIDs plays an idle week, after which the ids start afresh, perhaps lower.
func (b *Bot) RestartUpdateIDs(next int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue.pending, b.queue.nextID = nil, next
}

// PendingUpdates counts the updates that the bot has not confirmed.
func (b *Bot) PendingUpdates() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue.expire()
	return len(b.queue.pending)
}

func (b *Bot) getUpdates(r *request) answer {
	q := &b.queue
	if b.webhook.url != "" {
		return refuse(http.StatusConflict, "can't use getUpdates method while webhook is active; "+
			"use deleteWebhook to delete the webhook first").answer()
	}
	if refusal := q.readAllowed(r); refusal != nil {
		return refusal.answer()
	}
	q.endPoll("terminated by other getUpdates request; make sure that only one bot instance is running")
	q.confirm(r.number("offset"))
	q.expire()
	if len(q.pending) == 0 {
		timeout := time.Duration(min(r.number("timeout"), maxPollSeconds)) * time.Second
		if conflict, ended := b.awaitUpdate(r.ctx, timeout).(pollConflict); ended { //nolint:errorlint // Never wrapped.
			return refuse(http.StatusConflict, string(conflict)).answer()
		}
	}
	limit := min(max(cmp.Or(r.number("limit"), maxUpdatesAtOnce), 1), maxUpdatesAtOnce)
	updates := []json.RawMessage{}
	for _, update := range q.pending[:min(int(limit), len(q.pending))] {
		update.repeat = false
		updates = append(updates, update.JSON)
	}
	return success(updates)
}

// awaitUpdate unlocks the bot while it waits, and returns what cut the wait short.
func (b *Bot) awaitUpdate(ctx context.Context, timeout time.Duration) error {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	b.queue.interrupt = interrupt
	changed := b.queue.changed
	b.mu.Unlock()
	await(b.life, ctx, changed)
	b.mu.Lock()
	return context.Cause(ctx)
}
