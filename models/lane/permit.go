package lane

import (
	"time"

	"example.com/sluice/models/internal/times"
)

// permitLife is how long after its lane was saved a call may still start. Later
// than that, a pause or a flood wait could have been stored unseen.
const permitLife = 250 * time.Millisecond

// Request describes a call that needs a permit.
type Request struct {
	Chat Chat
	// Messages is what the call counts as: one, or one for each item of an album.
	Messages int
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

	botID, chatID int64
	floodedBefore bool
	// givenAt is by the database's clock, and startBy by this process's.
	givenAt, startBy time.Time
}

// Expired reports whether the call must not start: the permit is too old, or was never confirmed.
func (p Permit) Expired() bool { return time.Now().After(p.startBy) }

// OpensAt is the first moment at which the flood deadline, the pace and the breaker allow any call.
func (l *Lane) OpensAt() time.Time {
	at := times.Later(l.state.NotBefore, l.state.NextSlot)
	if l.Tripped() {
		at = times.Later(at, l.state.ProbeAt)
	}
	return at
}

// Open reports whether a call, or at least a probe, may start now.
func (l *Lane) Open() bool { return !l.OnHold() && !l.OpensAt().After(l.now) }

// Permits is how many calls of one message each may start now.
func (l *Lane) Permits(paid bool) int {
	if !l.Open() || l.NeedsProbe() {
		return 0
	}
	permits := l.bucket().Permits(l.now)
	if l.keepsFreePace(paid) {
		permits = min(permits, l.freeBucket().Permits(l.now))
	}
	return permits
}

// NextPermitAt is when a call may next start, unless the lane is held.
func (l *Lane) NextPermitAt(paid bool) time.Time {
	if l.keepsFreePace(paid) {
		return times.Later(l.OpensAt(), l.state.NextFreeSlot)
	}
	return l.OpensAt()
}

// Take gives a permit, unless the lane has none or the chat is not free yet.
func (l *Lane) Take(request Request) (permit Permit, ok bool) {
	if l.Permits(request.Paid) == 0 || l.ChatFreeAt(request.Chat).After(l.now) {
		return Permit{}, false
	}
	l.changed = true
	l.bucket().Spend(l.now, request.Messages)
	if l.keepsFreePace(request.Paid) {
		l.freeBucket().Spend(l.now, request.Messages)
	}
	l.chatsFreeAt[request.Chat.ID] = l.now.Add(time.Duration(request.Messages) * spacing(request.Chat.ID))
	if l.Tripped() {
		// Nothing else starts until the trial has a result, or its time is up.
		l.state.ProbePassed, l.state.ProbeAt = false, l.now.Add(request.Timeout)
	}
	return Permit{Trial: l.Tripped(), botID: l.BotID, chatID: request.Chat.ID, floodedBefore: request.FloodedBefore, givenAt: l.now}, true
}

// Discard drops, before Save, a permit that will not be used. Its pace stays
// spent, but nothing is stored of its chat, which may have been erased meanwhile.
func (l *Lane) Discard(permit Permit) { delete(l.chatsFreeAt, permit.chatID) }

// Confirm makes a permit valid. Call it once the transaction that saved the lane has committed.
func (l *Lane) Confirm(permit *Permit) { permit.startBy = l.savedAt.Add(permitLife) }

// keepsFreePace reports whether a call must keep to the free pace as well as to the bot's own.
func (l *Lane) keepsFreePace(paid bool) bool { return l.Paid && !paid }

func (l *Lane) bucket() Bucket     { return NewBucket(&l.state.NextSlot, l.pace(l.Paid)) }
func (l *Lane) freeBucket() Bucket { return NewBucket(&l.state.NextFreeSlot, l.pace(false)) }
