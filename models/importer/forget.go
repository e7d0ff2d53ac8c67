package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
	"example.com/sluice/models/internal/blob"
)

// forgetTime is how long an erasure spends on the files of a bot's imports.
const forgetTime = 10 * time.Second

// Forget takes a person out of a bot's imports: their files, their
// samples and their remarks. It can be repeated, and locks imports, so
// its caller must hold no lock that an import may wait for.
func (s *Store) Forget(ctx context.Context, botID int64, chatIDs []int64, username string) error {
	open, err := unfinishedImports(s.db.With(ctx), botID)
	if err != nil {
		return err
	}
	person := newPersonMatcher(chatIDs, username)
	reading, cancel := context.WithTimeout(ctx, forgetTime)
	defer cancel()
	for _, imp := range slices.Backward(open) {
		err := s.forgetInFile(reading, imp, person)
		if err != nil && (reading.Err() != nil || models.CodeOf(err) != "") {
			err = s.discardUnsearched(ctx, imp.ID)
		}
		if err != nil {
			return fmt.Errorf("erase a person from import %d: %w", imp.ID, err)
		}
	}
	// No chunk of a file that held the person can commit any more, so no new remark will name them.
	err = s.db.With(ctx).Exec(`
		WITH unnamed AS (UPDATE imports SET file_name = '' WHERE bot_id = @bot AND file_name ~* @id)
		DELETE FROM import_rejections WHERE import_id IN (SELECT id FROM imports WHERE bot_id = @bot) AND (
			value ~* @id OR value ~* NULLIF(@name, '') OR reason ~* NULLIF(@long_id, '') OR reason ~* NULLIF(@name, '')
			OR EXISTS (SELECT FROM jsonb_array_elements_text(cells) cell WHERE cell ~* NULLIF(@long_id, '') OR cell ~* NULLIF(@name, '')))`,
		map[string]any{"bot": botID, "id": person.idPattern, "long_id": person.longIDPattern, "name": person.namePattern}).Error
	if err != nil {
		return fmt.Errorf("erase rejected rows: %w", err)
	}
	return nil
}

// discardUnsearched ends a draft that may hold the person. An import that runs is left alone: it deletes its file when it ends.
func (s *Store) discardUnsearched(ctx context.Context, id int64) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		imp, err := lockImport(tx, id)
		if err != nil || imp.Status == StatusRunning || imp.Ended() {
			return err
		}
		return endImport(tx, imp, i18n.T("A person was erased, and this file was too large or too damaged to be searched for them, so it was deleted. Upload it again."))
	})
}

var errFound = errors.New("found")

// forgetInFile replaces a file that holds the person with one that does not.
func (s *Store) forgetInFile(ctx context.Context, imp Import, person personMatcher) error {
	for !imp.Ended() {
		err := survive(func() error { return s.replaceFile(ctx, imp, person) })
		now, findErr := findImport(s.db.With(ctx), imp.ID)
		if findErr != nil {
			return findErr
		}
		if now.BlobID == imp.BlobID {
			return err
		}
		// The new file is searched too: another erasure may have written it.
		imp = now
	}
	return nil
}

func (s *Store) replaceFile(ctx context.Context, imp Import, person personMatcher) error {
	book, err := s.openBook(ctx, imp)
	if err != nil {
		return err
	}
	// A workbook may hold them where no row shows it, as in a hidden sheet. So it is always rewritten, as its rows alone.
	if imp.Rewritten || imp.Layout.Format != FormatWorkbook {
		if err := sheet.Each(book, func(name string, row sheet.Row) error {
			if _, found := person.remove(imp.Layout, name, row); found {
				return errFound
			}
			return ctx.Err()
		}); !errors.Is(err, errFound) {
			return err
		}
	}
	rewritten, writer := io.Pipe()
	defer func() { _ = rewritten.Close() }() // It ends the writer.
	go func() {
		writer.CloseWithError(survive(func() error { return storeWithout(writer, book, imp.Layout, person) }))
	}()
	stored, err := blob.Write(ctx, s.db, rewritten, 4*MaxBytes)
	if err != nil {
		return err
	}
	if err = s.db.Tx(ctx, func(tx *gorm.DB) error { return s.swapFile(ctx, tx, imp, stored.ID) }); err != nil {
		_ = blob.Delete(s.db.With(context.WithoutCancel(ctx)), stored.ID) // Else it is swept in a day.
	}
	return err
}

func storeWithout(into io.Writer, book sheet.Book, layout Layout, person personMatcher) error {
	var sum idSum
	return sheet.StoreRows(into, book, func(name string, row sheet.Row) sheet.Row {
		if name == layout.Sheet {
			// Without the person, the ids no longer add up to their total.
			row = sum.mark(layout, row)
		}
		row, _ = person.remove(layout, name, row)
		return row
	})
}

// swapFile also takes the samples anew, since they may show the person.
func (s *Store) swapFile(ctx context.Context, tx *gorm.DB, was Import, blobID int64) error {
	imp, err := lockImport(tx, was.ID)
	if err != nil {
		return err
	}
	if imp.BlobID != was.BlobID {
		return blob.Delete(tx, blobID)
	}
	imp.BlobID, imp.Rewritten = blobID, true
	book, err := s.openBook(ctx, imp)
	if err != nil {
		return err
	}
	rows, err := sample(book, imp.Layout.Sheet)
	if err != nil {
		return err
	}
	imp.Layout.takeSamples(rows)
	if err := tx.Table("imports").Where("id = ?", imp.ID).Updates(map[string]any{"blob_id": blobID, "copied": true, "layout": imp.Layout}).Error; err != nil {
		return fmt.Errorf("replace the file: %w", err)
	}
	return errors.Join(blob.Keep(tx, blobID), blob.Delete(tx, was.BlobID))
}
