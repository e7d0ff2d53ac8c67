package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models/importer/internal/sheet"
)

// personMatcher finds a person in a cell, however badly their id or username is written.
// Go and PostgreSQL read its patterns alike.
type personMatcher struct {
	chatIDs []int64
	// longIDPattern leaves out the short ids.
	idPattern, longIDPattern, namePattern string
	id, name                              *regexp.Regexp
}

// A number of up to shortID digits turns up everywhere, so it counts only as a row's id.
const shortID = 4

func newPersonMatcher(chatIDs []int64, username string) personMatcher {
	var long, short []string
	for _, chatID := range chatIDs {
		digits := strings.TrimPrefix(strconv.FormatInt(chatID, 10), "-")
		if len(digits) > shortID {
			long = append(long, `(^|[^0-9])0*`+strings.Join(strings.Split(digits, ""), "[ ,.'\u00a0\u202f]?")+`([^0-9]|$)`)
		} else {
			short = append(short, `^`+strconv.FormatInt(chatID, 10)+`$`)
		}
	}
	m := personMatcher{chatIDs: chatIDs, idPattern: strings.Join(slices.Concat(long, short), "|"), longIDPattern: strings.Join(long, "|")}
	m.id = regexp.MustCompile(m.idPattern)
	if username != "" {
		m.namePattern = `(^|[@/,;|\t"])` + regexp.QuoteMeta(username) + `([^a-z0-9_]|$)`
		m.name = regexp.MustCompile(`(?i)` + m.namePattern)
	}
	return m
}

func (m personMatcher) hasID(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && m.id.MatchString(cell)
}

func (m personMatcher) mentions(cell string) bool {
	return m.hasID(cell) || m.name != nil && m.name.MatchString(cell)
}

// remove returns a row without the person, and whether they were in it. The
// row keeps its place, so an import that is under way can go on from where it was.
func (m personMatcher) remove(layout Layout, sheetName string, row sheet.Row) (sheet.Row, bool) {
	if m.owns(layout, sheetName, row.Unformatted()) {
		return sheet.Row{Line: row.Line, Hidden: row.Hidden, Erased: true}, true
	}
	// Another person's row may name them, say as the one who invited. A bare
	// username is no proof there: it may as well be a first name.
	found := false
	for i, cell := range row.Unformatted().Cells {
		named := m.hasID(cell) && len(cell) > shortID || strings.ContainsAny(cell, "@/") && m.mentions(cell)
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
		whole, inWhole := m.remove(layout, sheetName, sheet.Row{Cells: row.Whole})
		row.Whole, found = whole.Cells, found || inWhole
	}
	return row, found
}

// owns reports whether a row is the person's, by its chat id. If that is bad, or its column is in doubt, it looks at every cell.
func (m personMatcher) owns(layout Layout, sheetName string, row sheet.Row) bool {
	if chatID, err := layout.chatIDOf(row); err == nil && sheetName == layout.Sheet && !layout.InDoubt() {
		return slices.Contains(m.chatIDs, chatID)
	}
	if slices.ContainsFunc(row.Cells, m.hasID) {
		return true
	}
	return slices.ContainsFunc(row.Cells, m.mentions) && !slices.ContainsFunc(row.Cells, longNumber.MatchString)
}
