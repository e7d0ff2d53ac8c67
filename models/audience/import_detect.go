package audience

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/audience/internal/sheet"
)

const samplesShown = 3

// Headings of the chat id, from the surest down. A lone "id" is often a table's own key.
var (
	chatHeadings     = []string{"chatid", "telegramchatid", "tgchatid", "idchat", "idчата", "чатid", "チャットid", "聊天id"}
	telegramHeadings = []string{"telegramid", "tgid", "telegramuserid", "tguserid", "idtelegram"}
	looseHeadings    = []string{"userid", "uid", "chat", "idпользователя", "ユーザーid", "用户id"}
)

var detailHeadings = map[Field][]string{
	FieldFirstName:  {"firstname", "givenname", "fname", "first", "name", "fullname", "имя", "名前", "名", "名字", "姓名"},
	FieldLastName:   {"lastname", "surname", "familyname", "lname", "last", "фамилия", "姓"},
	FieldUsername:   {"username", "telegramusername", "tgusername", "handle", "имяпользователя", "ユーザー名", "用户名"},
	FieldLanguage:   {"language", "languagecode", "lang", "langcode", "locale", "язык", "言語", "语言"},
	FieldTimezone:   {"timezone", "tz", "часовойпояс", "タイムゾーン", "时区"},
	FieldQuietHours: {"quiethours"},
}

func headingKey(heading string) string { return strings.ReplaceAll(identifier(heading), "_", "") }

// headed returns the columns whose heading is one of keys.
func headed(headings []string, keys ...string) (found []int) {
	for i, heading := range headings {
		if slices.Contains(keys, headingKey(heading)) {
			found = append(found, i)
		}
	}
	return found
}

// chatIDColumns returns the columns that are headed as chat ids, likeliest first.
func chatIDColumns(headings []string) []int {
	if sure := headed(headings, chatHeadings...); len(sure) > 0 {
		return sure
	}
	telegram, loose := headed(headings, telegramHeadings...), headed(headings, looseHeadings...)
	if len(telegram) > 0 {
		return append(telegram, loose...)
	}
	return append(loose, headed(headings, "id")...)
}

func knownHeadings(cells []string) int {
	known := len(chatIDColumns(cells))
	for _, keys := range detailHeadings {
		known += len(headed(cells, keys...))
	}
	return known
}

var (
	// attemptedID is a cell that was meant to name a chat, however badly.
	attemptedID = regexp.MustCompile(`^(@\w+|\S*t\.me/\S+|[+-]?\d[\d.,]*([Ee]\+?\d+)?)$`)
	longNumber  = regexp.MustCompile(`^-?\d{5,}$`)
	otherNumber = regexp.MustCompile(`(?i)phone|mobile|телефон|電話|电话|手机`)
)

func isData(row sheet.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return isChatID(cell) || attemptedID.MatchString(cell) })
}

