package simulator

import (
	"net/http"
	"time"
)

// Past a cap on open calls, the server answers after overCapPause and asks for overCapSeconds.
const (
	overCapPause   = 3 * time.Second
	overCapSeconds = 60
)

func tooManyOpen() Fault { return Flood(overCapSeconds).Delayed(overCapPause) }

// open counts a call as unanswered until answered is called, unless it is past a cap.
func (b *Bot) open(call Call) (withinCaps bool, answered func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := &b.limiter
	reached := func(open, most int) bool { return most > 0 && open >= most }
	if reached(l.open, l.limits.OpenCalls) || call.IsDelivery() && reached(l.openToChat[call.ChatID], l.limits.OpenCallsToChat) {
		return false, func() {}
	}
	l.countOpen(call, 1)
	return true, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		l.countOpen(call, -1)
	}
}

func (l *limiter) countOpen(call Call, change int) {
	l.open += change
	if !call.IsDelivery() {
		return
	}
	if l.openToChat == nil {
		l.openToChat = map[int64]int{}
	}
	if l.openToChat[call.ChatID] += change; l.openToChat[call.ChatID] == 0 {
		delete(l.openToChat, call.ChatID)
	}
}

// carryOutPatiently sits out a delivery's flood waits and tries it again, for as long as Limits.SitOut allows.
func (b *Bot) carryOutPatiently(m method, r *request) answer {
	var waited time.Duration
	for {
		reply := b.carryOut(m, r)
		wait := time.Duration(reply.retryAfter) * time.Second
		if waited += wait; !m.delivery || wait == 0 || !b.sitsOut(waited) {
			return reply
		}
		// The server goes on with a call whose client has left.
		if !b.stall(b.life, wait, nil) {
			panic(http.ErrAbortHandler)
		}
	}
}

// sitsOut reports whether the server waits so long in all for one call, and counts the wait if it does.
func (b *Bot) sitsOut(inAll time.Duration) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if inAll > b.limiter.limits.SitOut {
		return false
	}
	b.ledger.totals.SatOut++
	return true
}
