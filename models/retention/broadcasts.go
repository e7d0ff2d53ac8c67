package retention

import (
	"context"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const actionPruned account.Action = "broadcast.prune"

// expendable selects the broadcasts whose deliveries nobody is waiting on.
// Work on a broadcast restarts its retention period; reading it does not.
func (p *pass) expendable(tx *gorm.DB) *gorm.DB {
	return tx.Table("broadcasts b").
		Where(`b.finished_at < ? AND b.amend_cursor IS NULL`, p.cutoff).
		Where(`b.worked_on_at IS NULL OR b.worked_on_at < ?`, p.cutoff).
		Where(`(
			SELECT COALESCE(sum(n), 0) = 0 FROM tallies WHERE broadcast_id = b.id
			AND (status IN ('pending', 'retry', 'sending') OR (` + outbox.AwaitsReviewSQL + `)))`).
		// A confirmed audience that is yet to be enqueued may ask who received this one.
		Where(`NOT EXISTS (
			SELECT FROM broadcasts later, jsonb_build_array(jsonb_build_object('broadcast_id', b.id)) AS rule,
				jsonb_build_array(jsonb_build_object('rules', rule)) AS grouped
			WHERE later.status <> 'draft' AND later.finished_at IS NULL AND (later.launched_at IS NULL OR later.copy_cursor IS NOT NULL)
			  AND (later.audience->'include' @> ANY(ARRAY[rule, grouped]) OR later.audience->'exclude' @> ANY(ARRAY[rule, grouped])))`)
}

func (p *pass) broadcasts(ctx context.Context) error {
	var ids []int64
	// "OFFSET 0" keeps each a probe of its index: a join would read every delivery.
	err := p.expendable(p.db.With(ctx)).Where(`(
		EXISTS (SELECT FROM deliveries WHERE broadcast_id = b.id AND kind = 'copy' ORDER BY chat_id OFFSET 0)
		OR EXISTS (SELECT FROM deliveries WHERE broadcast_id = b.id AND kind = 'preview' OFFSET 0)
		OR EXISTS (SELECT FROM deliveries WHERE broadcast_id = b.id AND copy_id IS NOT NULL OFFSET 0))`).
		Order("b.id").Pluck("b.id", &ids).Error
	if err != nil {
		return fmt.Errorf("find old broadcasts: %w", err)
	}
	for _, id := range ids {
		for _, walk := range outbox.PruneWalks(id) {
			if err := p.prunePart(ctx, id, walk); err != nil {
				return fmt.Errorf("broadcast %d: %w", id, err)
			}
		}
	}
	return nil
}

func (p *pass) prunePart(ctx context.Context, id int64, walk *outbox.PruneWalk) error {
	return p.inBatches(ctx, &p.pruned.Deliveries, func(tx *gorm.DB) (int64, error) {
		if claimed, err := p.claim(tx, id); err != nil || !claimed {
			return 0, err
		}
		return walk.Next(tx, p.batch)
	})
}

// claim locks a broadcast that is still expendable, and marks it in the
// transaction that removes its first row.
func (p *pass) claim(tx *gorm.DB, id int64) (bool, error) {
	type row struct {
		BotID  int64
		Name   string
		Pruned bool
	}
	locked, found, err := models.ReadOne[row](tx.Table("broadcasts").Select("bot_id, name, pruned").Where("id = ?", id).
		Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: "SKIP LOCKED"}))
	if err != nil || !found {
		return false, err
	}
	// A statement of its own sees what the lock's last holder wrote.
	var expendable int64
	if err := p.expendable(tx).Where("b.id = ?", id).Count(&expendable).Error; err != nil || expendable == 0 {
		return false, err
	}
	if locked.Pruned {
		return true, nil
	}
	if err := broadcast.MarkPruned(tx, id); err != nil {
		return false, err
	}
	return true, account.Audit(tx, account.Sluice(), account.Deed{
		Action: actionPruned, BotID: locked.BotID, BroadcastID: id,
		Summary: i18n.T("Removed the deliveries of “%s” after %d days. Its totals and reasons stay.", locked.Name, p.days),
	})
}
