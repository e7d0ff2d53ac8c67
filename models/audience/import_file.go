package audience

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/audience/internal/sheet"
	"example.com/sluice/models/internal/blob"
)

const (
	sampleRows = 200
	// Enough for sampleRows of any usual width.
	sampleBytes = 1 << 20
)

// importFile is an import's file, as it was uploaded or as an erasure has copied it.
type importFile struct {
	*io.SectionReader
	copied bool
}

func (s *Store) openFile(ctx context.Context, imp Import) (importFile, error) {
	file, err := blob.Open(ctx, s.db, imp.BlobID)
	return importFile{file, imp.Copied}, err
}

func (s *Store) openBook(ctx context.Context, imp Import) (sheet.Book, error) {
	file, err := s.openFile(ctx, imp)
	if err != nil {
		return nil, err
	}
	return file.book(imp.Layout)
}

func (f importFile) book(layout Layout) (sheet.Book, error) {
	switch {
	case f.copied && layout.Separator != "":
		return sheet.Copy{File: f.SectionReader, Names: []string{""}}, nil
	case f.copied:
		return sheet.Copy{File: f.SectionReader, Names: layout.Sheets}, nil
	case layout.Separator != "":
		return sheet.TextFile{File: f.SectionReader, Separator: layout.Separator}, nil
	default:
		return sheet.OpenWorkbook(f.SectionReader)
	}
}

// mapped returns the import's layout with a person's word on it. What they do not say is detected, once.
func (f importFile) mapped(imp Import, mapping Mapping) (layout Layout, err error) {
	layout = imp.Layout
	if layout.Doubt == layout.question() {
		layout.Doubt = ""
	}
	fresh := layout.Columns == nil || layout.Separator == "" && mapping.Sheet != "" && mapping.Sheet != layout.Sheet
	if fresh {
		if layout, err = f.detect(layout, mapping.Sheet); err != nil {
			return layout, err
		}
	}
	if err := layout.checkMeanings(mapping.Meanings); err != nil {
		return layout, err
	}
	if len(mapping.Columns) > 0 {
		if err := layout.assign(mapping.Columns); err != nil {
			return layout, err
		}
	}
	for _, given := range mapping.Meanings {
		if column := &layout.Columns[given.Column-1]; len(mapping.Columns) == 0 && column.Field == FieldAttribute {
			column.Field = FieldStatus
		}
	}
	search := searchNothing
	if fresh && len(mapping.Columns) == 0 {
		search = searchAll
	} else if fresh {
		search = searchPlain
	}
	if err := layout.survey(f, imp, search); err != nil {
		return layout, err
	}
	err = layout.define(mapping.Meanings)
	layout.Doubt = cmp.Or(layout.Doubt, layout.question())
	return layout, err
}

// detect reads the top of a file. For a workbook it takes the named sheet or,
// given no name, the one that holds a list.
func (f importFile) detect(known Layout, sheetName string) (Layout, error) {
	workbook, err := sheet.IsWorkbook(f)
	if err != nil {
		return Layout{}, err
	}
	var best guess
	if workbook || f.copied {
		best, err = f.guessWorkbook(known, sheetName)
	} else {
		best, err = guessText(f.SectionReader)
	}
	switch {
	case err != nil:
		return Layout{}, err
	case len(best.Columns) == 0:
		return Layout{}, models.Invalid("file", "The file has no rows.")
	case len(best.Columns) > maxColumns:
		return Layout{}, models.Invalid("file", "The file has %d columns; the limit is %d.", len(best.Columns), maxColumns)
	}
	return best.Layout, nil
}

func guessText(file *io.SectionReader) (best guess, err error) {
	for i, separator := range []string{",", ";", "\t", "|"} {
		rows, err := sample(sheet.NewText(io.NewSectionReader(file, 0, sampleBytes), separator))
		if err != nil {
			return best, err
		}
		if len(rows) > 0 && strings.ContainsRune(strings.Join(rows[0].Cells, ""), 0) {
			return best, models.Invalid("file", `This is not UTF-8 text or an xlsx workbook. Save the list as "CSV UTF-8" or xlsx.`)
		}
		if g := guessLayout(rows); i == 0 || g.betterThan(best) {
			best, best.Separator = g, separator
		}
	}
	return best, nil
}

