package importer

import (
	"slices"
	"strings"
	"unicode"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
)

// totalLabel reports whether a cell may head a row of totals, and whether it can be nothing else, such as a name.
// It is no regexp because it sees every row: that took two fifths of the time of reading a file.
func totalLabel(cell string) (may, sure bool) {
	label := strings.TrimRight(strings.ToLower(cell), ":：")
	switch strings.TrimPrefix(label, "grand ") {
	case "total", "totals", "totale", "subtotal", "subtotals", "subtotale", "sub-total", "sub-totals", "sub-totale",
		"totaal", "gesamt", "summe", "ergebnis", "итог", "итого", "всего", "всього", "разом",
		"合计", "总计", "總计", "小计", "合計", "總計", "総計", "小計", "集計", "汇总":
		return true, true
	case "sum", "suma", "count", "average", "сумма":
		return true, false
	}
	word, _, _ := strings.Cut(label, " ")
	return word == "total" || word == "итого" || word == "всего", false
}

// isTotal knows a row that sums up the others by its label. The sum of a column of ids may look like one more.
func (l Layout) isTotal(row sheet.Row) bool {
	first := true
	for i, cell := range row.Cells[:min(len(row.Cells), len(l.Columns))] {
		field := l.Columns[i].Field
		if first || field == FieldFirstName {
			if may, sure := totalLabel(cell); sure || may && !l.forSheet && !l.hasUsualID(row) {
				return true
			}
		}
		first = first && (cell == "" || field == FieldIgnore)
	}
	return false
}

func (l Layout) hasUsualID(row sheet.Row) bool {
	id, err := parseChatID(l.idCell(row))
	return err == nil && digitsOf(id) >= sheet.ShortIDDigits && digitsOf(id) <= sheet.LongIDDigits
}

// idSum adds up the column of ids as a spreadsheet would, to know a total that has no label.
type idSum struct {
	first int64
	// all is what SUM gives, and shown what SUBTOTAL gives, which leaves out hidden rows.
	all, shown int64
}

// mark takes each row in turn, and gives a Problem to one that only holds the sum of those above.
func (s *idSum) mark(l Layout, row sheet.Row) sheet.Row {
	id, err := models.ReadChatID("chat_id", l.idCell(row))
	switch {
	case err != nil, l.Export, row.Line <= l.SkipLines, digitsOf(id) < leastIDDigits:
	case s.equals(id) && !slices.ContainsFunc(row.Cells, hasLetter):
		row.Problem = sheet.Problem{Kind: sheet.SumOfIDs}
	default:
		if s.first == 0 {
			s.first = id
		}
		if s.all += id; !row.Hidden {
			s.shown += id
		}
	}
	return row
}

// equals reports whether id is the sum so far. A multiple of the first id does not count: it is
// likelier a repeat of that id, or part of a series such as 111111, 222222, 333333.
func (s *idSum) equals(id int64) bool {
	return (id == s.all || id == s.shown) && id%s.first != 0
}

func hasLetter(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }
