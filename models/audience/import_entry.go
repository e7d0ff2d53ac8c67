package audience

import (
	"slices"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/audience/internal/sheet"
	"example.com/sluice/models/bot"
)

// entry is a good row. An empty detail is one that the file does not give.
type entry struct {
	line, chatID                                                  int64
	firstName, lastName, username, language, timezone, quietHours string
	attributes                                                    Attributes
	// listing is nil if the file does not tell who left.
	listing listing
}

// noValue knows how database dumps and spreadsheets write that there is none.
func noValue(cell string) bool { return cell == "NULL" || cell == `\N` || sheet.IsError(cell) }

// idCell is what stands in the place of a row's chat id.
func (l Layout) idCell(row sheet.Row) string {
	if row.Problem != "" {
		return row.Cell(0)
	}
	if i := slices.IndexFunc(l.Columns, func(c Column) bool { return c.Field == FieldChatID }); i >= 0 {
		return row.Unformatted().Cell(i)
	}
	return ""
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
	if row.Problem != "" {
		return 0, models.Invalid("file", "%s", row.Problem)
	}
	if l.Separator != "" && len(row.Cells) > len(l.Columns) {
		return 0, models.Invalid("file", "The row has %d cells and the file %d columns, so its values may have shifted. Quote a value that holds the separator.", len(row.Cells), len(l.Columns))
	}
	switch cell := l.idCell(row); {
	case cell == sheet.Uncalculated:
		return 0, models.Invalid("chat_id", "This formula was saved without its result. Open the workbook in a spreadsheet, and save it again.")
	case noValue(cell):
		return parseChatID("")
	default:
		return parseChatID(cell)
	}
}

// parser turns the rows of one import into entries.
type parser struct {
	Layout
	mode     Mode
	statuses []statusColumn
}

func newParser(imp Import) parser {
	return parser{Layout: imp.Layout, mode: imp.Mode, statuses: imp.Layout.statusColumns()}
}

// parse reads a row. Its error is the reason for rejecting it.
func (p parser) parse(row sheet.Row) (e entry, err error) {
	e.line = row.Line
	if e.chatID, err = p.chatIDOf(row); err != nil {
		return e, err
	}
	if len(p.statuses) > 0 {
		e.listing = listing{}
	} else if p.mode == ModeOptOut {
		e.listing = listing{MeansLeftTopic: time.Time{}}
	}
	var tiers []int
	for _, status := range p.statuses {
		value := knownValues[status.read(row.Cell(status.index), e.listing)]
		if status.topic == "" && (value.kind == valueTier || value.kind == valueUnknown || value.meaning.leaves()) {
			tiers = append(tiers, status.index)
		}
	}
	// A leaver's details are not stored, so a bad one must not cost their opt-out.
	if e.listing.keepsOut() || p.mode == ModeOptOut {
		return e, nil
	}
	for i, column := range p.Columns {
		if slices.Contains(tiers, i) {
			// A status such as "trial" says more than that the person stays.
			column.Field = FieldAttribute
		}
		if cell := row.Cell(i); cell != "" && cell != sheet.Uncalculated && !noValue(cell) {
			if err := e.take(column, cell); err != nil {
				return e, err
			}
		}
	}
	return e, nil
}

func (e *entry) take(column Column, cell string) (err error) {
	switch column.Field {
	case FieldChatID, FieldStatus, FieldTopics, FieldIgnore:
	case FieldFirstName:
		e.firstName, err = importedText("first name", cell, maxNameLength)
	case FieldLastName:
		e.lastName, err = importedText("last name", cell, maxNameLength)
	case FieldUsername:
		e.username, err = importedText("username", strings.TrimPrefix(cell, "@"), maxNameLength)
	case FieldLanguage:
		if !meansNothing(cell) {
			e.language, err = parseLanguage("language", cell)
		}
	case FieldTimezone:
		if !meansNothing(cell) {
			e.timezone = cell
			_, err = bot.Zone(cell)
		}
	case FieldQuietHours:
		var hours bot.QuietHours
		hours, err = bot.ParseQuietHours(cell)
		e.quietHours = string(hours)
	case FieldAttribute:
		if e.attributes == nil {
			e.attributes = Attributes{}
		}
		e.attributes[column.Attribute], err = importedText(column.Attribute, cell, maxAttributeValue)
	}
	return err
}

// meansNothing knows words that could be a name, but never a language or a zone.
func meansNothing(cell string) bool {
	return len(cell) <= 4 && slices.Contains([]string{"null", "none", "nil", "nan", "n/a", "-"}, strings.ToLower(cell))
}

func importedText(name, cell string, limit int) (string, error) {
	if strings.ToValidUTF8(cell, "") != cell {
		return "", models.Invalid(name, `The row is not UTF-8 text. Save the file as "CSV UTF-8" or xlsx, and import it again.`)
	}
	return models.OptionalText(name, cell, limit)
}
