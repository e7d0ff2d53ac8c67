package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
)

// leastIDDigits tells chat ids from a table's own keys: Telegram has given out hardly any shorter id.
const leastIDDigits = 6

var (
	// otherNumber is a heading under which long numbers are no chat ids.
	otherNumber = regexp.MustCompile(`(^|_)(at|on|ts|date|time|timestamp|created|updated|amount|balance|price|total|zip|дата|время|сумма)(_|$)|时间|日`)
	// wrappedNumber is a long number amid punctuation, as in a line of code that was split at its commas.
	wrappedNumber = regexp.MustCompile(`[(\[{:='"]\s*-?\d{6,}\b|^-?\d{6,}\s*[)\]};'"]`)
)

func parseChatID(cell string) (int64, error) { return models.ParseChatID("chat_id", cell) }

func isChatID(cell string) bool {
	_, err := parseChatID(cell)
	return err == nil
}

func digitsOf(id int64) int {
	var room [20]byte
	return len(strconv.AppendInt(room[:0], max(id, -id), 10))
}

func (c Column) holdsKeys() bool { return c.Digits > 0 && c.Digits < leastIDDigits }

func (c Column) mayHoldChatIDs() bool {
	return c.Digits >= leastIDDigits && !phoneWords.MatchString(c.Heading) && !otherNumber.MatchString(models.NameFromHeading(camelHump.ReplaceAllString(c.Heading, "$1 $2")))
}

func (c Column) headedAs(keys ...string) bool { return slices.Contains(keys, headingKey(c.Heading)) }

func (c Column) headedSurely() bool {
	return c.headedAs(chatHeadings...) || c.headedAs(telegramHeadings...)
}

// rivals reports whether a column's values look like chat ids enough to doubt the column that is headed as the chat id.
func (c Column) rivals(headed Column) bool {
	switch {
	case !c.mayHoldChatIDs():
		return false
	case headed.headedSurely():
		return headed.holdsKeys() && (c.Digits >= sheet.ShortIDDigits || c.headedSurely() || c.headedAs(looseHeadings...))
	case headed.headedAs("id") && strings.HasSuffix(headingKey(c.Heading), "id"):
		return headed.Digits < sheet.UsualIDDigits || c.Digits >= sheet.ShortIDDigits
	default:
		return headed.Digits < min(c.Digits, sheet.UsualIDDigits)
	}
}

// findChatIDs chooses the column of chat ids by headings and values, or asks.
func (g *guess) findChatIDs(headings []string, data []sheet.Row) {
	numeric := g.measure(data)
	switch candidates := chatIDColumns(headings); {
	case g.Export:
	case len(candidates) > 0:
		g.chooseAmong(candidates)
		g.questionHeading()
	case len(numeric) == 0 && (len(headed(headings, detailHeadings[FieldUsername]...)) > 0 || len(data) > 0 && strings.HasPrefix(data[0].Cell(0), "@")):
		g.ask(AsksColumns, i18n.Sentences(i18n.T("The file has usernames and no chat ids."), models.UsernameRefusal))
	case len(numeric) == 0:
		g.ask(AsksColumns, i18n.Sentences(i18n.T("No column holds chat ids. The file needs a chat_id column, or one numeric id a line."), nearMiss(data)))
	case headings != nil:
		g.ask(AsksColumns, i18n.T("No column is headed chat_id. The numbers in %s may be chat ids, or something else.", g.columnName(g.withoutKeys(numeric)[0])))
	default:
		g.chooseAmong(numeric)
		g.questionValues(data)
	}
}

// nearMiss says why the first cell that was meant as an id is none. A draft keeps these words, so they quote nobody.
func nearMiss(data []sheet.Row) i18n.Text {
	for _, row := range data {
		for _, cell := range row.Cells {
			if _, err := parseChatID(cell); err != nil && attemptedID.MatchString(cell) {
				return i18n.T("About line %d: %s", row.Line, models.MessageOf(err))
			}
		}
	}
	return i18n.Text{}
}

