package broadcast

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// judge is CodeNotFound for a broadcast that has no sheet, or none any more.
func (b Broadcast) judge(tx *gorm.DB) (audience.SheetJudge, error) {
	switch {
	case b.Sheet == nil:
		return audience.SheetJudge{}, models.NotFound("This broadcast has no sheet.")
	case b.Sheet.Pruned:
		return audience.SheetJudge{}, models.NotFound("Retention has removed the rows of this broadcast's sheet.")
	case b.LaunchedAt == nil:
		return audience.NewSheetJudge(tx, b.BotID, b.Audience, nil)
	}
	listed := b.CopyCursor == nil && !b.Pruned && b.Status != outbox.BroadcastCancelled && !b.launchWasLost() && !b.CutShort()
	return audience.NewSheetJudge(tx, b.BotID, b.Audience, &audience.Launch{BroadcastID: b.ID, At: *b.LaunchedAt, Listed: listed})
}

// SheetReport counts the rows of a broadcast's sheet that get nothing, by reason: as things stand, or as they stood
// at the launch. Without a sheet it is CodeNotFound.
func (s *Store) SheetReport(ctx context.Context, actor account.Actor, id int64) (audience.SheetReport, error) {
	return scan(ctx, s.db, actor, id, "sheet", func(b Broadcast, tx *gorm.DB) (audience.SheetReport, error) {
		judge, err := b.judge(tx)
		if err != nil {
			return audience.SheetReport{}, err
		}
		return judge.Report(tx)
	})
}

// readRows runs a read that may go through a whole sheet before it finds the rows that it wants.
func readRows[T any](ctx context.Context, db *models.DB, actor account.Actor, id int64, read func(Broadcast, *gorm.DB) (T, error)) (none T, err error) {
	b, err := findAs(db.With(ctx), actor, account.ListSubscribers, id)
	if err != nil {
		return none, err
	}
	if !b.hasLargeSheet() {
		return read(b, db.With(ctx))
	}
	return heavy.Do(ctx, heavy.Scans, func(ctx context.Context) (T, error) { return read(b, db.With(ctx)) })
}

// HasSheetRows reports whether the broadcast has a sheet whose rows are still kept.
func (b Broadcast) HasSheetRows() bool { return b.Sheet != nil && !b.Sheet.Pruned }

func (b Broadcast) hasLargeSheet() bool {
	return b.Sheet != nil && b.Sheet.Rows > subscriber.QuickTopic
}

// SheetRows returns to an operator a page of the rows that SheetReport counts, but for those of erased people.
func (s *Store) SheetRows(ctx context.Context, actor account.Actor, id int64, only audience.RowChoice, page models.PageRequest) (models.Page[audience.SheetRow], error) {
	return readRows(ctx, s.db, actor, id, func(b Broadcast, tx *gorm.DB) (models.Page[audience.SheetRow], error) {
		return b.sheetRows(tx, only, page)
	})
}

func (b Broadcast) sheetRows(tx *gorm.DB, only audience.RowChoice, page models.PageRequest) (models.Page[audience.SheetRow], error) {
	judge, err := b.judge(tx)
	if err != nil {
		return models.Page[audience.SheetRow]{}, err
	}
	return models.ReadPage(page, 0, func(row audience.SheetRow) int64 { return row.Line }, func(after int64, limit int) ([]audience.SheetRow, error) {
		return judge.RowsAfter(tx, only, after, limit)
	})
}

// ExportSheetRows is SheetRows for a download of the sheet that the caller has seen, whose first
// page is audited. If that sheet has been replaced it is CodeConflict, so that no file mixes two.
func (s *Store) ExportSheetRows(ctx context.Context, actor account.Actor, seen Broadcast, only audience.RowChoice, page models.PageRequest) (none models.Page[audience.SheetRow], err error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.ExportSubscribers, seen.ID)
	if err != nil {
		return none, err
	}
	if b.Audience.SheetID != seen.Audience.SheetID {
		return none, models.Conflict("The sheet was replaced during the download. Download it again.")
	}
	rows, err := b.sheetRows(tx, only, page)
	if err != nil || page.After != "" {
		return rows, err
	}
	return rows, b.audit(tx, actor, actionExported, i18n.T("Exported rows of the sheet of “%s”", b.Name))
}
