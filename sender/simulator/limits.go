package simulator

import (
	"cmp"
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
	// SitOut is how much waiting the server does for one call before it answers 429.
	// Throttling then first shows as slow answers.
	SitOut time.Duration
	// OpenCalls caps the bot's unanswered calls, and OpenCallsToChat its unanswered deliveries to one chat.
	OpenCalls, OpenCallsToChat int
}

const (
	freePerSecond = 30
	paidPerSecond = 1000
)

// TelegramLimits returns the limits that Telegram publishes or that its server has, with 3 s waits.
func TelegramLimits() Limits {
	return Limits{
		Free: PerSecond(freePerSecond), Paid: PerSecond(paidPerSecond),
		Chat: PerSecond(1), Group: PerSecond(20.0 / 60), RetryAfter: 3,
		SitOut: 8 * time.Second, OpenCalls: 1000, OpenCallsToChat: 310,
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

	// open counts the unanswered calls, and openToChat the deliveries among them.
	open       int
	openToChat map[int64]int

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

// SetLimits replaces the bot's limits. A running wait goes on.
func (b *Bot) SetLimits(limits Limits) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.limiter.limits = limits
}
