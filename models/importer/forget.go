package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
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
	person := newTraces(chatIDs, username)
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
	// No chunk of a file that held the person can commit any more.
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

// discardUnsearched ends a draft that may hold the person. The file of an import that runs is about to go.
func (s *Store) discardUnsearched(ctx context.Context, id int64) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		imp, err := lockImport(tx, id)
		if err != nil || imp.Status == StatusRunning || imp.Ended() {
			return err
		}
		return endImport(tx, imp, "A person was erased, and this file was too large or too damaged to be searched for them, so it was deleted. Upload it again.")
	})
}

var errFound = errors.New("found")

// forgetInFile replaces a file that holds the person with a copy that does not.
func (s *Store) forgetInFile(ctx context.Context, imp Import, person traces) error {
	for !imp.Ended() {
		err := s.replaceFile(ctx, imp, person)
		now, findErr := findImport(s.db.With(ctx), imp.ID)
		if findErr != nil {
			return findErr
		}
		if now.BlobID == imp.BlobID {
			return err
		}
		// The copy is searched too: it may be that of another erasure.
		imp = now
	}
	return nil
}

func (s *Store) replaceFile(ctx context.Context, imp Import, person traces) error {
	book, err := s.openBook(ctx, imp)
	if err != nil {
		return err
	}
	// A workbook may hold them where no row shows it, as in a hidden sheet. Its copy has only the rows.
	if imp.Copied || imp.Layout.Format != FormatWorkbook {
		if err := sheet.Each(book, func(name string, row sheet.Row) error {
			if _, found := person.remove(imp.Layout, name, row); found {
				return errFound
			}
			return ctx.Err()
		}); !errors.Is(err, errFound) {
			return err
		}
	}
	copied, writer := io.Pipe()
	defer func() { _ = copied.Close() }() // It ends the writer.
	go func() {
		var sum idSum
		writer.CloseWithError(sheet.StoreRows(writer, book, func(name string, row sheet.Row) sheet.Row {
			if name == imp.Layout.Sheet {
				// Without the person, the ids no longer add up to their total.
				row = sum.mark(imp.Layout, row)
			}
			row, _ = person.remove(imp.Layout, name, row)
			return row
		}))
	}()
	stored, err := blob.Write(ctx, s.db, copied, 4*MaxBytes)
	if err != nil {
		return err
	}
	if err = s.db.Tx(ctx, func(tx *gorm.DB) error { return s.swapFile(ctx, tx, imp, stored.ID) }); err != nil {
		_ = blob.Delete(s.db.With(context.WithoutCancel(ctx)), stored.ID) // Else it is swept in a day.
	}
	return err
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
	imp.BlobID, imp.Copied = blobID, true
	book, err := s.openBook(ctx, imp)
	if err != nil {
		return err
	}
	rows, err := sample(book, imp.Layout.Sheet)
	if err != nil {
		return err
	}
	imp.Layout.takeSamples(rows)
	if err := tx.Exec(`UPDATE imports SET blob_id = ?, copied = true, layout = ? WHERE id = ?`, blobID, imp.Layout.encode(), imp.ID).Error; err != nil {
		return fmt.Errorf("replace the file: %w", err)
	}
	return errors.Join(blob.Keep(tx, blobID), blob.Delete(tx, was.BlobID))
}

// traces knows a person in a cell, however badly their id or username is written.
// Go and PostgreSQL read its patterns alike.
type traces struct {
	chatIDs []int64
	// longIDPattern leaves out the short ids.
	idPattern, longIDPattern, namePattern string
	id, name                              *regexp.Regexp
}

// A number of up to shortID digits turns up everywhere, so it counts only as a row's id.
const shortID = 4

func newTraces(chatIDs []int64, username string) traces {
	var long, short []string
	for _, chatID := range chatIDs {
		digits := strings.TrimPrefix(strconv.FormatInt(chatID, 10), "-")
		if len(digits) > shortID {
			long = append(long, `(^|[^0-9])0*`+strings.Join(strings.Split(digits, ""), "[ ,.'\u00a0\u202f]?")+`([^0-9]|$)`)
		} else {
			short = append(short, `^`+strconv.FormatInt(chatID, 10)+`$`)
		}
	}
	t := traces{chatIDs: chatIDs, idPattern: strings.Join(slices.Concat(long, short), "|"), longIDPattern: strings.Join(long, "|")}
	t.id = regexp.MustCompile(t.idPattern)
	if username != "" {
		t.namePattern = `(^|[@/,;|\t"])` + regexp.QuoteMeta(username) + `([^a-z0-9_]|$)`
		t.name = regexp.MustCompile(`(?i)` + t.namePattern)
	}
	return t
}

func (t traces) hasID(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && t.id.MatchString(cell)
}

func (t traces) mentions(cell string) bool {
	return t.hasID(cell) || t.name != nil && t.name.MatchString(cell)
}

// remove returns a row without the person, and whether they were in it. The
// row keeps its place, so an import that is under way does not lose its own.
func (t traces) remove(layout Layout, sheetName string, row sheet.Row) (sheet.Row, bool) {
	if t.owns(layout, sheetName, row.Unformatted()) {
		return sheet.Row{Line: row.Line, Hidden: row.Hidden, Erased: true}, true
	}
	// Another person's row may name them, say as the one who invited. A bare
	// username is no proof there: it may as well be a first name.
	found := false
	for i, cell := range row.Unformatted().Cells {
		named := t.hasID(cell) && len(cell) > shortID || strings.ContainsAny(cell, "@/") && t.mentions(cell)
		if !named || sheetName == layout.Sheet && i < len(layout.Columns) && layout.Columns[i].Field == FieldChatID {
			continue
		}
		if !found {
			row.Cells, row.Numbers, found = slices.Clone(row.Cells), slices.Clone(row.Numbers), true
		}
		for _, cells := range [][]string{row.Cells, row.Numbers} {
			if i < len(cells) {
				cells[i] = ""
			}
		}
	}
	if len(row.Whole) > 0 {
		whole, inWhole := t.remove(layout, sheetName, sheet.Row{Cells: row.Whole})
		row.Whole, found = whole.Cells, found || inWhole
	}
	return row, found
}

// owns goes by a row's chat id. If that is bad, or its column is in doubt, any cell may tell.
func (t traces) owns(layout Layout, sheetName string, row sheet.Row) bool {
	if chatID, err := layout.chatIDOf(row); err == nil && sheetName == layout.Sheet && layout.Doubt == "" {
		return slices.Contains(t.chatIDs, chatID)
	}
	if slices.ContainsFunc(row.Cells, t.hasID) {
		return true
	}
	return slices.ContainsFunc(row.Cells, t.mentions) && !slices.ContainsFunc(row.Cells, longNumber.MatchString)
}
