// Package retention removes old rows from the tables that grow with every
// message. Counts are kept apart from deliveries, so totals and reasons stay.
package retention

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/lane"
)

// MinDays outlasts the two days in which a message can be recalled, and in
// which a repeated update must be recognised.
const MinDays = 3

const defaultBatch = 1000

// Pruned counts the rows that a pass removed. Attempts go with their deliveries.
type Pruned struct{ Deliveries, Updates, FloodWaits, ImportRows int64 }

// Pruner removes what is older than a number of days. Any number of processes may run one.
type Pruner struct {
	db    *models.DB
	days  int
	batch int64
}

// NewPruner returns a Pruner that keeps so many days.
func NewPruner(db *models.DB, days int) *Pruner {
	return &Pruner{db: db, days: days, batch: defaultBatch}
}

// Prune makes one pass, a small transaction at a time, and returns what it
// removed even if it fails midway.
func (p *Pruner) Prune(ctx context.Context) (Pruned, error) {
	now, err := models.Now(p.db.With(ctx))
	if err != nil {
		return Pruned{}, err
	}
	pass := pass{Pruner: p, cutoff: now.Add(-time.Duration(p.days) * 24 * time.Hour)}
	for _, part := range []func(context.Context) error{pass.broadcasts, pass.letters, pass.updates, pass.floodWaits, pass.importRows} {
		if err := part(ctx); err != nil {
			return pass.pruned, fmt.Errorf("prune: %w", err)
		}
	}
	return pass.pruned, nil
}

type pass struct {
	*Pruner
	cutoff time.Time
	pruned Pruned
}

// inBatches repeats remove until a batch is short. After each it rests as long
// as it worked, which leaves the database to the senders half of the time.
func (p *pass) inBatches(ctx context.Context, total *int64, remove func(tx *gorm.DB) (int64, error)) error {
	for {
		began := time.Now()
		var removed int64
		err := p.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			removed, err = remove(tx)
			return err
		})
		if err != nil {
			return err
		}
		if *total += removed; removed < p.batch {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Since(began)):
		}
	}
}

// letters are replies, direct messages and alerts. Of those, only direct
// messages are reviewed.
func (p *pass) letters(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.Deliveries, func(tx *gorm.DB) (int64, error) {
		gone, err := deleteDeliveries(tx, tx.Table("deliveries").
			Where(`message IS NOT NULL AND changed_at < ?`, p.cutoff).
			Where(`status NOT IN ('pending', 'retry', 'sending') AND (kind <> 'direct' OR status NOT IN ('unknown', 'held'))`).
			Order("changed_at").Limit(int(p.batch)))
		return gone.Count, err
	})
}

func (p *pass) updates(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.Updates, func(tx *gorm.DB) (int64, error) { return p.deleteUpdates(tx) })
}

func (p *pass) floodWaits(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.FloodWaits, func(tx *gorm.DB) (int64, error) { return lane.PruneFloodHistory(tx, p.cutoff, p.batch) })
}

// importRows are those that an import rejected or remarked on. They hold people's details.
func (p *pass) importRows(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.ImportRows, func(tx *gorm.DB) (int64, error) {
		deleted := tx.Exec(`
			DELETE FROM import_rejections WHERE ctid = ANY (ARRAY(
				SELECT old.ctid FROM imports
				CROSS JOIN LATERAL (SELECT ctid FROM import_rejections WHERE import_id = imports.id LIMIT ? FOR UPDATE SKIP LOCKED) old
				WHERE finished_at < ? LIMIT ?))`, p.batch, p.cutoff, p.batch)
		return deleted.RowsAffected, deleted.Error
	})
}

// deleteUpdates asks bot by bot, since the table's index begins with the bot.
func (p *pass) deleteUpdates(tx *gorm.DB) (int64, error) {
	deleted := tx.Exec(`
		DELETE FROM updates WHERE ctid = ANY (ARRAY(
			SELECT old.ctid FROM bots
			CROSS JOIN LATERAL (SELECT ctid FROM updates WHERE bot_id = bots.id AND received_at < ? LIMIT ? FOR UPDATE SKIP LOCKED) old
			LIMIT ?))`, p.cutoff, p.batch, p.batch)
	return deleted.RowsAffected, deleted.Error
}

// deletion is the size of a batch, and its greatest keys.
type deletion struct{ Count, ID, ChatID int64 }

// deleteDeliveries removes a selection with its attempts. It passes over
// locked rows, so it can join no deadlock.
func deleteDeliveries(tx, selection *gorm.DB) (deletion, error) {
	var gone deletion
	err := tx.Raw(`
		WITH gone AS (
			DELETE FROM deliveries WHERE id = ANY (ARRAY(? FOR UPDATE SKIP LOCKED)) RETURNING id, chat_id
		), untried AS (
			DELETE FROM attempts WHERE delivery_id = ANY (ARRAY(SELECT id FROM gone))
		)
		SELECT count(*), max(id) AS id, max(chat_id) AS chat_id FROM gone`, selection.Select("id")).Scan(&gone).Error
	return gone, err
}
