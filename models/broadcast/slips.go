package broadcast

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
)

const actionSlipJudged account.Action = "broadcast.judge_slip"

// Slips lists the slips of content that is meant for a broadcast, saved or not.
func (s *Store) Slips(ctx context.Context, actor account.Actor, id int64, written content.Content) ([]content.Slip, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	return b.slipsOf(s.db.With(ctx), written)
}

func (b Broadcast) slipsOf(tx *gorm.DB, written content.Content) ([]content.Slip, error) {
	slips := written.Slips()
	if len(slips) == 0 {
		return nil, nil
	}
	var accepted []string
	if err := tx.Raw(`SELECT jsonb_array_elements_text(accepted_slips) FROM broadcasts WHERE id = ?`, b.ID).Scan(&accepted).Error; err != nil {
		return nil, fmt.Errorf("read the accepted slips of broadcast %d: %w", b.ID, err)
	}
	for i, slip := range slips {
		slips[i].Accepted = slices.Contains(accepted, slip.ID)
	}
	return slips, nil
}

// slips are those of the newest version.
func (b Broadcast) slips(tx *gorm.DB) ([]content.Slip, error) {
	if b.Version == 0 {
		return nil, nil
	}
	newest, err := b.content(tx, b.Version)
	if err != nil {
		return nil, err
	}
	return b.slipsOf(tx, newest)
}

// AcceptSlip calls a slip of the newest version intended, for later versions
// too, or takes that back. Any other id is CodeNotFound.
func (s *Store) AcceptSlip(ctx context.Context, actor account.Actor, id int64, slipID string, accepted bool) (Broadcast, error) {
	return s.change(ctx, actor, account.DraftBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		slips, err := b.slips(tx)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(slips, func(slip content.Slip) bool { return slip.ID == slipID })
		switch {
		case at < 0:
			return models.NotFound("There is no such slip.")
		case slips[at].Accepted == accepted:
			return nil
		}
		change, summary := gorm.Expr("accepted_slips || to_jsonb(?::text)", slipID), i18n.T("Accepted a warning about “%s”: %s", b.Name, slips[at].Message)
		if !accepted {
			change, summary = gorm.Expr("accepted_slips - ?::text", slipID), i18n.T("Brought back a warning about “%s”: %s", b.Name, slips[at].Message)
		}
		if err := b.set(tx, columns{"accepted_slips": change}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionSlipJudged, summary)
	})
}
