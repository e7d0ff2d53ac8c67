package simulator

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

// Rate is a token bucket. The zero value is no limit.
type Rate struct {
	PerSecond float64
	// Burst is how many calls pass at once after a pause; at least one does.
	Burst int
}

// PerSecond returns a rate with half a second of burst, and at least 3. That
// absorbs network jitter, yet refuses a sender 10% too fast in about 5 s.
func PerSecond(rate float64) Rate { return Rate{PerSecond: rate, Burst: max(3, int(rate/2))} }

// Limits are a bot's flood limits. The zero value has none.
type Limits struct {
	// Free and Paid limit the bot's calls without and with allow_paid_broadcast.
	Free, Paid Rate
	// Chat and Group limit the calls to one private chat and to one group.
	Chat, Group Rate
	// RetryAfter is the wait that a refusal starts, in seconds; 0 means 1.
	RetryAfter int
}

const (
	freePerSecond = 30
	paidPerSecond = 1000
)

// TelegramLimits returns the limits that Telegram publishes, with 3 s waits.
func TelegramLimits() Limits {
	return Limits{
		Free: PerSecond(freePerSecond), Paid: PerSecond(paidPerSecond),
		Chat: PerSecond(1), Group: PerSecond(20.0 / 60), RetryAfter: 3,
	}
}

// bucket is the time at which a token bucket is full again. One number is all
// that a million chats can afford.
type bucket time.Duration

func (r Rate) span(tokens int) time.Duration {
	if r.PerSecond <= 0 {
		return 0
	}
	return time.Duration(float64(tokens) / r.PerSecond * float64(time.Second))
}

// allows asks for one token only: an album may overdraw the bucket, or one
// larger than the burst could never be sent.
func (r Rate) allows(b bucket, now time.Duration) bool {
	return r.PerSecond <= 0 || time.Duration(b)-now <= r.span(max(r.Burst, 1)-1)
}

func (r Rate) take(b bucket, now time.Duration, tokens int) bucket {
	return bucket(max(time.Duration(b), now) + r.span(tokens))
}

// Wait is a period that a 429 asked the bot to sit out.
type Wait struct {
	// From is when the 429 was written.
	From, Until time.Time
	// Call is the call that was refused.
	Call     Call
	Scripted bool
}

// limiter enforces the limits, and records the waits and the calls made during them.
type limiter struct {
	limits     Limits
	standing   Standing
	free, paid bucket
	// uncharged is the share of paid messages that costs nothing.
	uncharged bucket
	chats     map[int64]bucket
	botWait   time.Duration
	chatWaits map[int64]time.Duration

	waits      []Wait
	lastWaitTo time.Time
	early      []Call
}

// admit spends tokens for a call of so many messages, or returns its 429.
func (l *limiter) admit(now time.Duration, chatID int64, messages int, paid bool) (refusal answer, ok bool) {
	if left := max(l.botWait, l.chatWaits[chatID]) - now; left > 0 {
		return tooManyRequests(int((left + time.Second - 1) / time.Second)), false
	}
	botRate, botBucket, chatRate := l.limits.Free, &l.free, l.limits.Chat
	if paid {
		botRate, botBucket = l.limits.Paid, &l.paid
	}
	if chatID < 0 {
		chatRate = l.limits.Group
	}
	seconds := cmp.Or(l.limits.RetryAfter, 1)
	switch until := now + time.Duration(seconds)*time.Second; {
	case !botRate.allows(*botBucket, now):
		l.botWait = until
	case !chatRate.allows(l.chats[chatID], now):
		l.chatWaits[chatID] = until
	default:
		*botBucket = botRate.take(*botBucket, now, messages)
		if chatRate.PerSecond > 0 {
			l.chats[chatID] = chatRate.take(l.chats[chatID], now, messages)
		}
		return answer{}, true
	}
	refusal = tooManyRequests(seconds)
	refusal.wait = seconds
	return refusal, false
}

// charge takes a tenth of a Star for each paid message above the free rate.
func (b *Bot) charge(messages int) *apiError {
	free, now := PerSecond(freePerSecond), b.clock()
	uncharged, tenths := b.limiter.uncharged, 0
	for range messages {
		if free.allows(uncharged, now) {
			uncharged = free.take(uncharged, now, 1)
		} else {
			tenths++
		}
	}
	if int64(tenths) > b.starTenths {
		return badRequest("BALANCE_TOO_LOW")
	}
	b.limiter.uncharged = uncharged
	b.starTenths -= int64(tenths)
	b.ledger.totals.Charged += tenths
	return nil
}

func (l *limiter) noteIfDuringWait(call Call) {
	if call.At.Before(l.lastWaitTo) {
		l.early = append(l.early, call)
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
	if reply.wait <= 0 || !call.IsDelivery() {
		return
	}
	now := time.Now()
	wait := Wait{From: now, Until: now.Add(time.Duration(reply.wait) * time.Second), Call: call, Scripted: scripted}
	b.limiter.waits = append(b.limiter.waits, wait)
	if wait.Until.After(b.limiter.lastWaitTo) {
		b.limiter.lastWaitTo = wait.Until
	}
}

// SetLimits replaces the bot's limits. A running wait goes on.
func (b *Bot) SetLimits(limits Limits) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.limiter.limits = limits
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
