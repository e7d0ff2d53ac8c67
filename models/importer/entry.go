package importer

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
	"example.com/sluice/models/subscriber"
)

// entry is a good row. An empty detail is one that the file does not give.
type entry struct {
	line, chatID                                                  int64
	firstName, lastName, username, language, timezone, quietHours string
	channel                                                       bool
	// cleared are the details that a mirror's row gives even if they are empty. For an attribute that is an empty value.
	cleared subscriber.Detail
	// elsewhere says that the row lists the chat's topics, and the import's is not among them.
	elsewhere  bool
	attributes subscriber.Attributes
	// extras is nil if the row has none.
	extras *extras
	// listing is nil if the file does not tell who left.
	listing listing
	// notes say which cells were left out, and why.
	notes []i18n.Text
}

// noValue knows how databases, programs and spreadsheets write that there is
// none. Case matters: Nan and Nil are names.
func noValue(cell string) bool {
	switch cell {
	case "", "NULL", "null", `\N`, "None", "nan", "NaN", "NaT", "<NA>", "<nil>", "undefined", sheet.Uncalculated:
		return true
	}
	return sheet.IsError(cell)
}

func (l Layout) lacksValue(cell string) bool { return cell == "" || !l.Export && noValue(cell) }

// parser turns the rows of one import into entries.
type parser struct {
	Layout
	mode Mode
	// noDetails is for a reading that needs only who is listed, and who left.
	noDetails bool
	statuses  []statusColumn
	// parsed spares it from parsing the same few languages and zones in every row.
	parsed      map[fieldCell]string
	topics      []bot.Topic
	calendar    calendar
	wholeExport bool
}

type fieldCell struct {
	field Field
	cell  string
}

func newParser(imp Import) *parser {
	return &parser{
		Layout: imp.Layout, mode: imp.Mode, statuses: imp.Layout.statusColumns(), parsed: map[fieldCell]string{},
		noDetails: imp.Mode == ModeOptOut || imp.Stage == StageComparing || imp.Stage == StageRemoving,
		topics:    imp.topics, calendar: calendar{imp.Layout.DateOrder, imp.zone, imp.CreatedAt}, wholeExport: imp.Layout.isWholeExport(),
	}
}

// parse reads a row. Its error is the reason for rejecting it; a bad detail costs only its cell.
func (p *parser) parse(row sheet.Row) (e entry, err error) {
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
		key := status.read(row.Cell(status.index), e.listing)
		e.elsewhere = e.elsewhere || status.topic != "" && key == otherTopicsKey && status.meanings[key] == MeansSkip
		value := knownValues[key]
		// Such a column is a plain attribute on a night when nobody has left, and a mirror must store the same on every night.
		mirrored := status.tiered && p.mode == ModeMirror
		if status.topic == "" && (mirrored || value.kind == valueTier || value.kind == valueUnknown || value.meaning.leaves()) {
			tiers = append(tiers, status.index)
		}
	}
	// A leaver's details are not stored.
	if e.listing.keepsOut() || p.noDetails {
		return e, nil
	}
	// The cells that a short row lacks are not empty: the file may have been cut off there.
	clears := p.mode == ModeMirror && !p.isShort(row)
	for i, column := range p.Columns {
		if slices.Contains(tiers, i) {
			// A status such as "trial" says more than that the person stays.
			column.Field = FieldAttribute
		}
		p.parseCell(&e, i, column, row.Cell(i), clears)
		if column.Also != "" {
			column.Field = column.Also
			p.parseCell(&e, i, column, row.Cell(i), clears)
		}
	}
	return e, nil
}

func (p *parser) parseCell(e *entry, i int, column Column, cell string, clears bool) {
	switch {
	case !p.lacksValue(cell) && column.Field != FieldStatus:
		err := p.take(e, column, cell)
		switch {
		case err != nil && (column.Field == FieldTags || column.Field == FieldSubscribeTo):
			e.notes = append(e.notes, i18n.T("Not all of %s was taken: %s", p.columnName(i), models.MessageOf(err)))
		case err != nil:
			e.notes = append(e.notes, i18n.T("Left out %s: %s", p.columnName(i), models.MessageOf(err)))
		case clears:
			// A name or a setting such as "N/A" was read as none.
			e.cleared |= clearedByField[column.Field]
		}
	case clears && cell != sheet.Uncalculated && !sheet.IsError(cell):
		e.clear(column)
	}
}

