package audience

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/sluice/models"
	"example.com/sluice/models/audience/internal/sheet"
	"example.com/sluice/models/bot"
)

const (
	maxColumns    = 200
	maxNameLength = 255
)

// Field is what a column of an import holds.
type Field string

// The fields.
const (
	FieldChatID     Field = "chat_id"
	FieldFirstName  Field = "first_name"
	FieldLastName   Field = "last_name"
	FieldUsername   Field = "username"
	FieldLanguage   Field = "language"
	FieldTimezone   Field = "timezone"
	FieldQuietHours Field = "quiet_hours"
	FieldAttribute  Field = "attribute"
	FieldIgnore     Field = "ignore"
)

// Fields lists every Field, in the order in which to offer them.
func Fields() []Field {
	return []Field{FieldChatID, FieldFirstName, FieldLastName, FieldUsername, FieldLanguage, FieldTimezone, FieldQuietHours, FieldAttribute, FieldIgnore}
}

// Column is one column of a file.
type Column struct {
	// Heading is empty if the file gives none.
	Heading string `json:"heading"`
	Field   Field  `json:"field"`
	// Attribute is the name that the column takes as FieldAttribute.
	Attribute string `json:"attribute"`
	// Samples are its first values. They go when the file does.
	Samples []string `json:"samples"`
}

// Layout is how a file is read.
type Layout struct {
	// Separator is empty for a workbook; Sheet and Sheets are empty for text.
	Separator string   `json:"separator"`
	Sheet     string   `json:"sheet"`
	Sheets    []string `json:"sheets"`
	// SkipLines counts the title lines and the header.
	SkipLines int64    `json:"skip_lines"`
	Columns   []Column `json:"columns"`
	// Doubt says what a person has to settle before the file can be imported.
	Doubt string `json:"doubt"`
}

// identifier spells a heading as a name: " Sign-up Date " is "sign_up_date".
func identifier(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
	})
	return models.Storable(strings.Join(words, "_"), maxAttributeName)
}

func (l Layout) columnName(i int) string {
	if heading := l.Columns[i].Heading; heading != "" {
		return fmt.Sprintf("%q (column %d)", heading, i+1)
	}
	return "column " + strconv.Itoa(i+1)
}

func (l Layout) columnsOf(field Field) (found []int) {
	for i, column := range l.Columns {
		if column.Field == field {
			found = append(found, i)
		}
	}
	return found
}

// assign gives each column the field that a person chose, which settles any doubt.
func (l *Layout) assign(fields []Field) error {
	if len(fields) != len(l.Columns) {
		return models.Invalid("columns", "The file has %d columns, and %d were described.", len(l.Columns), len(fields))
	}
	for i, field := range fields {
		if !slices.Contains(Fields(), field) {
			return models.Invalid("columns", "%.40q is not a field. Use one of %v.", field, Fields())
		}
		l.Columns[i].Field = field
	}
	l.Doubt = ""
	return l.check()
}

func (l Layout) check() error {
	if l.Doubt != "" {
		return models.Invalid("columns", "%s", l.Doubt)
	}
	if len(l.columnsOf(FieldChatID)) == 0 {
		return models.Invalid("columns", "Choose the column that holds the chat ids.")
	}
	for _, field := range Fields() {
		if found := l.columnsOf(field); len(found) > 1 && field != FieldAttribute && field != FieldIgnore {
			return models.Invalid("columns", "Both %s and %s are taken as %s. Choose one.", l.columnName(found[0]), l.columnName(found[1]), field)
		}
	}
	if count := len(l.columnsOf(FieldAttribute)); count > maxAttributes {
		return models.Invalid("columns", "%d columns would become attributes; the limit is %d. Ignore some of them.", count, maxAttributes)
	}
	return nil
}

// entry is a good row. An empty detail is one that the file does not give.
type entry struct {
	line, chatID                                                  int64
	firstName, lastName, username, language, timezone, quietHours string
	attributes                                                    Attributes
}

// parse reads a row. Its error is the reason for rejecting it.
func (l Layout) parse(row sheet.Row) (entry, error) {
	e := entry{line: row.Line}
	if row.Problem != "" {
		return e, models.Invalid("file", "%s", row.Problem)
	}
	if l.Separator != "" && len(row.Cells) > len(l.Columns) {
		return e, models.Invalid("file", "The row has %d cells and the file %d columns, so its values may have shifted. Quote a value that holds the separator.", len(row.Cells), len(l.Columns))
	}
	for i, column := range l.Columns {
		cell := row.Cell(i)
		// These are how database dumps write that there is no value.
		if cell == "NULL" || cell == `\N` {
			cell = ""
		}
		if cell == "" && column.Field != FieldChatID {
			continue
		}
		if err := e.take(column, cell); err != nil {
			return e, err
		}
	}
	return e, nil
}

func (e *entry) take(column Column, cell string) (err error) {
	switch column.Field {
	case FieldIgnore:
	case FieldChatID:
		e.chatID, err = parseChatID(cell)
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
