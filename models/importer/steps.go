package importer

import (
	"cmp"
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/blob"
)

// Map says how to read a draft's file. It discards any dry run.
func (s *Store) Map(ctx context.Context, actor account.Actor, id int64, mapping Mapping) (Import, error) {
	imp, err := s.Get(ctx, actor, id)
	if err == nil {
		err = cmp.Or(imp.requireDraft(), actor.Seen.Require(imp.Facts()))
	}
	if err != nil {
		return Import{}, err
	}
	// The new layout is built on this one, outside the lock.
	actor.Seen = imp.ReadingFacts().Seen()
	layout, err := s.mappedLayout(ctx, imp, mapping)
	if err != nil {
		return Import{}, err
	}
	return s.changeImport(ctx, actor, id, func(tx *gorm.DB, now Import) (Import, error) {
		if now.BlobID != imp.BlobID && !now.Ended() {
			// The layout's samples may show the person.
			return now, models.Conflict("A person was erased from this file just now. Check the columns again.")
		}
		if err := now.setLimit(mapping.MaxRemovedPercent); err != nil {
			return now, err
		}
		now.Layout = layout
		return beginPass(tx, actor, now, StatusDraft)
	})
}

// Check begins a dry run of a draft, in the background.
func (s *Store) Check(ctx context.Context, actor account.Actor, id int64) (Import, error) {
	return s.changeImport(ctx, actor, id, func(tx *gorm.DB, imp Import) (Import, error) { return beginPass(tx, actor, imp, StatusChecking) })
}

// Start begins to import a draft. Starting it twice starts it once.
func (s *Store) Start(ctx context.Context, actor account.Actor, id int64) (Import, error) {
	return s.changeImport(ctx, actor, id, func(tx *gorm.DB, imp Import) (Import, error) {
		if imp.Status == StatusRunning || imp.Status == StatusDone {
			return imp, nil
		}
		return beginPass(tx, actor, imp, StatusRunning)
	})
}

// Cancel discards a draft, or stops an import. Rows that are in stay in.
func (s *Store) Cancel(ctx context.Context, actor account.Actor, id int64) (Import, error) {
	return s.changeImport(ctx, actor, id, func(tx *gorm.DB, imp Import) (Import, error) {
		if imp.Ended() {
			return imp, models.Conflict("This import has already ended.")
		}
		if err := endImport(tx, imp, i18n.T("%s cancelled it.", actor.Name)); err != nil {
			return imp, err
		}
		if err := account.Audit(tx, actor, account.Deed{Action: "import.cancel", Summary: i18n.T("Cancelled import %d", id), BotID: imp.BotID}); err != nil {
			return imp, err
		}
		return findImport(tx, id)
	})
}

func (s *Store) changeImport(ctx context.Context, actor account.Actor, id int64, change func(*gorm.DB, Import) (Import, error)) (imp Import, err error) {
	if _, err := s.Get(ctx, actor, id); err != nil {
		return imp, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if imp, err = lockImport(tx, id); err == nil {
			err = actor.Seen.Require(imp.Facts())
		}
		if err == nil {
			imp, err = change(tx, imp)
		}
		return err
	})
	return imp, err
}

func lockImport(tx *gorm.DB, id int64) (Import, error) {
	if err := tx.Exec(`SELECT FROM imports WHERE id = ? FOR UPDATE`, id).Error; err != nil {
		return Import{}, fmt.Errorf("lock import %d: %w", id, err)
	}
	return findImport(tx, id)
}

func (i Import) requireDraft() error {
	switch i.Status {
	case StatusRunning:
		return models.Conflict("This import is no longer a draft: it is running.")
	case StatusDone:
		return models.Conflict("This import is no longer a draft: it is done.")
	case StatusFailed:
		return models.Conflict("This import is no longer a draft: it is failed.")
	case StatusDraft, StatusChecking, StatusChecked:
	}
	return nil
}

const noCounts = `imported = 0, skipped = 0, rejected = 0, hidden = 0, subscribed = 0, opted_out = 0, removed = 0, noted = 0, changed = 0,
	unknown = 0, dropped = 0, removable = 0, missing = 0, tags_added = 0, sources_added = 0, topics_added = 0, dates_added = 0`

