package audience

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/sluice/models"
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
	// FieldStatus tells who left or blocked the bot, and FieldTopics who has the import's topic.
	FieldStatus    Field = "status"
	FieldTopics    Field = "topics"
	FieldAttribute Field = "attribute"
	FieldIgnore    Field = "ignore"
)

// Fields lists every Field, in the order in which to offer them.
func Fields() []Field {
	return []Field{
		FieldChatID, FieldFirstName, FieldLastName, FieldUsername, FieldLanguage, FieldTimezone, FieldQuietHours,
		FieldStatus, FieldTopics, FieldAttribute, FieldIgnore,
	}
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
	// Values are all that it holds, if its field has values. They too go with the file.
	Values []Value `json:"values,omitempty"`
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
	return models.Storable(strings.Join(words, "_"), models.MaxAttributeName)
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
		if l.Columns[i].Field != field {
			l.Columns[i].Field, l.Columns[i].Values = field, nil
		}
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
		if found := l.columnsOf(field); len(found) > 1 && field != FieldStatus && field != FieldAttribute && field != FieldIgnore {
			return models.Invalid("columns", "Both %s and %s are taken as %s. Choose one.", l.columnName(found[0]), l.columnName(found[1]), field)
		}
	}
	if count := len(l.columnsOf(FieldAttribute)); count > maxAttributes {
		return models.Invalid("columns", "%d columns would become attributes; the limit is %d. Ignore some of them.", count, maxAttributes)
	}
	return nil
}
