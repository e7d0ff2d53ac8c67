package importer

import (
	"io"
	"regexp"
	"strings"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
)

// rowCursor walks the rows of a file: all that hold something, but for the headings.
type rowCursor struct {
	file   importFile
	layout Layout
	reader sheet.Reader
	// read counts the rows returned.
	read int64
	sum  idSum
	// room is how many entries the next chunk is likely to need.
	room int64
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
		if row.Line != c.layout.HeaderLine {
			c.read++
			return c.sum.mark(c.layout, row), nil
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

var skippedHidden = i18n.T("The row is hidden, by a filter or by hand.")

var psqlFooter = regexp.MustCompile(`^\(\d+ rows?\)$`)

// whySkipped is empty for a row that stands for a person of the list, however badly.
func (l Layout) whySkipped(row sheet.Row) i18n.Text {
	id := l.idColumn()
	switch {
	case row.Ruled:
		return i18n.T("This is a ruled line.")
	case row.Line <= l.SkipLines:
		return i18n.T("This stands above the list, so it was taken for a title.")
	case row.Hidden && l.Hidden != HiddenInclude:
		return skippedHidden
	case id >= 0 && l.Columns[id].Heading != "" && row.Cell(id) == l.Columns[id].Heading:
		return i18n.T("The headings are repeated here.")
	case strings.HasPrefix(row.Cell(0), "(") && psqlFooter.MatchString(row.Cell(0)):
		return i18n.T("This only counts the rows.")
	}
	return i18n.Text{}
}
