package broadcast

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/outbox"
)

const (
	actionSheetAttached account.Action = "broadcast.attach_sheet"
	actionSheetRemoved  account.Action = "broadcast.remove_sheet"
)

// AttachSheet makes a file the sheet of a draft, in place of any other. Whatever goes wrong, the draft keeps the
// sheet that it had. A doubt about the file is an *importer.SheetQuestion, and after a launch it is CodeConflict.
// It takes many commits, so call it outside any transaction.
func (s *Store) AttachSheet(ctx context.Context, actor account.Actor, id int64, upload importer.SheetUpload) (Broadcast, error) {
	// The checks are made again below. Here they spare a long upload that would be refused.
	before, err := findAs(s.db.With(ctx), actor, account.DraftBroadcasts, id)
	if err != nil {
		return Broadcast{}, err
	}
	if err := actor.Seen.Require(before.Facts()); err != nil {
		return Broadcast{}, err
	}
	if err := before.requireOpenSheet(); err != nil {
		return Broadcast{}, err
	}
	sheet, err := importer.ReadSheet(ctx, s.db, s.chatKey, before.BotID, upload)
	if err != nil {
		return Broadcast{}, err
	}
	defer sheet.Abandon(ctx, s.db)
	return s.change(ctx, actor, account.DraftBroadcasts, id, withMoves, func(tx *gorm.DB, b Broadcast) error {
		if err := b.requireOpenSheet(); err != nil {
			return err
		}
		summary := i18n.T("Attached a sheet to “%s”: %s", b.Name, describeSheet(sheet))
		if b.Sheet != nil {
			// A request that is sent again must not void an approval.
			if same, err := sheet.SameAs(tx, *b.Sheet); err != nil || same {
				return err
			}
			summary = i18n.T("Replaced the sheet of “%s”, from %s to %s", b.Name, describeSheet(*b.Sheet), describeSheet(sheet))
		}
		if err := sheet.Attach(tx, actor.Name); err != nil {
			return err
		}
		if err := b.swapSheet(tx, columns{"sheet_id": sheet.ID, "awaits_sheet": false}); err != nil {
			return err
		}
		return b.auditWork(tx, actor, actionSheetAttached, summary)
	})
}

// RemoveSheet lets a draft go to its whole audience: it removes the sheet, or
// ends the wait for one. Doing it twice is harmless. After a launch it is CodeConflict.
func (s *Store) RemoveSheet(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.change(ctx, actor, account.DraftBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		if err := b.requireOpenSheet(); err != nil || b.Sheet == nil && !b.AwaitsSheet {
			return err
		}
		summary := i18n.T("Chose that “%s” needs no sheet", b.Name)
		if b.Sheet != nil {
			summary = i18n.T("Removed the sheet of “%s”: %s", b.Name, describeSheet(*b.Sheet))
		}
		if err := b.swapSheet(tx, columns{"sheet_id": nil, "awaits_sheet": false}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionSheetRemoved, summary)
	})
}

func (b Broadcast) requireOpenSheet() error {
	if b.Status != outbox.BroadcastDraft {
		return models.Conflict("Only a draft can change its sheet, and this broadcast is %s.", b.Status.Label())
	}
	return nil
}

// swapSheet discards the sheet that a locked draft has, and writes what takes its place.
func (b Broadcast) swapSheet(tx *gorm.DB, next columns) error {
	next["revision"] = b.Revision + 1
	if err := b.set(tx, next); err != nil {
		return err
	}
	if err := b.discardSheet(tx); err != nil {
		return err
	}
	return b.voidApproval(tx)
}

func (b Broadcast) discardSheet(tx *gorm.DB) error {
	if b.SheetID == nil {
		return nil
	}
	return datasheet.Discard(tx, *b.SheetID)
}

func describeSheet(sheet datasheet.Sheet) i18n.Text {
	rows := i18n.N(sheet.Rows, "%d row", "%d rows")
	if sheet.FileName == "" {
		return rows
	}
	return i18n.T("“%s” with %s", sheet.FileName, rows)
}

// SweepSheets deletes a part of the sheets that no broadcast has any more, and reports whether there was any.
func (s *Store) SweepSheets(ctx context.Context) (bool, error) { return datasheet.Sweep(ctx, s.db) }

// DropForgottenSheets removes the sheets of up to limit drafts on which nobody has worked since cutoff.
// Each then awaits a new one, or it would go to its whole topic.
func DropForgottenSheets(tx *gorm.DB, cutoff time.Time, limit int64) (dropped int64, err error) {
	var ids []int64
	err = tx.Raw(`
		SELECT id FROM broadcasts WHERE status = 'draft' AND sheet_id IS NOT NULL AND COALESCE(worked_on_at, created_at) < ?
		LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, cutoff, limit).Scan(&ids).Error
	if err != nil {
		return 0, fmt.Errorf("find the sheets of forgotten drafts: %w", err)
	}
	for _, id := range ids {
		b, err := find(tx, id)
		if err != nil {
			return 0, err
		}
		if err := b.swapSheet(tx, columns{"sheet_id": nil, "awaits_sheet": true}); err != nil {
			return 0, err
		}
		summary := i18n.T("Removed the sheet of “%s”, since nobody has worked on the draft for as long as data is kept: %s", b.Name, describeSheet(*b.Sheet))
		if err := b.audit(tx, account.Sluice(), actionSheetRemoved, summary); err != nil {
			return 0, err
		}
	}
	return int64(len(ids)), nil
}
