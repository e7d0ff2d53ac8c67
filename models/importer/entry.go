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

// idCell is what stands in the place of a row's chat id.
func (l Layout) idCell(row sheet.Row) string {
	i := l.idColumn()
	switch {
	case row.HasProblem() && (i < 0 || i >= len(row.Cells)):
		return row.Cell(0)
	case i < 0:
		return ""
	}
	return row.Unformatted().Cell(i)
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
	cell := l.idCell(row)
	switch {
	case row.HasProblem():
		return 0, models.Invalid("file", "%s", row.Problem.Text())
	case !l.Export && l.isTotal(row):
		return 0, models.Invalid("file", "This looks like a row of totals, not a person.")
	case l.Format != FormatWorkbook && len(row.Cells) > len(l.Columns):
		return 0, shiftedRefusal(len(row.Cells), len(l.Columns))
	case cell == sheet.Uncalculated:
		return 0, models.Invalid("chat_id", "This formula was saved without its result. Open the workbook in a spreadsheet, and save it again.")
	case noValue(cell) || len(cell) <= len("n/a") && models.MeansNothing(cell):
		cell = ""
	}
	id, err := parseChatID(cell)
	if err != nil || l.Export {
		return id, err
	}
	return id, l.checkID(id)
}

func shiftedRefusal(cells, columns int) error {
	return models.Invalid("file", "The row has %d cells and the file %d columns, so its values may have shifted. Quote a value that holds the separator.", cells, columns)
}

// checkID refuses a number that Telegram could have given out, but that far likelier is something else.
func (l Layout) checkID(id int64) error {
	switch usual := l.Columns[l.idColumn()].Digits; {
	case isClamped(id):
		return models.Invalid("chat_id", "%d is what a 32-bit column stores for any id that does not fit, so the real id is lost.", id)
	case !l.forSheet && usual >= leastIDDigits && digitsOf(id) < min(leastIDDigits, usual-1):
		return models.Invalid("chat_id", "This number is far shorter than the list's other ids, so it looks like a year or a count. If it is a chat, import it on its own.")
	}
	return nil
}

// parser turns the rows of one import into entries.
type parser struct {
	Layout
	mode Mode
	// noDetails is for a reading that needs only who is listed, and who left.
	noDetails bool
	statuses  []statusColumn
	// parsed spares it from parsing the same few languages and zones in every row.
	parsed map[fieldCell]string
}

type fieldCell struct {
	field Field
	cell  string
}

func newParser(imp Import) *parser {
	return &parser{
		Layout: imp.Layout, mode: imp.Mode, statuses: imp.Layout.statusColumns(), parsed: map[fieldCell]string{},
		noDetails: imp.Mode == ModeOptOut || imp.Stage == StageComparing || imp.Stage == StageRemoving,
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
		switch cell := row.Cell(i); {
		case !p.lacksValue(cell) && column.Field != FieldStatus:
			if err := p.take(&e, column, cell); err != nil {
				e.notes = append(e.notes, i18n.T("Left out %s: %s", p.columnName(i), models.MessageOf(err)))
			} else if clears {
				// A name or a setting such as "N/A" was read as none.
				e.cleared |= clearedByField[column.Field]
			}
		case clears && cell != sheet.Uncalculated && !sheet.IsError(cell):
			e.clear(column)
		}
	}
	return e, nil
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

func importedText(name string, noun i18n.Text, cell string, limit int) (string, error) {
	if !utf8.ValidString(cell) {
		return "", models.Invalid(name, "It is not UTF-8 text. Import the file again, and name its encoding.")
	}
	return models.OptionalText(name, noun, cell, limit)
}
