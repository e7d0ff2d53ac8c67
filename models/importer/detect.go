package importer

import (
	"regexp"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
	"example.com/sluice/models/subscriber"
)

const samplesShown = 3

var (
	// attemptedID is a cell that was meant to name a chat, however badly.
	attemptedID = regexp.MustCompile(`^(@\w+|\S*t\.me/\S+|[+-]?\d[\d.,]*([Ee]\+?\d+)?)$`)
	longNumber  = regexp.MustCompile(`^-?\d{5,}$`)
	// manyDigits are more than a date has.
	manyDigits = regexp.MustCompile(`\p{Nd}{9}`)
	phoneWords = regexp.MustCompile(`(?i)phone|mobile|телефон|電話|电话|手机`)
	// bareUsernameShape is a word such as "ann" or "Ann_1". "Ann" could as well be a title.
	bareUsernameShape = regexp.MustCompile(`^([a-z]\w*|[A-Z][a-zA-Z]*[_\d]\w*)$`)
	// listWord is a title that has that shape, such as "my_users".
	listWord = regexp.MustCompile(`(?i)(^|_)(ids?|subscribers?|users?|chats?|members?|recipients?|telegram|list)$`)
)

func isData(row sheet.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return isChatID(cell) || attemptedID.MatchString(cell) })
}

// isBadEntry knows a line of a bare list that stands for a person, and has no good id.
func isBadEntry(row sheet.Row) bool {
	cell := row.Cell(0)
	username := bareUsernameShape.MatchString(cell) && !listWord.MatchString(cell)
	return len(row.Cells) == 1 && (username || models.MeansNothing(cell) || noValue(cell) || manyDigits.MatchString(cell))
}

// headsChatIDs knows a header even if another of its headings is a number, such as a year.
// The shortest headings do not count, since "id" is also a language and "chat" a plain word.
func headsChatIDs(cells []string) bool {
	return len(headed(cells, chatHeadings...)) > 0 ||
		len(headed(cells, telegramHeadings...))+len(headed(cells, "userid")) > 0 && !slices.ContainsFunc(cells, longNumber.MatchString)
}

// findHeader returns the index of the row with the most known headings, or -1.
func findHeader(rows []sheet.Row) int {
	header, most := -1, 0
	for i, row := range rows {
		if isData(row) && !headsChatIDs(row.Cells) {
			// A title line may hold a count or a year. A long number begins the list.
			if header >= 0 || slices.ContainsFunc(row.Cells, longNumber.MatchString) && len(row.Cells) > 2 || longNumber.MatchString(row.Cells[0]) {
				break
			}
			continue
		}
		known := knownHeadings(row.Cells)
		if len(chatIDColumns(row.Cells)) > 0 {
			known += maxColumns
		}
		if known > most {
			header, most = i, known
		}
	}
	return header
}

// findList returns the index of the header, or -1, and that of the list's first row.
func findList(rows []sheet.Row) (header, start int) {
	if header = findHeader(rows); header >= 0 {
		return header, header + 1
	}
	// Whatever stands above the list is titles, or a header in unknown words.
	width := usualWidth(rows)
	start = max(0, slices.IndexFunc(rows, func(row sheet.Row) bool {
		return isData(row) && (len(row.Cells) <= width || attemptedID.MatchString(row.Cells[0]))
	}))
	if start > 0 && !isData(rows[start-1]) {
		above := rows[start-1].Cells
		if len(above) > 1 && len(above) >= min(len(rows[start].Cells), usualWidth(rows[start:])) || len(above) == 1 && len(above[0]) < 20 && phoneWords.MatchString(above[0]) {
			return start - 1, start
		}
	}
	for start > 0 && isBadEntry(rows[start-1]) {
		start--
	}
	return -1, start
}

// guess is a layout, with how well it fits the rows that it was made from.
type guess struct {
	Layout
	headings, ids int
}

func (g guess) betterThan(other guess) bool {
	return slices.Compare([]int{g.headings, g.ids}, []int{other.headings, other.ids}) > 0
}

// guessLayout works out the titles, the header and the columns from the first rows of a file.
func guessLayout(rows []sheet.Row) guess {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row sheet.Row) bool { return row.Ruled })
	// The lines of a doubtful quoted cell may outnumber the rows, and say nothing of their columns.
	if sound := slices.DeleteFunc(slices.Clone(rows), func(row sheet.Row) bool { return row.HasProblem() }); slices.ContainsFunc(sound, isData) {
		rows = sound
	}
	header, start := findList(unformatted(rows))
	var g guess
	if header >= 0 {
		g = guessColumns(headingsOver(rows[header], rows[start:]), rows[start:])
		g.HeaderLine = rows[header].Line
	} else {
		g = guessColumns(nil, rows[start:])
	}
	if start > 0 {
		g.SkipLines = rows[start-1].Line
	}
	return g
}

