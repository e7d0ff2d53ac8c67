package importer

import (
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
	"example.com/sluice/models/subscriber"
)

const maxColumns = sheet.MaxColumns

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
	// FieldChatType tells channels from groups.
	FieldChatType Field = "chat_type"
	// FieldStatus tells who left or blocked the bot, and FieldTopics who has the import's topic.
	FieldStatus Field = "status"
	FieldTopics Field = "topics"
	// FieldSubscribeTo names topics that the row is subscribed to.
	FieldSubscribeTo Field = "subscribe_to"
	FieldConsentDate Field = "consent_date"
	FieldTags        Field = "tags"
	FieldSource      Field = "source"
	FieldLastSource  Field = "last_source"
	FieldAttribute   Field = "attribute"
	// FieldAttributes holds several, as a JSON object.
	FieldAttributes Field = "attributes"
	FieldIgnore     Field = "ignore"
)

// Fields lists every Field, in the order in which to offer them.
func Fields() []Field {
	return []Field{
		FieldChatID, FieldFirstName, FieldLastName, FieldUsername, FieldLanguage, FieldTimezone, FieldQuietHours,
		FieldChatType, FieldTags, FieldSource, FieldLastSource, FieldConsentDate, FieldSubscribeTo,
		FieldStatus, FieldTopics, FieldAttribute, FieldAttributes, FieldIgnore,
	}
}

// Column is one column of a file.
type Column struct {
	// Heading is empty if the file gives none.
	Heading string `json:"heading"`
	Field   Field  `json:"field"`
	// Also is a second use that its heading gave it: FieldAttribute for an extra, or an extra for FieldStatus.
	Also Field `json:"also,omitempty"`
	// Attribute is the name that the column takes as FieldAttribute.
	Attribute string `json:"attribute"`
	// Digits is the usual length of those of its first values that could be chat ids.
	Digits int `json:"digits,omitempty"`
	// Samples are its first values. They go when the file does.
	Samples []string `json:"samples"`
	// Values are all that it holds, if its field has values. They too go with the file.
	Values []Value `json:"values,omitempty"`
}

// Format is the kind of a file.
type Format string

// The formats. FormatText has separators, or one id a line.
const (
	FormatText      Format = "text"
	FormatJSON      Format = "json"
	FormatJSONLines Format = "json_lines"
	FormatWorkbook  Format = "xlsx"
)

// HiddenRows says what becomes of the rows that a workbook does not show.
type HiddenRows string

// The choices. A layout has neither until a hidden row is seen or a person chooses. Until then hidden rows are skipped.
const (
	HiddenSkip    HiddenRows = "skip"
	HiddenInclude HiddenRows = "include"
)

// Label is the choice in a list of facts.
func (h HiddenRows) Label() i18n.Text {
	if h == HiddenInclude {
		return i18n.T("include")
	}
	return i18n.T("skip")
}

// Question is what a doubt is about, named as the parameter that settles it.
type Question string

// The questions.
const (
	AsksEncoding Question = "encoding"
	AsksSheet    Question = "sheet"
	AsksColumns  Question = "columns"
	AsksMeaning  Question = "meaning"
)

// Layout is how a file is read.
type Layout struct {
	Format Format `json:"format"`
	// Separator is only for FormatText; Sheet, Sheets and Hidden only for a workbook.
	Separator string     `json:"separator"`
	Sheet     string     `json:"sheet"`
	Sheets    []string   `json:"sheets"`
	Hidden    HiddenRows `json:"hidden,omitempty"`
	// Encoding is empty unless a person has named one.
	Encoding string `json:"encoding,omitempty"`
	// Export marks Sluice's own list of subscribers, whose cells mean just what they say.
	Export bool `json:"export,omitempty"`
	// SkipLines counts the title lines and the header. HeaderLine is zero if there is none.
	SkipLines  int64    `json:"skip_lines"`
	HeaderLine int64    `json:"header_line"`
	Columns    []Column `json:"columns"`
	// DateOrder is that of the consent dates, and Tags go to everyone in the file.
	DateOrder DateOrder       `json:"date_order,omitempty"`
	Tags      subscriber.Tags `json:"tags,omitempty"`
	// Doubt says what a person has to settle before the file can be imported.
	Doubt i18n.Text `json:"doubt"`
	Asks  Question  `json:"asks,omitempty"`

	// forSheet marks a broadcast's sheet. It subscribes nobody, so a number that only seems to be no chat id does no harm there.
	forSheet bool
}

// InDoubt reports whether a person has to answer a question about the file.
func (l Layout) InDoubt() bool { return !l.Doubt.IsZero() }

func (l *Layout) ask(about Question, doubt i18n.Text) { l.Asks, l.Doubt = about, doubt }

func (l *Layout) clearDoubt() { l.Asks, l.Doubt = "", i18n.Text{} }

func (l Layout) columnName(i int) i18n.Text {
	if heading := l.Columns[i].Heading; heading != "" {
		return i18n.T("%q (column %d)", heading, i+1)
	}
	return i18n.T("column %d", i+1)
}

func (l Layout) headings() []string {
	headings := make([]string, len(l.Columns))
	for i, column := range l.Columns {
		headings[i] = column.Heading
	}
	return headings
}

// idColumn is -1 until one is chosen.
func (l Layout) idColumn() int {
	for i := range l.Columns {
		if l.Columns[i].Field == FieldChatID {
			return i
		}
	}
	return -1
}

func (l Layout) columnsOf(field Field) (found []int) {
	for i, column := range l.Columns {
		if column.Field == field {
			found = append(found, i)
		}
	}
	return found
}

// assign gives each column the field that a person chose.
func (l *Layout) assign(fields []Field) error {
	if len(fields) != len(l.Columns) {
		return models.Invalid("columns", "The file has %d columns, and %d were described.", len(l.Columns), len(fields))
	}
	for i, field := range fields {
		if !slices.Contains(Fields(), field) {
			return models.Invalid("columns", "%.40q is not a field. Use one of %v.", field, Fields())
		}
		if l.Columns[i].Field != field {
			l.Columns[i].Field, l.Columns[i].Also, l.Columns[i].Values = field, "", nil
		}
	}
	for i, column := range l.Columns {
		if column.Also.isExtra() && slices.Contains(fields, column.Also) {
			l.Columns[i].Also = ""
		}
	}
	return l.checkFields()
}

func (l Layout) check() error {
	if l.InDoubt() {
		return models.Invalid("columns", "%s", l.Doubt)
	}
	return l.checkFields()
}

func (l Layout) checkFields() error {
	if l.idColumn() < 0 {
		return models.Invalid("columns", "Choose the column that holds the chat ids.")
	}
	for _, field := range Fields() {
		if found := l.columnsOf(field); len(found) > 1 && field != FieldStatus && field != FieldAttribute && field != FieldIgnore {
			return models.Invalid("columns", "Both %s and %s are taken as %s. Choose one.", l.columnName(found[0]), l.columnName(found[1]), field)
		}
	}
	if count := len(l.columnsOf(FieldAttribute)); count > subscriber.MaxAttributes && !l.Export {
		return models.Invalid("columns", "%d columns would become attributes; the limit is %d. Ignore some of them.", count, subscriber.MaxAttributes)
	}
	return nil
}
