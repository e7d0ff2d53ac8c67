package importer

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/sluice/models"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
)

// AsksRepeats is asked only of a broadcast's sheet.
const AsksRepeats Question = "repeats"

// SheetQuestion is what a person must settle before a file can be a broadcast's sheet. It is CodeInvalid.
type SheetQuestion struct {
	Asks Question
	// Doubt does not say how to answer, since a form and a script do that in different ways.
	Doubt  i18n.Text
	Layout Layout
}

func (q *SheetQuestion) Error() string { return q.Unwrap().Error() }

// Unwrap gives the refusal, which tells a script how to answer.
func (q *SheetQuestion) Unwrap() error {
	var advice i18n.Text
	switch q.Asks {
	case AsksColumns:
		advice = i18n.T(`Head the column of chat ids chat_id, or give its number with the "chat_column" parameter, as in chat_column=2.`)
	case AsksRepeats:
		advice = i18n.T(`Correct the file, or say which row counts with repeats=first, repeats=last or repeats=leave_out.`)
	default:
		return Layout{Asks: q.Asks, Doubt: q.Doubt}.doubtRefusal()
	}
	return models.Invalid(string(q.Asks), "%s", i18n.Sentences(q.Doubt, advice))
}

func conflictQuestion(layout Layout, c datasheet.Conflict) error {
	doubt := i18n.T("Chat %s has different values in lines %d and %d.", strconv.FormatInt(c.ChatID, 10), c.Line, c.OtherLine)
	if c.Chats > 1 {
		doubt = i18n.Sentences(doubt, i18n.T("In all, %d chats are repeated with different values.", c.Chats))
	}
	return &SheetQuestion{Asks: AsksRepeats, Doubt: doubt, Layout: layout}
}

// sheetLayout detects a layout as an import does, and applies the answers. Nothing is asked
// about who left, since in a sheet a status is most often an order's.
func (f importFile) sheetLayout(upload SheetUpload, mapping Mapping) (Layout, error) {
	layout, err := f.detect(Layout{}, mapping)
	if err != nil {
		return layout, err
	}
	layout.forSheet = true
	layout.takeHidden(mapping.Hidden)
	layout.allowForOrderNumbers()
	if layout.InDoubt() && (layout.Asks != AsksColumns || len(upload.Columns) == 0 && upload.ChatColumn == 0) {
		return layout, &SheetQuestion{Asks: layout.Asks, Doubt: layout.Doubt, Layout: layout}
	}
	layout.clearDoubt()
	switch {
	case len(upload.Columns) > 0:
		err = layout.assign(upload.Columns)
	case upload.ChatColumn > len(layout.Columns):
		err = models.Invalid("chat_column", "The file's columns are 1 to %d, so there is no column %d.", len(layout.Columns), upload.ChatColumn)
	case upload.ChatColumn > 0:
		layout.takeAsChatIDs(upload.ChatColumn - 1)
	}
	return layout, err
}

// allowForOrderNumbers revises an import's guess, since a sheet often has long numbers that are no chat ids.
// They cast no doubt on a column that is plainly headed as the chat id, and may be what a bare "id" heads.
func (l *Layout) allowForOrderNumbers() {
	named, chosen := headed(l.headings(), slices.Concat(chatHeadings, telegramHeadings, looseHeadings)...), l.idColumn()
	switch {
	case l.Asks == AsksColumns && len(named) == 1 && l.Columns[named[0]].headedSurely():
		l.takeAsChatIDs(named[0])
		l.clearDoubt()
	case !l.InDoubt() && l.Columns[chosen].headedAs("id"):
		for i, column := range l.Columns {
			if i != chosen && column.mayHoldChatIDs() && column.Digits >= min(l.Columns[chosen].Digits, sheet.UsualIDDigits) {
				l.askWhich(chosen, i)
				return
			}
		}
	}
}

func (l *Layout) takeAsChatIDs(column int) {
	if guessed := l.idColumn(); guessed >= 0 {
		l.Columns[guessed].Field = FieldAttribute
	}
	l.Columns[column].Field = FieldChatID
}

// usualTextWidth is how many cells most rows of a text have, with the empty ones at their end.
func (f importFile) usualTextWidth(layout Layout) (int, error) {
	if layout.Format != FormatText {
		return len(layout.Columns), nil
	}
	book, err := f.book(layout)
	if err != nil {
		return 0, err
	}
	rows, err := sample(book, "")
	var widths []int
	for _, row := range rows {
		if row.Line > layout.SkipLines {
			widths = append(widths, max(row.Width, len(layout.Columns)))
		}
	}
	if len(widths) == 0 {
		return len(layout.Columns), err
	}
	slices.Sort(widths)
	return widths[(len(widths)-1)/2], err
}

// sheetColumn is a column that a placeholder can name, with its place in the file.
type sheetColumn struct {
	datasheet.Column
	index int
	// leaving is nil unless the column may say that someone left.
	leaving *leavingReader
}

// sheetColumns are all but the chat id, those that a person chose to ignore, and those without a heading among others that have one.
func (l Layout) sheetColumns(chosen []Field) (columns []sheetColumn, err error) {
	headed := slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Heading != "" })
	for i, column := range l.Columns {
		if column.Field == FieldChatID || len(chosen) > 0 && chosen[i] == FieldIgnore || headed && column.Heading == "" {
			continue
		}
		name := cmp.Or(models.NameFromHeading(column.Heading), "column_"+strconv.Itoa(i+1))
		// Sluice's own list has "attr.status" beside "status".
		if attribute, named := namedAttribute(column.Heading); named && !slices.ContainsFunc(l.Columns, func(c Column) bool { return models.NameFromHeading(c.Heading) == attribute }) {
			name = attribute
		}
		if twin := slices.IndexFunc(columns, func(c sheetColumn) bool { return c.Name == name }); twin >= 0 {
			return nil, models.Invalid("file", "Both %s and %s would be the placeholder row.%s. Give one of them another heading.", l.columnName(columns[twin].index), l.columnName(i), name)
		}
		columns = append(columns, sheetColumn{Column: datasheet.Column{Name: name, Heading: column.Heading}, index: i, leaving: l.leavingReader(column)})
	}
	return columns, nil
}
