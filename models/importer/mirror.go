package importer

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Stage is what a pass of a mirror does before it takes the rows as any import does.
//
// It compares the whole file with the topic first, so that it has changed nothing if it
// refuses. It removes next, so that the rows put right whoever was removed in a race.
type Stage string

// The stages. Other modes have only StageRows.
const (
	StageComparing Stage = "comparing"
	StageRemoving  Stage = "removing"
	StageRows      Stage = "rows"
)

// topicPageRows is how many subscriptions one step reads, in about 20 ms.
const topicPageRows = 5000

func (i Import) firstStage() Stage {
	if i.Mode == ModeMirror {
		return StageComparing
	}
	return StageRows
}

func (i Import) mirror() subscriber.Mirror {
	return subscriber.Mirror{Import: i.target(), UploadedAt: i.CreatedAt}
}

// mirrorStep takes the next step of a stage that comes before the rows.
func (s *Store) mirrorStep(ctx context.Context, imp Import) error {
	c, err := s.comparisonOf(ctx, imp)
	if err != nil {
		return err
	}
	var ch chunk
	if c.rows != nil {
		if ch, err = c.rows.nextChunk(imp, maxChunkRows); err != nil {
			return err
		}
	}
	// As for a chunk, reading a workbook may have used up the caller's time.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), chunkTimeout)
	defer cancel()
	// The comparison is kept only by a step that succeeds.
	s.worker.comparison = nil
	// Reading holds the import's row too, and renews the lease: a replica that took over would begin again.
	return s.fenced(ctx, imp, func(tx *gorm.DB) (err error) {
		switch {
		case c.rows != nil:
			err = c.takeChunk(tx, imp, ch)
		case !c.walked:
			err = c.findMissing(tx, imp)
		case imp.Stage == StageRemoving:
			err = s.removeMissing(tx, imp, c)
		default:
			err = judge(tx, imp, c)
		}
		if err != nil {
			return err
		}
		s.worker.comparison = c
		return tx.Exec(`UPDATE imports SET worker = ?, leased_until = clock_timestamp() + interval '3 seconds' WHERE id = ?`, s.worker.name, imp.ID).Error
	})
}

// comparisonOf goes on with the worker's comparison, or begins one. Once it has read the file, an erasure may replace that.
func (s *Store) comparisonOf(ctx context.Context, imp Import) (*comparison, error) {
	w := &s.worker
	if c := w.comparison; c != nil && w.importID == imp.ID && w.pass == imp.Pass && (c.rows == nil || w.blobID == imp.BlobID) {
		return c, nil
	}
	if err := s.reopen(ctx, imp); err != nil {
		return nil, err
	}
	c := &comparison{rows: w.rows, listed: idSet{}, leaving: idSet{}}
	w.close()
	return c, nil
}

// judge ends the comparing. A dry run notes a refusal and goes on, to show what the file would do.
func judge(tx *gorm.DB, imp Import, c *comparison) error {
	imp.Removable, imp.Missing = c.removable, int64(len(c.missing))
	refusal, next := c.refusal(imp), StageRemoving
	if imp.Missing == 0 {
		next = StageRows
	}
	err := tx.Table("imports").Where("id = ?", imp.ID).Updates(map[string]any{
		"stage": next, "removable": imp.Removable, "missing": imp.Missing, "error": refusal.String(), "error_wording": i18n.Stored{Text: refusal},
	}).Error
	if err != nil {
		return fmt.Errorf("record what a mirror would remove: %w", err)
	}
	if refusal.IsZero() || imp.Status != StatusRunning {
		return nil
	}
	if err := endImport(tx, imp, refusal); err != nil {
		return err
	}
	return reportFailure(tx, imp, refusal)
}

// removeMissing removes the next of those whom the file lacks, and lists them.
func (s *Store) removeMissing(tx *gorm.DB, imp Import, c *comparison) error {
	passed, _ := slices.BinarySearch(c.missing, imp.RemovedUpTo+1)
	missing := c.missing[passed:]
	if len(missing) > partRows {
		missing, imp.RemovedUpTo = missing[:partRows], missing[partRows-1]
	} else {
		imp.Stage = StageRows
	}
	chatIDs, err := imp.mirror().Remove(tx, s.chatKey, missing)
	if err != nil {
		return err
	}
	reason := i18n.T("The file no longer has them.")
	if c.rejected > 0 {
		reason = i18n.T("The file no longer has them, unless a rejected row is theirs.")
	}
	remarks := make([]Remark, len(chatIDs))
	for i, chatID := range chatIDs {
		remarks[i] = newRemark(RowDropped, imp.Dropped+int64(i)+1, strconv.FormatInt(chatID, 10), reason)
	}
	if err := saveRemarks(tx, imp, remarks); err != nil {
		return err
	}
	return tx.Exec(`UPDATE imports SET stage = @stage, removed_up_to = @last, dropped = dropped + @n, removed = removed + @n WHERE id = @id`,
		map[string]any{"stage": imp.Stage, "last": imp.RemovedUpTo, "n": len(chatIDs), "id": imp.ID}).Error
}

// lockMirrors makes the mirrors of a topic start one at a time.
func lockMirrors(tx *gorm.DB, imp Import) error {
	if imp.Mode != ModeMirror {
		return nil
	}
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtextextended('start a mirror', ?))`, imp.TopicID).Error; err != nil {
		return fmt.Errorf("wait for the turn to start a mirror: %w", err)
	}
	return nil
}

// requireLatest keeps an old draft from taking a topic back to what it was.
func (i Import) requireLatest(tx *gorm.DB) error {
	if err := lockMirrors(tx, i); err != nil || i.Mode != ModeMirror {
		return err
	}
	later, found, err := models.ReadOne[int64](tx.Raw(`
		SELECT id FROM imports WHERE topic_id = ? AND id > ? AND mode = 'mirror' AND status IN ('running', 'done') ORDER BY id DESC LIMIT 1`, i.TopicID, i.ID))
	if err != nil {
		return fmt.Errorf("look for a later mirror: %w", err)
	}
	if found {
		return models.Conflict("Import %d has mirrored a later file into %s, so this one is out of date. Discard it. If it is the right one after all, upload it again.", later, i.Topic)
	}
	return nil
}
