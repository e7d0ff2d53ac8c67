package importer

import (
	"cmp"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
)

// Mapping is how a person has chosen to read a file. Empty parts are detected, or stay as they are.
type Mapping struct {
	Sheet     string         `json:"sheet"`
	Encoding  string         `json:"encoding"`
	Hidden    HiddenRows     `json:"hidden"`
	Columns   []Field        `json:"columns"`
	Meanings  []ValueMeaning `json:"meanings"`
	DateOrder DateOrder      `json:"date_order"`
	// Tags go to everyone in the file. An empty list, unlike nil, takes away those that were chosen.
	Tags []string `json:"tags"`
	// MaxRemovedPercent is only for a mirror.
	MaxRemovedPercent *int `json:"max_removed_percent"`
}

func (m Mapping) checked() (_ Mapping, err error) {
	if m.Hidden != "" && m.Hidden != HiddenSkip && m.Hidden != HiddenInclude {
		return m, models.Invalid("hidden", "%.40q does not say what to do with hidden rows. Use %s or %s.", m.Hidden, HiddenSkip, HiddenInclude)
	}
	if m.DateOrder != "" && !slices.Contains(DateOrders(), m.DateOrder) {
		return m, models.Invalid("date_order", "%.40q is not an order of day, month and year. Use one of %v.", m.DateOrder, DateOrders())
	}
	if m.Encoding != "" {
		m.Encoding, err = sheet.EncodingName(m.Encoding)
	}
	return m, err
}

// Rereads reports whether a mapping names another sheet or encoding, whose columns may be others.
func (l Layout) Rereads(m Mapping) bool {
	if l.Format == FormatWorkbook {
		return m.Sheet != "" && m.Sheet != l.Sheet
	}
	return m.Encoding != "" && m.Encoding != l.Encoding
}

// mapped returns the import's layout with a person's choices applied. The rest is detected, once.
func (f importFile) mapped(imp Import, mapping Mapping) (layout Layout, err error) {
	if mapping, err = mapping.checked(); err != nil {
		return layout, err
	}
	layout = imp.Layout
	datesWere := layout.columnFor(FieldConsentDate)
	if layout.Asks == AsksMeaning {
		// It is asked again below, if values are still unclear.
		layout.clearDoubt()
	}
	described := len(mapping.Columns) > 0
	// A doubt about the sheet may have hidden one about its columns, so choosing the sheet detects them again.
	fresh := layout.Columns == nil || layout.Rereads(mapping) || layout.Asks == AsksSheet && mapping.Sheet != "" && !described
	if fresh {
		if layout, err = f.detect(layout, mapping); err != nil {
			return layout, err
		}
	}
	layout.Tags = imp.Layout.Tags
	if err := cmp.Or(layout.takeTags(mapping.Tags, imp.Mode), layout.checkMeanings(mapping.Meanings)); err != nil {
		return layout, err
	}
	if described {
		// Choosing columns does not answer a doubt about the encoding, nor one about the sheet that has only just come up.
		if layout.Asks != AsksEncoding && (layout.Asks != AsksSheet || !fresh) {
			layout.clearDoubt()
		}
		if err := layout.assign(mapping.Columns); err != nil {
			return layout, err
		}
	}
	if err := layout.checkSubscribing(imp.Mode); err != nil {
		return layout, err
	}
	for _, given := range mapping.Meanings {
		if column := &layout.Columns[given.Column-1]; !described && column.Field == FieldAttribute {
			column.Field = FieldStatus
		} else if !described && column.Also == FieldAttribute {
			column.Field, column.Also = FieldStatus, column.Field
		}
	}
	if imp.Status == StatusRunning && layout.InDoubt() {
		// It is refused for the doubt, so the whole file need not be read.
		return layout, nil
	}
	search := searchNothing
	if layout.takeHidden(mapping.Hidden) || fresh {
		search = searchPlain
	}
	if fresh && !described {
		search = searchAll
	}
	if err := layout.survey(f, imp, search); err != nil {
		return layout, err
	}
	if search == searchAll {
		layout.findExtras(imp)
	}
	if mapping.DateOrder != "" && layout.Has(FieldConsentDate) {
		layout.DateOrder = mapping.DateOrder
	} else if search != searchNothing || layout.columnFor(FieldConsentDate) != datesWere {
		if err := layout.findDateOrder(f, imp); err != nil {
			return layout, err
		}
	}
	err = layout.define(mapping.Meanings)
	if question := layout.question(); !layout.InDoubt() && !question.IsZero() {
		layout.ask(AsksMeaning, question)
	}
	return layout, err
}

// takeHidden reports whether the list has other rows now.
func (l *Layout) takeHidden(chosen HiddenRows) bool {
	if chosen == "" || l.Format != FormatWorkbook {
		return false
	}
	included := l.Hidden == HiddenInclude
	l.Hidden = chosen
	return included != (chosen == HiddenInclude)
}

// doubtRefusal refuses an upload that leaves a question, and says how to answer it.
func (l Layout) doubtRefusal() error {
	advice := map[Question]i18n.Text{
		AsksEncoding: i18n.T(`Name it with the "encoding" parameter, as in encoding=windows-1251.`),
		AsksSheet:    i18n.T(`Name one with the "sheet" parameter.`),
		AsksColumns:  i18n.T(`Correct the file, or give the field of each column with the "columns" parameter, as in columns=ignore,chat_id,first_name.`),
		AsksMeaning:  i18n.T(`Say what each value means with meaning=COLUMN:VALUE:MEANING, where MEANING is stays, left, left_topic, blocked, unreachable or skip. If the column tells nothing of who left, give it another field with the "columns" parameter.`),
	}
	return models.Invalid(string(l.Asks), "%s", i18n.Sentences(l.Doubt, advice[l.Asks]))
}
