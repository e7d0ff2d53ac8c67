package broadcast

import (
	"cmp"
	"context"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
)

// deletableFor is how long Telegram lets a bot delete its message.
const deletableFor = 48 * time.Hour

// AmendmentEstimate says, before a correction or a recall, what it can and cannot do.
type AmendmentEstimate struct {
	// Copies are sent or in flight, and can be found; Unsent are yet to go.
	Copies int64 `json:"copies"`
	Unsent int64 `json:"unsent"`
	// WithoutMessageID counts every chat that may hold a copy that Sluice cannot find.
	WithoutMessageID int64 `json:"without_message_id"`
	// TooOld are the copies that Telegram no longer lets a bot delete.
	TooOld int64 `json:"too_old"`
	// Unchangeable tells what an edit has to leave as it is.
	Unchangeable []i18n.Text `json:"unchangeable"`
	// FromVersions are those that a correction replaces, oldest first.
	FromVersions []int `json:"from_versions"`
}

// EstimateCorrection tells what correcting to a version would do. A version that
// no edit can produce, or that would change no copy, is CodeConflict.
func (s *Store) EstimateCorrection(ctx context.Context, actor account.Actor, id int64, version int) (AmendmentEstimate, error) {
	// A version that needs more values has every copy read.
	return heavy.Do(ctx, heavy.Decisions, func(ctx context.Context) (AmendmentEstimate, error) {
		return s.estimateCorrection(ctx, actor, id, version)
	})
}

func (s *Store) estimateCorrection(ctx context.Context, actor account.Actor, id int64, version int) (AmendmentEstimate, error) {
	b, estimate, err := s.estimateAmendment(ctx, actor, id, outbox.Amendment{Kind: outbox.KindEdit, Version: version})
	if err != nil {
		return AmendmentEstimate{}, err
	}
	tx := s.db.With(ctx)
	if estimate.FromVersions, err = b.versionsToCorrect(tx, version); err != nil {
		return estimate, err
	}
	planned, err := b.editsTo(tx, version)
	if err != nil {
		return estimate, err
	}
	estimate.Unchangeable = append(estimate.Unchangeable, planned.unchangeable...)
	return estimate, b.requireValuesToCorrect(tx, version)
}

// EstimateRecall tells what a recall would do.
func (s *Store) EstimateRecall(ctx context.Context, actor account.Actor, id int64) (AmendmentEstimate, error) {
	b, estimate, err := s.estimateAmendment(ctx, actor, id, outbox.Amendment{Kind: outbox.KindDelete})
	if err != nil {
		return AmendmentEstimate{}, err
	}
	tx := s.db.With(ctx)
	now, err := models.Now(tx)
	if err != nil || now.Sub(*b.LaunchedAt) < deletableFor {
		return estimate, err
	}
	recent, err := outbox.SentSince(tx, id, now.Add(-deletableFor))
	estimate.TooOld = max(estimate.Copies-recent, 0)
	return estimate, err
}

func (s *Store) estimateAmendment(ctx context.Context, actor account.Actor, id int64, amendment outbox.Amendment) (Broadcast, AmendmentEstimate, error) {
	b, err := findAs(s.db.With(ctx), actor, account.AmendBroadcasts, id)
	if err != nil {
		return b, AmendmentEstimate{}, err
	}
	erased, otherwiseFound, err := outbox.ErasedCopies(s.db.With(ctx), id, amendment)
	if err != nil {
		return b, AmendmentEstimate{}, err
	}
	missed := b.Tallies.Where(amendment.CannotChange).Counts()
	estimate := AmendmentEstimate{
		Copies: b.Tallies.Where(amendment.CanChange).Counts().Total - erased, Unsent: b.Counts.Waiting(),
		WithoutMessageID: missed.Total + otherwiseFound, Unchangeable: []i18n.Text{},
	}
	standby, err := installation.ReadStandby(s.db.With(ctx))
	if standby != nil {
		// The old installation may have sent them.
		estimate.WithoutMessageID, estimate.Unsent = estimate.WithoutMessageID+estimate.Unsent-missed.Waiting(), 0
	}
	return b, estimate, cmp.Or(err, b.requireAmendable())
}