// findHeader returns the index of the row with the most known headings, or -1.
func findHeader(rows []sheet.Row) int {
	header, most := -1, 0
	for i, row := range rows {
		if isData(row) && len(headed(row.Cells, chatHeadings...)) == 0 {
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

// guess is a layout, with how well it fits the rows that it was made from.
type guess struct {
	Layout
	headings, ids int
}

func (g guess) betterThan(other guess) bool {
	return slices.Compare([]int{g.headings, g.ids}, []int{other.headings, other.ids}) > 0
}

// guessLayout works out the columns from the first rows of a file.
func guessLayout(shown []sheet.Row) guess {
	rows := make([]sheet.Row, len(shown))
	for i, row := range shown {
		rows[i] = row.Unformatted()
	}
	header := findHeader(rows)
	start := header + 1
	if header < 0 {
		// Whatever stands above the list is titles, or a header in unknown words.
		width := usualWidth(rows)
		start = max(0, slices.IndexFunc(rows, func(row sheet.Row) bool {
			return isData(row) && (len(row.Cells) <= width || attemptedID.MatchString(row.Cells[0]))
		}))
		if start > 0 && !isData(rows[start-1]) {
			above := rows[start-1].Cells
			if len(above) > 1 && len(above) >= usualWidth(rows[start:]) || len(above[0]) < 20 && otherNumber.MatchString(above[0]) {
				header = start - 1
			}
		}
	}
	var g guess
	var headings []string
	if start > 0 {
		g.SkipLines = rows[start-1].Line
	}
	data := rows[start:]
	width := usualWidth(data)
	if header >= 0 {
		headings = shown[header].Cells
		width, g.headings = len(headings), knownHeadings(headings)
	}
	g.Columns = describeColumns(headings, width)
	numeric := g.numericColumns(data)
	switch candidates := chatIDColumns(headings); {
	case len(candidates) > 0:
		g.chooseChatID(candidates)
		if headingKey(headings[candidates[0]]) == "id" && countsRows(data, candidates[0]) {
			g.Doubt = fmt.Sprintf("%s counts 1, 2, 3, so it looks like row numbers rather than chat ids.", g.columnName(candidates[0]))
		}
	case len(numeric) == 0 && (len(headed(headings, detailHeadings[FieldUsername]...)) > 0 || len(data) > 0 && strings.HasPrefix(data[0].Cell(0), "@")):
		g.Doubt = "The file has usernames and no chat ids. " + usernameRefusal
	case len(numeric) == 0:
		g.Doubt = "No column holds chat ids. The file needs a chat_id column, or one numeric id a line."
	case header >= 0:
		g.Doubt = fmt.Sprintf("No column is headed chat_id. The numbers in %s may be chat ids, or something else.", g.columnName(numeric[0]))
	default:
		g.chooseChatID(numeric)
	}
	if g.Doubt == "" && !utf8.ValidString(strings.Join(headings, "")) {
		g.Doubt = `The headings are not UTF-8 text, so Sluice cannot see whether a column tells who left. Save the file as "CSV UTF-8" or xlsx.`
	}
	g.takeSamples(shown[start:])
	return g
}

func (g *guess) takeSamples(data []sheet.Row) {
	for _, row := range data[:min(len(data), samplesShown)] {
		for i, column := range g.Columns {
			cell := row.Cell(i)
			// A format may round an id, which is read as it is stored.
			if stored := row.Unformatted().Cell(i); column.Field == FieldChatID || exponentShape.MatchString(cell) {
				cell = stored
			}
			g.Columns[i].Samples = append(g.Columns[i].Samples, models.Storable(cell, maxQuoted))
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

func describeColumns(headings []string, width int) []Column {
	columns := make([]Column, width)
	taken := map[string]bool{}
	for i := range columns {
		column := Column{Field: FieldAttribute, Samples: []string{}}
		if headings != nil {
			column.Heading = models.Storable(headings[i], 2*models.MaxAttributeName)
		}
		column.Attribute = identifier(column.Heading)
		if column.Attribute == "" && headings != nil {
			column.Field = FieldIgnore
		}
		if column.Attribute == "" || taken[column.Attribute] {
			column.Attribute = "column_" + strconv.Itoa(i+1)
		}
		taken[column.Attribute] = true
		columns[i] = column
	}
	for field, keys := range detailHeadings {
		for _, key := range keys {
			if found := headed(headings, key); len(found) > 0 {
				columns[found[0]].Field = field
				break
			}
		}
	}
	return columns
}

// numericColumns returns the columns that could hold chat ids, and counts their values.
func (g *guess) numericColumns(data []sheet.Row) (found []int) {
	for i := range min(len(g.Columns), maxColumns) {
		ids := 0
		for _, row := range data {
			if len(row.Cells) <= len(g.Columns) && isChatID(row.Cell(i)) {
				ids++
			}
		}
		if ids > 0 && (2*ids >= len(data) || len(g.Columns) == 1) {
			found, g.ids = append(found, i), g.ids+ids
		}
	}
	return found
}

func (g *guess) chooseChatID(candidates []int) {
	g.Columns[candidates[0]].Field = FieldChatID
	if len(candidates) > 1 {
		g.Doubt = fmt.Sprintf("Either %s or %s could hold the chat ids.", g.columnName(candidates[0]), g.columnName(candidates[1]))
	}
}

func countsRows(data []sheet.Row, column int) bool {
	return len(data) > 1 && data[0].Cell(column) == "1" && data[1].Cell(column) == "2"
}
