package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// undoWaitsSQL is the condition for an import, i, whose undo must wait. A running import tells only at
// the end of a chunk which chats it has listed, and a later one that is being undone is about to stop counting.
const undoWaitsSQL = `EXISTS (
	SELECT FROM imports other LEFT JOIN import_undos its ON its.import_id = other.id
	WHERE other.bot_id = i.bot_id
		AND (other.status = 'running' OR its.import_id IS NOT NULL AND its.finished_at IS NULL AND other.finished_at > i.finished_at))`

var errOvertaken = errors.New("an import has begun meanwhile")

// undoRun is a row of import_undos that has not ended.
type undoRun struct {
	ImportID, Position int64
	OptOuts            bool
	Reason, StartedBy  string
	Counts             subscriber.UndoCounts `gorm:"serializer:json"`
}

// UndoNext takes an undo one step on, and reports whether there was work. A step holds the undo's row, and
// commits its place and its counts with its chats, so neither a crash nor a second process repeats any.
func (s *Store) UndoNext(ctx context.Context) (worked bool, err error) {
	// Nearly always there is none, and a transaction would make three statements of this one.
	var open bool
	if err := s.db.With(ctx).Raw(`SELECT EXISTS (SELECT FROM import_undos WHERE finished_at IS NULL)`).Scan(&open).Error; err != nil {
		return false, fmt.Errorf("look for an import to undo: %w", err)
	}
	if !open {
		return false, nil
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		run, found, err := models.ReadOne[undoRun](tx.Raw(`
			SELECT u.* FROM import_undos u JOIN imports i ON i.id = u.import_id WHERE u.finished_at IS NULL AND NOT ` + undoWaitsSQL + `
			ORDER BY u.started_at LIMIT 1 FOR UPDATE OF u SKIP LOCKED`))
		if worked = found; err != nil || !found {
			return err
		}
		return run.step(tx)
	})
	if err != nil && !errors.Is(err, errOvertaken) && !models.Deadlocked(err) {
		return false, fmt.Errorf("undo an import: %w", err)
	}
	return worked, nil
}

func (r undoRun) step(tx *gorm.DB) error {
	imp, err := findImport(tx, r.ImportID)
	if err != nil {
		return err
	}
	others, err := laterImports(tx, imp)
	if err != nil {
		return err
	}
	undo := others.undoOf(imp)
	undo.OptOuts, undo.By, undo.Reason = r.OptOuts, r.StartedBy, r.Reason
	place, err := undo.Step(tx, r.Position, &r.Counts)
	if err != nil {
		return err
	}
	// Only now, with the chats locked, is it certain that no import has listed them unseen.
	othersNow, err := laterImports(tx, imp)
	if err != nil {
		return err
	}
	saved := tx.Exec(`
		UPDATE import_undos SET position = ?, percent = ?, counts = ?::jsonb, finished_at = CASE WHEN ? THEN clock_timestamp() END
		FROM imports i WHERE import_id = ? AND i.id = import_id AND NOT `+undoWaitsSQL,
		place.Position, place.Percent, models.JSON(r.Counts), place.Ended, imp.ID)
	switch {
	case saved.Error != nil:
		return saved.Error
	case saved.RowsAffected == 0, !slices.Equal(others, othersNow):
		return errOvertaken
	case !place.Ended:
		return nil
	}
	return tx.Exec(`UPDATE import_undos SET repeatable = true WHERE import_id IN (SELECT id FROM imports WHERE bot_id = ? AND finished_at < ?)`,
		imp.BotID, imp.FinishedAt).Error
}