func (f importFile) guessWorkbook(known Layout, sheetName string) (best guess, err error) {
	workbook, err := f.book(known)
	if err != nil {
		return best, err
	}
	names := workbook.Sheets()
	if sheetName != "" && !slices.Contains(names, sheetName) {
		return best, models.Invalid("sheet", "The workbook has no sheet %.64q. It has %q.", sheetName, names)
	}
	var lists []string
	for _, name := range names {
		if sheetName != "" && name != sheetName {
			continue
		}
		reader, err := workbook.Read(name)
		if err != nil {
			return best, err
		}
		rows, err := sample(reader)
		if err != nil {
			return best, err
		}
		g := guessLayout(rows)
		if g.ids > 0 && len(g.columnsOf(FieldChatID)) > 0 {
			lists = append(lists, name)
		}
		if len(best.Columns) == 0 || g.betterThan(best) {
			best, best.Sheet = g, name
		}
	}
	best.Sheets = names
	if len(lists) > 1 {
		best.Doubt = fmt.Sprintf("The sheets %q and %q both hold a list, and an import takes one sheet.", lists[0], lists[1])
	}
	return best, nil
}

func sample(reader sheet.Reader) (rows []sheet.Row, err error) {
	for len(rows) < sampleRows {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if !row.Erased {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// rowCursor walks the rows of a file that lie below its header.
type rowCursor struct {
	file   importFile
	layout Layout
	reader sheet.Reader
	// read counts the rows returned.
	read int64
}

func (f importFile) rows(layout Layout) (*rowCursor, error) {
	book, err := f.book(layout)
	if err != nil {
		return nil, err
	}
	reader, err := book.Read(layout.Sheet)
	return &rowCursor{file: f, layout: layout, reader: reader}, err
}

func (c *rowCursor) next() (sheet.Row, error) {
	for {
		row, err := c.reader.Next()
		if err != nil {
			return row, err
		}
		if row.Line > c.layout.SkipLines {
			c.read++
			return row, nil
		}
	}
}

// percent is how far the cursor has come. A workbook does not say, so there it
// takes the number of rows that a dry run has counted, or else stays at zero.
func (c *rowCursor) percent(counted int64) int64 {
	if counted > 0 {
		return 100 * c.read / counted
	}
	offset, _ := c.file.Seek(0, io.SeekCurrent) // Asking for the position cannot fail.
	return 100 * offset / max(1, c.file.Size())
}

// A settle may have to wait for the rows of a chunk: keep it under 100 ms.
const (
	chunkRows  = 4000
	chunkBytes = 1 << 20
)

// chunk is the next rows of a file.
type chunk struct {
	entries    []entry
	rejections []Rejection
	// erased counts the rows that an erasure took out of the file.
	erased int64
	last   bool
}

// skipTowards passes over some of the rows that another process, or an earlier run, has done.
func (c *rowCursor) skipTowards(done int64) error {
	for range min(done-c.read, 10*chunkRows) {
		if _, err := c.next(); err != nil {
			return fmt.Errorf("find the place in the file: %w", err)
		}
	}
	return nil
}

func (c *rowCursor) nextChunk(p parser) (chunk, error) {
	ch := chunk{entries: make([]entry, 0, chunkRows)}
	for size, end := 0, c.read+chunkRows; c.read < end && size < chunkBytes; {
		row, err := c.next()
		if errors.Is(err, io.EOF) {
			ch.last = true
			break
		}
		if err != nil {
			return ch, err
		}
		for _, cell := range row.Cells {
			size += len(cell)
		}
		if row.Erased {
			ch.erased++
			continue
		}
		e, err := p.parse(row)
		if err == nil {
			ch.entries = append(ch.entries, e)
			continue
		}
		ch.rejections = append(ch.rejections, Rejection{Line: row.Line, Value: models.Storable(p.rejectedValue(row), maxQuoted), Reason: err.Error()})
	}
	return ch, nil
}