// measure notes the usual length of each column's ids, and returns the columns that mostly hold some.
func (g *guess) measure(data []sheet.Row) (numeric []int) {
	for i := range min(len(g.Columns), maxColumns) {
		var lengths []int
		for _, row := range data {
			if id, err := parseChatID(row.Cell(i)); err == nil && len(row.Cells) <= len(g.Columns) {
				lengths = append(lengths, digitsOf(id))
			}
		}
		if len(lengths) == 0 {
			continue
		}
		slices.Sort(lengths)
		g.Columns[i].Digits = lengths[len(lengths)/2]
		if 2*len(lengths) >= len(data) || len(g.Columns) == 1 {
			numeric, g.ids = append(numeric, i), g.ids+len(lengths)
		}
	}
	return numeric
}

// withoutKeys leaves out the columns of row keys, if another may hold chat ids.
func (g *guess) withoutKeys(columns []int) []int {
	if !slices.ContainsFunc(columns, func(i int) bool { return g.Columns[i].mayHoldChatIDs() }) {
		return columns
	}
	return slices.DeleteFunc(columns, func(i int) bool {
		// A key may as well be a UUID.
		return g.Columns[i].holdsKeys() || g.Columns[i].Digits == 0 && g.Columns[i].headedAs("id")
	})
}

func (g *guess) chooseAmong(candidates []int) {
	candidates = g.withoutKeys(candidates)
	g.Columns[candidates[0]].Field = FieldChatID
	if len(candidates) > 1 {
		g.askWhich(candidates[0], candidates[1])
	}
}

func (l *Layout) askWhich(first, second int) {
	l.ask(AsksColumns, i18n.T("Either %s or %s could hold the chat ids.", l.columnName(first), l.columnName(second)))
}

// questionHeading raises a doubt if the values contradict the column that was chosen by its heading.
func (g *guess) questionHeading() {
	chosen := g.idColumn()
	for i, column := range g.Columns {
		if i == chosen || !column.rivals(g.Columns[chosen]) {
			continue
		}
		if g.Columns[chosen].Digits < leastIDDigits {
			g.Columns[chosen].Field, g.Columns[i].Field = FieldAttribute, FieldChatID
			g.ask(AsksColumns, i18n.T("%s looks like the table's own keys. The numbers in %s may be the chat ids, or something else.", g.columnName(chosen), g.columnName(i)))
		} else if !g.InDoubt() {
			g.askWhich(chosen, i)
		}
		return
	}
	if !g.InDoubt() && g.Columns[chosen].holdsKeys() && !g.Columns[chosen].headedSurely() {
		g.askAboutKeys(chosen)
	}
}

func (g *guess) askAboutKeys(column int) {
	g.ask(AsksColumns, i18n.T("The numbers in %s are so small that they look like row numbers rather than chat ids.", g.columnName(column)))
}

// questionValues is for a file without headings, where nothing says that numbers are chat ids.
func (g *guess) questionValues(data []sheet.Row) {
	chosen := g.idColumn()
	var wrapped, likeIDs int
	for _, row := range data {
		if slices.ContainsFunc(row.Cells, wrappedNumber.MatchString) && !wrappedNumber.MatchString(row.Cell(chosen)) {
			wrapped++
		}
		if id, err := parseChatID(row.Cell(chosen)); err == nil && !likeTimeOrPhone(id) {
			likeIDs++
		}
	}
	counts := len(data) > 1 && data[0].Cell(chosen) == "1" && data[1].Cell(chosen) == "2"
	switch several := len(g.Columns) > 1; {
	case g.InDoubt():
	case counts, several && g.Columns[chosen].holdsKeys():
		g.askAboutKeys(chosen)
	case several && (2*wrapped >= len(data) || likeIDs == 0):
		g.ask(AsksColumns, i18n.T("The file has no headings. The numbers in %s may be chat ids, or something else.", g.columnName(chosen)))
	}
}

// likeTimeOrPhone knows the seconds of the years 2017 to 2033, and numbers longer than any person's id so far.
func likeTimeOrPhone(id int64) bool {
	return id >= 1_500_000_000 && id < 2_000_000_000 || id >= 10_000_000_000
}