// beginPass goes back to the top of a draft's file.
func beginPass(tx *gorm.DB, actor account.Actor, imp Import, status Status) (Import, error) {
	if err := imp.requireDraft(); err != nil {
		return imp, err
	}
	if status != StatusDraft {
		if err := cmp.Or(imp.requireOpen(tx), imp.Layout.check(), imp.requireTopics(), imp.requireLatest(tx)); err != nil {
			return imp, err
		}
	}
	var counted int64
	if imp.Status == StatusChecked && status == StatusRunning {
		counted = imp.RowsRead
	}
	err := tx.Exec(`
		UPDATE imports SET status = ?, layout = ?, pass = pass + 1, rows_total = ?, leased_until = DEFAULT,
			max_removed_percent = ?, stage = ?, removed_up_to = 0, error = '', error_wording = NULL, rows_read = 0, percent = 0, `+noCounts+`
		WHERE id = ?`, status, imp.Layout, counted, imp.MaxRemovedPercent, imp.firstStage(), imp.ID).Error
	if err != nil {
		return imp, fmt.Errorf("begin a pass of import %d: %w", imp.ID, err)
	}
	if status == StatusRunning {
		if err := account.Audit(tx, actor, account.Deed{Action: "import.start", Summary: imp.startSummary(), BotID: imp.BotID}); err != nil {
			return imp, err
		}
	}
	if err := models.Notify(tx, models.ChoreWaiting, imp.BotID); err != nil {
		return imp, err
	}
	return findImport(tx, imp.ID)
}

func (i Import) startSummary() i18n.Text {
	switch {
	case i.Mode == ModeUpdate:
		return i18n.T("Started import %d, which only updates details", i.ID)
	case i.Mode == ModeMirror:
		return i18n.T("Started import %d, which mirrors the topic %q and may remove %d%% of it, with the consent note %q", i.ID, i.Topic, *i.MaxRemovedPercent, i.Consent)
	case i.TakesTopicsFromFile():
		return i18n.T("Started import %d into the topics that its file names, with the consent note %q", i.ID, i.Consent)
	case i.Mode == ModeAdd && i.Layout.Has(FieldSubscribeTo):
		return i18n.T("Started import %d into the topic %q and those that its file names, with the consent note %q", i.ID, i.Topic, i.Consent)
	case i.Mode == ModeAdd:
		return i18n.T("Started import %d into the topic %q, with the consent note %q", i.ID, i.Topic, i.Consent)
	case i.Topic == "":
		return i18n.T("Started import %d, of people who left every topic", i.ID)
	default:
		return i18n.T("Started import %d, of people who left %s", i.ID, i.Topic)
	}
}

// endImport finishes an import, as failed if there is a failure, and drops what
// it kept of the file. A draft imported nothing, whatever its dry run counted.
func endImport(tx *gorm.DB, imp Import, failure i18n.Text) error {
	status := StatusDone
	if !failure.IsZero() {
		status = StatusFailed
	}
	for i := range imp.Layout.Columns {
		imp.Layout.Columns[i].Samples, imp.Layout.Columns[i].Values = []string{}, nil
	}
	var err error
	if imp.Status == StatusRunning {
		err = countUnfinishedChunk(tx, imp.ID)
	} else {
		imp.Pass++
		err = tx.Exec(`UPDATE imports SET `+noCounts+` WHERE id = ?`, imp.ID).Error
	}
	if err == nil {
		err = tx.Exec(`
			WITH dry_runs AS (DELETE FROM import_rejections WHERE import_id = @id AND pass < @pass)
			UPDATE imports SET status = @status, error = @failure, error_wording = @wording,
				layout = @layout, blob_id = NULL, finished_at = clock_timestamp()
			WHERE id = @id`,
			map[string]any{
				"id": imp.ID, "pass": imp.Pass, "status": status, "layout": imp.Layout,
				"failure": failure.String(), "wording": i18n.Stored{Text: failure},
			}).Error
	}
	if err != nil {
		return fmt.Errorf("end import %d: %w", imp.ID, err)
	}
	return blob.Delete(tx, imp.BlobID)
}
