// Package retention removes old rows from the tables that grow with every
// message. Counts are kept apart from deliveries, so totals and reasons stay.
package retention

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// MinDays is more than the two days in which a message can be recalled, and in
// which a repeated update must be recognised.
const MinDays = 3

const defaultBatch = 1000

// Pruned counts the rows that a pass removed. Attempts go with their deliveries.
type Pruned struct{ Deliveries, Updates, FloodWaits, ImportRows, SheetRows, DraftSheets, InboxMessages int64 }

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
	for _, part := range []func(context.Context) error{pass.broadcasts, pass.sheets, pass.draftSheets, pass.inboxMessages, pass.singleMessages, pass.updates, pass.floodWaits, pass.importRows} {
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

// inBatches repeats remove until a batch is short. After each it pauses as long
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

// inboxMessages comes before singleMessages, so that no answer outlives the delivery that has its fate.
func (p *pass) inboxMessages(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.InboxMessages, func(tx *gorm.DB) (int64, error) { return inbox.Prune(tx, p.cutoff, p.batch) })
}

func (p *pass) singleMessages(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.Deliveries, func(tx *gorm.DB) (int64, error) { return outbox.PruneSingleMessages(tx, p.cutoff, p.batch) })
}

func (p *pass) updates(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.Updates, func(tx *gorm.DB) (int64, error) { return subscriber.PruneUpdates(tx, p.cutoff, p.batch) })
}

func (p *pass) floodWaits(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.FloodWaits, func(tx *gorm.DB) (int64, error) { return lane.PruneFloodHistory(tx, p.cutoff, p.batch) })
}

func (p *pass) importRows(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.ImportRows, func(tx *gorm.DB) (int64, error) { return importer.PruneRemarks(tx, p.cutoff, p.batch) })
}
