package importer

import (
	"slices"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
)

// doubtMark goes before the id of a rejected row that would pass for a good one in the file of rejected rows.
const doubtMark = "?"

// readings are the rows that a line with doubtful quotes may stand for: the
// whole row if the quotes are meant and its id is on this line, and the line alone.
func (l Layout) readings(line sheet.Row) (rows []sheet.Row) {
	if !line.Misquoted || l.idColumn() < 0 {
		return nil
	}
	if whole := (sheet.Row{Line: line.Line, Cells: line.Whole}); slices.Contains(line.Cells, l.idCell(whole)) {
		rows = append(rows, whole)
	}
	return append(rows, sheet.Row{Line: line.Line, Cells: line.Cells})
}

// leaver finds someone who left in a line with doubtful quotes. Such a line
// subscribes nobody, but rejecting an opt-out would keep the person subscribed.
func (p *parser) leaver(line sheet.Row) (entry, bool) {
	for _, row := range p.readings(line) {
		e, err := p.parse(row)
		if err == nil && e.listing.leaves() {
			e.notes = append(e.notes, i18n.Sentences(i18n.T("Took only that they left."), line.Problem.Text()))
			return e, true
		}
	}
	return entry{}, false
}

// countDoubtful takes only values that Sluice knows, since the rest may be the words of a note.
func (c *valueCounter) countDoubtful(l Layout, line sheet.Row) {
	for _, row := range l.readings(line) {
		cell := row.Cell(c.column)
		kind := knownValues[valueKey(cell)].kind
		if _, err := l.chatIDOf(row); err == nil && c.topic == "" && kind != valueUnknown && kind != valueEmpty {
			c.count(cell)
			return
		}
	}
}
