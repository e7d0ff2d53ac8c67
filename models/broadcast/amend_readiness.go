package broadcast

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// CorrectionStep is what must happen next on the way to a correction.
type CorrectionStep string

// The steps.
const (
	// CorrectionImpossible is final: nothing was sent, or it was recalled or pruned.
	CorrectionImpossible CorrectionStep = "impossible"
	CorrectionWrite      CorrectionStep = "write"
	CorrectionPreview    CorrectionStep = "preview"
	CorrectionApprove    CorrectionStep = "approve"
	CorrectionConfirm    CorrectionStep = "confirm"
)

// CorrectionReadiness says how near a broadcast is to being corrected to its newest version.
type CorrectionReadiness struct {
	Step    CorrectionStep
	Version int
	// Obstacle says why the step is not yet CorrectionConfirm. Once it is, Estimate is set.
	Obstacle i18n.Text
	Estimate AmendmentEstimate
}

// CorrectionReadiness tells an operator beforehand what Correct would say to the newest version.
func (s *Store) CorrectionReadiness(ctx context.Context, actor account.Actor, id int64) (CorrectionReadiness, error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.AmendBroadcasts, id)
	if err != nil {
		return CorrectionReadiness{}, err
	}
	readiness := CorrectionReadiness{Step: CorrectionConfirm, Version: b.Version}
	step, err := b.nextCorrectionStep(tx)
	if err == nil {
		step = CorrectionWrite
		readiness.Estimate, err = s.EstimateCorrection(ctx, actor, id, b.Version)
	}
	if b.Status == outbox.BroadcastCancelled {
		readiness.Estimate.Unsent = 0 // They are being closed, and will go out as no version.
	}
	if models.CodeOf(err) == models.CodeConflict {
		return CorrectionReadiness{Step: step, Version: b.Version, Obstacle: models.MessageOf(err)}, nil
	}
	return readiness, err
}

// nextCorrectionStep returns the first step that is not done, with its refusal.
func (b Broadcast) nextCorrectionStep(tx *gorm.DB) (CorrectionStep, error) {
	if err := b.requireCorrectable(); err != nil {
		return CorrectionImpossible, err
	}
	older := b.covered(outbox.Amendment{Kind: outbox.KindEdit, Version: b.Version}).Where(wentOut).Counts().Total
	switch confirmed := b.Version == b.SendingVersion; {
	case b.Version == b.CorrectedVersion, confirmed && older == 0:
		return CorrectionWrite, models.Conflict("There is nothing newer than version %d to correct to.", b.Version)
	case confirmed:
		return CorrectionConfirm, nil
	}
	if err := b.requirePreview(tx, b.Version); err != nil {
		return CorrectionPreview, err
	}
	return CorrectionApprove, b.requireApproval(tx, b.Version, b.ConfirmedRecipients)
}

// Unamended returns to an operator a page of the edits or deletions that did
// not work, of the correction or the recall in force.
func (s *Store) Unamended(ctx context.Context, actor account.Actor, id int64, page models.PageRequest) (models.Page[outbox.Delivery], error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.AmendBroadcasts, id)
	if err != nil {
		return models.Page[outbox.Delivery]{}, err
	}
	return outbox.Unamended(tx, id, b.amendment(), page)
}
