package broadcast

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

const (
	paceWindow = 10 * time.Second
	// A shorter wait than this is only the pause between two messages to one chat.
	noticeableWait = 5 * time.Second
)

// Progress is a broadcast as someone watching it needs it. It names nobody.
type Progress struct {
	Broadcast Broadcast `json:"broadcast"`
	Gate      lane.Gate `json:"gate"`
	// Pace is the copies sent a second, over the last ten.
	Pace float64 `json:"pace"`
	// SecondsLeft is an estimate, and zero unless the broadcast is sending.
	SecondsLeft int64 `json:"seconds_left"`
	// IdleUntil is set when every waiting copy is due later: in a later wave,
	// after quiet hours, or for a retry.
	IdleUntil *time.Time     `json:"idle_until"`
	Reasons   []outbox.Group `json:"reasons"`
	// SentAgain counts the copies that were sent again during a canary's pause, and have yet to go.
	SentAgain int64 `json:"sent_again"`
	// Amendment is set once the broadcast has been corrected or recalled.
	Amendment *AmendmentProgress `json:"amendment"`
	// DeletionsEach is set while a recall is under way: the most calls that it needs for one copy.
	DeletionsEach int `json:"-"`
}

// Progress returns how a broadcast is doing.
func (s *Store) Progress(ctx context.Context, actor account.Actor, id int64) (Progress, error) {
	b, err := s.Watch(ctx, actor, id)
	if err != nil {
		return Progress{}, err
	}
	return b.progress(s.db.With(ctx))
}

func (b Broadcast) progress(tx *gorm.DB) (Progress, error) {
	gate, err := lane.GateOf(tx, b.BotID)
	if err != nil {
		return Progress{}, err
	}
	progress := Progress{Broadcast: b, Gate: gate, Reasons: b.Tallies.Of(outbox.KindCopy).Groups(), Amendment: b.AmendmentProgress()}
	if b.Recalled && !progress.Amendment.Done {
		if progress.DeletionsEach, err = b.mostMessagesInACopy(tx); err != nil {
			return Progress{}, err
		}
	}
	if !b.Status.Sending() {
		progress.SentAgain, err = b.sentAgain(tx)
		return progress, err
	}
	now, err := models.Now(tx)
	if err != nil {
		return Progress{}, err
	}
	since := now.Add(-paceWindow).Truncate(time.Second)
	sent, err := outbox.SentSince(tx, b.ID, since)
	if err != nil {
		return Progress{}, err
	}
	progress.Pace = float64(sent) / max(min(now.Sub(since), now.Sub(*b.LaunchedAt)), time.Second).Seconds()

	firstDue, lastDue, err := outbox.DueRange(tx, b.BotID, b.ID)
	if err != nil {
		return Progress{}, err
	}
	if firstDue.After(now.Add(noticeableWait)) {
		progress.IdleUntil = &firstDue
	}
	left := max(progress.timeToSend(now), lastDue.Sub(now))
	if b.expired(now.Add(left)) {
		left = max(b.ExpiresAt.Sub(now), 0)
	}
	progress.SecondsLeft = int64(left.Round(time.Second).Seconds())
	return progress, nil
}

// mostMessagesInACopy is the size of the largest album that went out, or one.
func (b Broadcast) mostMessagesInACopy(tx *gorm.DB) (int, error) {
	most := 1
	for _, version := range b.versionsOut(b.Version + 1) {
		sent, err := b.content(tx, version)
		if err != nil {
			return 0, err
		}
		most = max(most, sent.Cost())
	}
	return most, nil
}

// timeToSend is how long the open copies take if all are due. The measured pace
// allows for albums and for other broadcasts; just after a stop it is too low to trust.
func (p Progress) timeToSend(now time.Time) time.Duration {
	b := p.Broadcast
	pace := b.limited(p.Gate.PaceOf(b.Paid))
	if p.Pace > pace/20 {
		pace = p.Pace
	}
	open := b.Counts.Open()
	if b.Status == outbox.BroadcastPreparing {
		open += max(b.ConfirmedRecipients-b.Counts.Total, 0)
	}
	left := time.Duration(float64(open) / pace * float64(time.Second))
	if p.Gate.NotBefore != nil {
		left += p.Gate.NotBefore.Sub(now)
	}
	return left
}

// TimeToAmend is how long the amendment's open edits or deletions take, which are never paid for.
func (p Progress) TimeToAmend() time.Duration {
	calls := p.Amendment.ExpectedCounts().Open() * int64(max(p.DeletionsEach, 1))
	return time.Duration(float64(calls) / p.Gate.FreePace * float64(time.Second))
}

// Stalled reports whether a broadcast that is under way sends nothing, and nobody can say for how long.
func (p Progress) Stalled() bool {
	return stoppedAtGate(p.Gate).stalled() || p.Broadcast.Slowdown.stalled()
}

// Deliveries returns a page of a broadcast's copies to an operator, in one
// status unless that is empty.
func (s *Store) Deliveries(ctx context.Context, actor account.Actor, id int64, status outbox.Status, page models.PageRequest) (models.Page[outbox.Delivery], error) {
	b, err := findAs(s.db.With(ctx), actor, account.ListSubscribers, id)
	if err != nil {
		return models.Page[outbox.Delivery]{}, err
	}
	read := func(ctx context.Context) (models.Page[outbox.Delivery], error) {
		return outbox.Copies(s.db.With(ctx), id, status, page)
	}
	if !outbox.CopiesMayReadAll(status) {
		return read(ctx)
	}
	line, err := subscriber.ScanLine(s.db.With(ctx), b.TopicID)
	if err != nil {
		return models.Page[outbox.Delivery]{}, err
	}
	return heavy.Share(ctx, line, heavy.KeyOf("copies", id, status, page), read)
}