// headingsOver keeps the empty headings at the end that have cells under them. A
// value that has shifted makes its row wider than the header, and gets none.
func headingsOver(header sheet.Row, data []sheet.Row) []string {
	width := len(header.Cells)
	for _, row := range data {
		if row.Width > 0 && row.Width == header.Width && !isRemarksFile(header.Cells) {
			width = max(width, len(row.Cells))
		}
	}
	return slices.Concat(header.Cells, make([]string, width-len(header.Cells)))
}

// guessColumns works out what each column holds. headings is nil if the file has none.
func guessColumns(headings []string, data []sheet.Row) guess {
	g, stored := guess{headings: knownHeadings(headings)}, unformatted(data)
	width := len(headings)
	if headings == nil {
		width = usualWidth(stored)
	}
	g.describeColumns(headings, width)
	g.findChatIDs(headings, stored)
	if slices.ContainsFunc(data, func(row sheet.Row) bool { return row.Hidden }) {
		g.Hidden = HiddenSkip
	}
	g.takeSamples(data)
	for _, i := range headed(headings, string(FieldAttributes)) {
		if g.Columns[i].Field == FieldAttribute && slices.ContainsFunc(data, func(row sheet.Row) bool { return strings.HasPrefix(row.Cell(i), `{"`) }) {
			g.Columns[i].Field = FieldAttributes
		}
	}
	return g
}

func unformatted(shown []sheet.Row) []sheet.Row {
	rows := make([]sheet.Row, len(shown))
	for i, row := range shown {
		rows[i] = row.Unformatted()
	}
	return rows
}

func (l Layout) takeSamples(data []sheet.Row) {
	data = slices.DeleteFunc(slices.Clone(data), func(row sheet.Row) bool { return row.Hidden || row.Ruled || row.Line <= l.SkipLines })
	for i, column := range l.Columns {
		l.Columns[i].Samples = []string{}
		for _, row := range data[:min(len(data), samplesShown)] {
			cell := row.Cell(i)
			// A format may round an id, which is read as it is stored.
			if stored := row.Unformatted().Cell(i); column.Field == FieldChatID || models.HasExponent(cell) {
				cell = stored
			}
			if l.lacksValue(cell) {
				cell = ""
			}
			l.Columns[i].Samples = append(l.Columns[i].Samples, models.Storable(cell, subscriber.MaxQuoted))
		}
	}
}

// usualWidth is the most cells in a row, leaving aside the widest tenth, which may be broken.
func usualWidth(rows []sheet.Row) int {
	widths := make([]int, len(rows))
	for i, row := range rows {
		widths[i] = len(row.Cells)
	}
	slices.Sort(widths)
	if len(widths) == 0 {
		return 0
	}
	// A list of bare ids stays one column, even if some were written as 1,234,567.
	if widths[(len(widths)-1)/2] == 1 {
		return 1
	}
	return widths[len(widths)*9/10]
}

var sqlStart = regexp.MustCompile(`(?i)^(/\*.*\*/\s*)?((insert|replace)\s(.*\s)?(into\s+\S+\s*(\(|set\s|select\s|$)|values\s*(\(|$))|` +
	`(create|drop|alter|lock)\s+tables?\s|copy\s.*\sfrom\s+stdin|delete\s+from\s+\S+\s+where\s|` +
	`update\s+\S+\s+set\s|pragma\s+\w+=|begin(\s+transaction)?;|--\s.*\sdump\b|(values\s*)?\(\s*'?-?\d+'?\s*,.*\)\s*[,;]?$)`)

// refuseSQL looks at the lines above the first that belongs to a list, so a cell may still quote SQL.
func refuseSQL(rows []sheet.Row) error {
	for _, row := range rows {
		if sqlStart.MatchString(strings.Join(row.Cells, ",")) {
			return models.Invalid("file", "Line %d is SQL, which Sluice does not read. Export the table as CSV: in psql with \\copy users TO 'users.csv' CSV HEADER, in SQLite with sqlite3 -header -csv, or from your database tool's Export menu.", row.Line)
		}
		if len(chatIDColumns(row.Cells)) > 0 || isChatID(row.Cell(0)) {
			break
		}
	}
	return nil
}
