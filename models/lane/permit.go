package lane

import (
	"time"

	"example.com/sluice/models/internal/times"
)

const (
	// permitLife is how long after its lane was saved a call may still start. Later
	// than that, a pause or a flood wait could have been stored unseen.
	permitLife = 250 * time.Millisecond
	// A permit that was reserved for later than that may be maxLateness behind its time.
	maxLateness = 100 * time.Millisecond
	// maxAhead bounds how long a permit waits for its time: twice this.
	maxAhead = time.Second
	// evenAhead is reserved ahead at a learned limit, so that calls start on time even if a claim is
	// late. One late call puts one too many into a second, and a limiter that counts seconds refuses it.
	evenAhead = 40 * time.Millisecond
)

// Request describes a call that needs a permit.
type Request struct {
	Chat Chat
	// Messages is what the call counts as: one, or one for each item of an album.
	Messages int
	Use      Use
	// Paid says that the call may spend Stars, and so need not keep to the free pace.
	Paid bool
	// Timeout is the longest that the call's result can take to be recorded.
	Timeout time.Duration
	// FloodedBefore says that an earlier try of this call met a flood wait. Another
	// one is then taken to be about the chat, and does not slow the bot's pace.
	FloodedBefore bool
}

// Permit allows one call.
type Permit struct {
	// Trial says that the call tests a lane which the breaker has stopped.
	Trial bool

	botID         int64
	floodedBefore bool
	counted       countedCall
	// givenAt is by the database's clock; startAt and startBy are by this process's.
	givenAt, startAt, startBy time.Time
}

// StartAt is when the call is due, by this process's clock. It is past, unless the lane reserved ahead.
func (p Permit) StartAt() time.Time { return p.startAt }

// Expired reports whether the call must not start: the permit is too old, or was never confirmed.
func (p Permit) Expired() bool { return time.Now().After(p.startBy) }

// ReserveAhead is for a caller whose transactions take so long, as with a distant database, that
// the pace would be lost between them. Permits are then for the time from the end of this transaction
// to the end of the next. Only the pace looks ahead: a flood wait or a chat's spacing must have ended.
// A lane that keeps to a learned limit reserves a little ahead, however quick the transactions are.
func (l *Lane) ReserveAhead(transaction time.Duration) {
	l.ahead = min(transaction, maxAhead)
	if l.slowed(l.Paid) || l.slowed(false) {
		l.ahead = max(l.ahead, evenAhead)
	}
}

// Reach is how long after now the last of the permits may be due.
func (l *Lane) Reach() time.Duration { return 2 * l.ahead }

// Window is the stretch of time that the lane gives permits for.
func (l *Lane) Window() Window { return Window{From: l.now.Add(l.ahead), Until: l.now.Add(l.Reach())} }

// OpensAt is the first moment at which the flood deadline, the pace and the breaker allow any permit.
func (l *Lane) OpensAt() time.Time {
	at := times.Later(l.state.NotBefore, l.state.NextSlot.Add(-l.Reach()))
	if l.Tripped() {
		at = times.Later(at, l.state.ProbeAt)
	}
	return at
}

// Open reports whether a permit, or at least a probe, may be given now.
func (l *Lane) Open() bool { return !l.OnHold() && !l.OpensAt().After(l.now) }

// Permits is how many permits, for one message each, may be given now.
func (l *Lane) Permits(paid bool) int {
	if !l.Open() || l.NeedsProbe() {
		return 0
	}
	permits := l.bucket().Permits(l.Window())
	if l.keepsFreePace(paid) {
		permits = min(permits, l.freeBucket().Permits(l.Window()))
	}
	return permits
}

// NextPermitAt is when a permit may next be given, unless the lane is held.
func (l *Lane) NextPermitAt(paid bool) time.Time {
	if l.keepsFreePace(paid) {
		return times.Later(l.OpensAt(), l.state.NextFreeSlot.Add(-l.Reach()))
	}
	return l.OpensAt()
}

// Take gives a permit, unless the lane has none or the chat is not free yet.
func (l *Lane) Take(request Request) (permit Permit, ok bool) {
	if l.Permits(request.Paid) == 0 || l.ChatFreeAt(request.Chat).After(l.now) {
		return Permit{}, false
	}
	return l.give(request), true
}

// give spends the lane's next slot, whether or not that is earned yet.
func (l *Lane) give(request Request) Permit {
	l.changed = true
	start := times.Later(l.now, l.bucket().Spend(l.Window(), request.Messages))
	if l.keepsFreePace(request.Paid) {
		start = times.Later(start, l.freeBucket().Spend(l.Window(), request.Messages))
	}
	l.chatsFreeAt[request.Chat.ID] = start.Add(time.Duration(request.Messages) * Spacing(request.Chat.ID))
	if l.Tripped() {
		// Nothing else starts until the trial has a result, or its time is up.
		l.state.ProbePassed, l.state.ProbeAt = false, l.now.Add(request.Timeout)
	}
	return Permit{
		Trial: l.Tripped(), botID: l.BotID, floodedBefore: request.FloodedBefore, counted: l.count(request, start),
		givenAt: l.now, startAt: l.localNow.Add(start.Sub(l.now)),
	}
}

// Confirm makes a permit valid. Call it once the transaction that saved the lane has committed.
func (l *Lane) Confirm(permit *Permit) {
	// With a very distant database the commit alone outlasts permitLife, and no call would ever start.
	life := max(permitLife, l.ahead)
	permit.startBy = times.Later(l.savedAt.Add(life), permit.startAt.Add(maxLateness))
}

// keepsFreePace reports whether a call must keep to the free pace as well as to the bot's own.
func (l *Lane) keepsFreePace(paid bool) bool { return l.Paid && !paid }

func (l *Lane) bucket() Bucket     { return NewBucket(&l.state.NextSlot, l.pace(l.Paid)) }
func (l *Lane) freeBucket() Bucket { return NewBucket(&l.state.NextFreeSlot, l.pace(false)) }
