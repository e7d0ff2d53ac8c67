package importer

import (
	"errors"
	"io"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
)

const (
	// Chunks grow from the first size to the largest, since each costs three commits and
	// a pause of the writers. A dry run cuts the same ones, so that it counts the same.
	firstChunkRows = 4000
	maxChunkRows   = 16_000
	// chunkBytes is about the most memory that a chunk takes.
	chunkBytes = 3 << 20
	// These are about what each takes beside its text.
	cellBytes, attributeBytes, remarkBytes = 64, 128, 1024
)

// chunkRowsAfter is the most rows of the chunk that follows so many.
func chunkRowsAfter(read int64) int64 { return min(max(read, firstChunkRows), maxChunkRows) }

// chunk is the next rows of a file. Each is an entry, is erased, or has a remark that it was skipped or rejected.
type chunk struct {
	entries []entry
	remarks []Remark
	// erased counts the rows that an erasure took out of the file, and hidden those skipped for being hidden.
	erased, hidden int64
	// start and end count the file's rows before the chunk, and with it.
	start, end int64
	percent    int64
	bytes      int
	last       bool
	// endsShort says that its last row stops before its end.
	endsShort bool
}

// nextChunk reads up to so many rows.
func (c *rowCursor) nextChunk(imp Import, rows int64) (chunk, error) {
	ch, p := chunk{start: c.read, entries: make([]entry, 0, min(rows, c.room))}, newParser(imp)
	for c.read < ch.start+rows && ch.bytes < chunkBytes {
		row, err := c.next()
		if errors.Is(err, io.EOF) {
			ch.last = true
			break
		}
		if err != nil {
			return ch, err
		}
		ch.add(p, row)
	}
	// Here the sorting runs beside the writers of the chunk before.
	sortForParts(ch.entries)
	ch.end, ch.percent = c.read, min(99, c.percent(imp.RowsTotal))
	c.room = int64(len(ch.entries)) * 9 / 8
	return ch, nil
}

func (ch *chunk) add(p *parser, row sheet.Row) {
	for _, cell := range row.Cells {
		ch.bytes += cellBytes + len(cell)
	}
	reason := p.whySkipped(row)
	ch.endsShort = reason.IsZero() && p.isShort(row)
	switch {
	case reason.Is(skippedHidden):
		ch.hidden++
		ch.addRemark(newRemark(RowSkipped, row.Line, p.idCell(row), reason))
	case !reason.IsZero():
		ch.addRemark(newRemark(RowSkipped, row.Line, strings.Join(row.Cells, ", "), reason))
	case row.Erased:
		ch.erased++
	default:
		if e, err := p.parse(row); err == nil {
			ch.addEntry(e)
		} else if e, left := p.leaver(row); left {
			ch.addEntry(e)
		} else {
			ch.addRemark(p.rejection(row, err))
		}
	}
}

func (ch *chunk) addEntry(e entry) {
	ch.entries = append(ch.entries, e)
	ch.bytes += attributeBytes*(len(e.attributes)+len(e.listing)) + remarkBytes*len(e.notes) + e.extras.size()
}

func (ch *chunk) addRemark(r Remark) {
	ch.remarks = append(ch.remarks, r)
	ch.bytes += remarkBytes
	for _, cell := range r.Cells {
		// Saving it makes about so many copies.
		ch.bytes += 4 * len(cell)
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
	for i, cell := range cells[:min(len(cells), sheet.MaxCells)] {
		if i == l.idColumn() {
			if cell = row.Unformatted().Cell(i); row.HasProblem() && isChatID(cell) {
				cell = doubtMark + cell
			}
		}
		remark.Cells = append(remark.Cells, models.Storable(cell, len(cell)))
	}
	return remark
}
