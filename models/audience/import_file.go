package audience

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/audience/internal/sheet"
)

const (
	sampleRows = 200
	// Enough for sampleRows of any usual width.
	sampleBytes = 1 << 20
)

// detectLayout reads the top of a file. For a workbook it takes the named
// sheet or, given no name, the one that holds a list.
func detectLayout(file *io.SectionReader, sheetName string) (Layout, error) {
	workbook, err := sheet.IsWorkbook(file)
	if err != nil {
		return Layout{}, err
	}
	var best guess
	if workbook {
		best, err = guessWorkbook(file, sheetName)
	} else {
		best, err = guessText(file)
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

func guessWorkbook(file *io.SectionReader, sheetName string) (best guess, err error) {
	workbook, err := sheet.OpenWorkbook(file)
	if err != nil {
		return best, err
	}
	defer workbook.Close()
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
		rows = append(rows, row)
	}
	return rows, nil
}

// rowCursor walks the rows of a file that lie below its header.
type rowCursor struct {
	file     *io.SectionReader
	layout   Layout
	reader   sheet.Reader
	workbook *sheet.Workbook
	// read counts the rows returned.
	read int64
}

func openRows(file *io.SectionReader, layout Layout) (_ *rowCursor, err error) {
	c := &rowCursor{file: file, layout: layout}
	if layout.Separator != "" {
		c.reader = sheet.NewText(file, layout.Separator)
		return c, nil
	}
	if c.workbook, err = sheet.OpenWorkbook(file); err != nil {
		return nil, err
	}
	if c.reader, err = c.workbook.Read(layout.Sheet); err != nil {
		c.workbook.Close()
		return nil, err
	}
	return c, nil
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
	last       bool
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

func (c *rowCursor) nextChunk() (chunk, error) {
	ch := chunk{entries: make([]entry, 0, chunkRows)}
	idColumn := c.layout.columnsOf(FieldChatID)[0]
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
		e, err := c.layout.parse(row)
		if err == nil {
			ch.entries = append(ch.entries, e)
			continue
		}
		value := row.Cell(idColumn)
		if row.Problem != "" {
			value = row.Cell(0)
		}
		ch.rejections = append(ch.rejections, Rejection{Line: row.Line, Value: models.Storable(value, maxQuoted), Reason: err.Error()})
	}
	return ch, nil
}
