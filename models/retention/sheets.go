package retention

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/datasheet"
)

// sheets removes a sheet's rows when its broadcast's deliveries go, since nothing can be sent or corrected after that.
func (p *pass) sheets(ctx context.Context) error {
	var old []struct{ ID, SheetID int64 }
	err := p.expendable(p.db.With(ctx)).Where(`(SELECT min(line) FROM sheet_rows WHERE sheet_id = b.sheet_id) IS NOT NULL`).
		Select("b.id, b.sheet_id").Order("b.id").Find(&old).Error
	if err != nil {
		return fmt.Errorf("find old sheets: %w", err)
	}
	for _, b := range old {
		err := p.inBatches(ctx, &p.pruned.SheetRows, func(tx *gorm.DB) (int64, error) {
			if claimed, err := p.claim(tx, b.ID); err != nil || !claimed {
				return 0, err
			}
			return datasheet.Prune(tx, b.SheetID, p.batch)
		})
		if err != nil {
			return fmt.Errorf("broadcast %d: %w", b.ID, err)
		}
	}
	return nil
}

func (p *pass) draftSheets(ctx context.Context) error {
	return p.inBatches(ctx, &p.pruned.DraftSheets, func(tx *gorm.DB) (int64, error) { return broadcast.DropForgottenSheets(tx, p.cutoff, p.batch) })
}
