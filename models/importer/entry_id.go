package importer

import (
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
)

// idCell is what stands in the place of a row's chat id.
func (l Layout) idCell(row sheet.Row) string {
	i := l.idColumn()
	switch {
	case row.HasProblem() && (i < 0 || i >= len(row.Cells)):
		return row.Cell(0)
	case i < 0:
		return ""
	}
	return row.Unformatted().Cell(i)
}

// rejectedValue names a bad row. Where its cells have shifted it takes the id, by which an erasure finds the row.
func (l Layout) rejectedValue(row sheet.Row) string {
	cell := l.idCell(row)
	if i := slices.IndexFunc(row.Cells, longNumber.MatchString); i >= 0 && len(row.Cells) > len(l.Columns) && !longNumber.MatchString(cell) {
		return row.Cells[i]
	}
	return cell
}

func (l Layout) chatIDOf(row sheet.Row) (int64, error) {
	cell := l.idCell(row)
	switch {
	case row.HasProblem():
		return 0, models.Invalid("file", "%s", row.Problem.Text())
	case !l.Export && l.isTotal(row):
		return 0, models.Invalid("file", "This looks like a row of totals, not a person.")
	case l.Format != FormatWorkbook && len(row.Cells) > len(l.Columns):
		return 0, shiftedRefusal(len(row.Cells), len(l.Columns))
	case cell == sheet.Uncalculated:
		return 0, models.Invalid("chat_id", "This formula was saved without its result. Open the workbook in a spreadsheet, and save it again.")
	case noValue(cell) || len(cell) <= len("n/a") && models.MeansNothing(cell):
		cell = ""
	}
	id, err := parseChatID(cell)
	if err != nil || l.Export {
		return id, err
	}
	return id, l.checkID(id)
}

func shiftedRefusal(cells, columns int) error {
	return models.Invalid("file", "The row has %d cells and the file %d columns, so its values may have shifted. Quote a value that holds the separator.", cells, columns)
}

// checkID refuses a number that Telegram could have given out, but that far likelier is something else.
func (l Layout) checkID(id int64) error {
	switch usual := l.Columns[l.idColumn()].Digits; {
	case isClamped(id):
		return models.Invalid("chat_id", "%d is what a 32-bit column stores for any id that does not fit, so the real id is lost.", id)
	case !l.forSheet && usual >= leastIDDigits && digitsOf(id) < min(leastIDDigits, usual-1):
		return models.Invalid("chat_id", "This number is far shorter than the list's other ids, so it looks like a year or a count. If it is a chat, import it on its own.")
	}
	return nil
}
