package simulator

import (
	"net/http"
	"slices"
	"time"
)

const (
	// A call that arrives within onTheWire of a 429 was sent before the client could know of it.
	onTheWire = 250 * time.Millisecond
	// penalty is what each later call inside a wait adds to it.
	penalty = time.Second
)

// Wait is a period that a 429 asked the bot to sit out.
type Wait struct {
	// From is when the 429 was written.
	From, Until time.Time
	// Call is the call that was refused.
	Call     Call
	Scripted bool
}

// noteIfDuringWait records a call that arrives inside a wait, and lengthens the wait that will refuse it.
func (l *limiter) noteIfDuringWait(call Call, now time.Duration) {
	if !call.At.Before(l.lastWaitTo) {
		return
	}
	l.early = append(l.early, call)
	switch {
	case call.At.Sub(l.waits[len(l.waits)-1].From) <= onTheWire:
	case l.botWait > now:
		l.botWait += penalty
	case l.chatWaits[call.ChatID] > now:
		l.chatWaits[call.ChatID] += penalty
	}
}

// recordAnswer dates a wait from the answer, not from the call: until then the
// client cannot know of it.
func (b *Bot) recordAnswer(call Call, reply answer, scripted bool) {
	if reply.status != http.StatusTooManyRequests {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ledger.totals.Floods++
	now := time.Now()
	if reply.wait == 0 && !scripted && !now.Before(b.limiter.lastWaitTo) {
		// The server may have sat out the refusal that began this wait, so this is the first word of it.
		reply.wait = reply.retryAfter
	}
	if reply.wait <= 0 || !call.IsDelivery() {
		return
	}
	wait := Wait{From: now, Until: now.Add(time.Duration(reply.wait) * time.Second), Call: call, Scripted: scripted}
	b.limiter.waits = append(b.limiter.waits, wait)
	if wait.Until.After(b.limiter.lastWaitTo) {
		b.limiter.lastWaitTo = wait.Until
	}
}

// Waits returns every wait so far, oldest first.
func (b *Bot) Waits() []Wait {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.limiter.waits)
}

// CallsInsideWaits returns the deliveries, to any chat, that arrived during a
// wait and more than grace after it began.
func (b *Bot) CallsInsideWaits(grace time.Duration) []Call {
	b.mu.Lock()
	defer b.mu.Unlock()
	var inside []Call
	for _, call := range b.limiter.early {
		if slices.ContainsFunc(b.limiter.waits, func(w Wait) bool {
			return call.At.After(w.From.Add(grace)) && call.At.Before(w.Until)
		}) {
			inside = append(inside, call)
		}
	}
	return inside
}

// EndWaits ends the running waits now, for a test that skips a long one.
func (b *Bot) EndWaits() {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	for i, wait := range b.limiter.waits {
		if wait.Until.After(now) {
			b.limiter.waits[i].Until = now
		}
	}
	b.limiter.botWait, b.limiter.lastWaitTo = 0, now
	clear(b.limiter.chatWaits)
}
