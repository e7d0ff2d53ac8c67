package importer

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"example.com/sluice/models"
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

// A chunk locks its subscribers, and the sender may have to wait for them: keep it under 100 ms.
const (
	chunkRows  = 4000
	chunkBytes = 1 << 20
)

// chunk is the next rows of a file. Each is an entry, is erased, or has a remark that it was skipped or rejected.
type chunk struct {
	entries []entry
	remarks []Remark
	// erased counts the rows that an erasure took out of the file, and hidden those skipped for being hidden.
	erased, hidden int64
	last           bool
}

// nextChunk reads up to so many rows.
func (c *rowCursor) nextChunk(p *parser, rows int64) (chunk, error) {
	ch := chunk{entries: make([]entry, 0, rows)}
	for size, end := 0, c.read+rows; c.read < end && size < chunkBytes; {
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
		ch.add(p, row)
	}
	return ch, nil
}

func (ch *chunk) add(p *parser, row sheet.Row) {
	reason := p.whySkipped(row)
	switch {
	case reason.Is(skippedHidden):
		ch.hidden++
		ch.remarks = append(ch.remarks, newRemark(RowSkipped, row.Line, p.idCell(row), reason))
	case !reason.IsZero():
		ch.remarks = append(ch.remarks, newRemark(RowSkipped, row.Line, strings.Join(row.Cells, ", "), reason))
	case row.Erased:
		ch.erased++
	default:
		if e, err := p.parse(row); err == nil {
			ch.entries = append(ch.entries, e)
		} else if e, left := p.leaver(row); left {
			ch.entries = append(ch.entries, e)
		} else {
			ch.remarks = append(ch.remarks, p.rejection(row, err))
		}
	}
}

// rejection keeps the row whole, so that it can be corrected and imported.
func (l Layout) rejection(row sheet.Row, reason error) Remark {
	remark := newRemark(RowRejected, row.Line, l.rejectedValue(row), models.MessageOf(reason))
	cells := row.Cells
	if l.Format == FormatWorkbook {
		// A workbook's cells cannot shift, so those beside the list are no part of it.
		cells = cells[:min(len(cells), len(l.Columns))]
	}
	for i, cell := range cells[:min(len(cells), 2*maxColumns)] {
		if i == l.idColumn() {
			if cell = row.Unformatted().Cell(i); row.HasProblem() && isChatID(cell) {
				cell = doubtMark + cell
			}
		}
		remark.Cells = append(remark.Cells, models.Storable(cell, len(cell)))
	}
	return remark
}