var clearedByField = map[Field]subscriber.Detail{
	FieldFirstName: subscriber.DetailFirstName, FieldLastName: subscriber.DetailLastName, FieldUsername: subscriber.DetailUsername,
	FieldLanguage: subscriber.DetailLanguage, FieldTimezone: subscriber.DetailTimezone, FieldQuietHours: subscriber.DetailQuietHours,
}

// clear notes that a column gives no value. Nor does a status that only says who stays, though it may once have said "trial".
func (e *entry) clear(column Column) {
	e.cleared |= clearedByField[column.Field]
	if (column.Field == FieldAttribute || column.Field == FieldStatus) && e.attributes[column.Attribute] == "" {
		e.setAttribute(column.Attribute, "")
	}
}

// The nouns of refusals are made once, and not for every cell.
var (
	nounFirstName = i18n.T("first name")
	nounLastName  = i18n.T("last name")
	nounUsername  = i18n.T("username")
	nounValue     = i18n.T("value")
)

func (p *parser) take(e *entry, column Column, cell string) (err error) {
	switch column.Field {
	case FieldChatID, FieldStatus, FieldTopics, FieldIgnore:
	case FieldFirstName:
		e.firstName, err = p.name("first name", nounFirstName, cell)
	case FieldLastName:
		e.lastName, err = p.name("last name", nounLastName, cell)
	case FieldUsername:
		e.username, err = p.name("username", nounUsername, strings.TrimPrefix(cell, "@"))
	case FieldLanguage:
		e.language, err = p.setting(column.Field, cell, func(cell string) (string, error) { return models.ParseLanguage("language", cell) })
	case FieldTimezone:
		e.timezone, err = p.setting(column.Field, cell, bot.ParseZone)
	case FieldQuietHours:
		e.quietHours, err = p.setting(column.Field, cell, func(cell string) (string, error) {
			hours, err := bot.ParseQuietHours(cell)
			return string(hours), err
		})
	case FieldChatType:
		e.channel = e.chatID < 0 && strings.EqualFold(cell, string(subscriber.Channel))
	case FieldTags, FieldSource, FieldLastSource, FieldSubscribeTo, FieldConsentDate:
		err = p.takeExtra(e, column.Field, cell)
	case FieldAttribute:
		err = e.takeAttribute(column.Attribute, cell)
	case FieldAttributes:
		err = e.takeAttributes(cell, p.mode == ModeMirror)
	}
	return err
}

func (p *parser) name(field string, noun i18n.Text, cell string) (string, error) {
	if !p.Export && strings.EqualFold(cell, "n/a") {
		return "", nil
	}
	return importedText(field, noun, cell, subscriber.MaxNameLength)
}

func (p *parser) setting(field Field, cell string, parse func(string) (string, error)) (string, error) {
	value, known := p.parsed[fieldCell{field, cell}]
	if known || models.MeansNothing(cell) {
		return value, nil
	}
	value, err := parse(cell)
	if err != nil {
		return "", err
	}
	p.parsed[fieldCell{field, cell}] = value
	return value, nil
}

func (e *entry) takeAttribute(name, cell string) error {
	value, err := importedText("value", nounValue, cell, subscriber.MaxAttributeValue)
	if err == nil && value != "" {
		e.setAttribute(name, value)
	}
	return err
}

func (e *entry) setAttribute(name, value string) {
	if e.attributes == nil {
		e.attributes = subscriber.Attributes{}
	}
	e.attributes[name] = value
}

// takeAttributes reads a JSON object. It keeps the good ones, and tells of one that is not.
func (e *entry) takeAttributes(cell string, clears bool) (err error) {
	var given subscriber.Attributes
	if json.Unmarshal([]byte(cell), &given) != nil {
		return models.Invalid("attributes", `It is not an object of plain values, such as {"plan": "pro"}.`)
	}
	for name, value := range given {
		refusal := models.CheckAttributeName("attributes", name)
		if refusal == nil && value == "" && clears {
			e.clear(Column{Field: FieldAttribute, Attribute: name})
		} else if refusal == nil {
			refusal = e.takeAttribute(name, value)
		}
		if refusal != nil {
			err = refusal
		}
	}
	return err
}

var errNotText = models.Invalid("file", "It is not UTF-8 text. Import the file again, and name its encoding.")

func importedText(name string, noun i18n.Text, cell string, limit int) (string, error) {
	if !utf8.ValidString(cell) {
		return "", errNotText
	}
	return models.OptionalText(name, noun, cell, limit)
}
