package importer

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/subscriber"
)

// exportColumn is a column of Sluice's own list, with the field that an import takes it for.
type exportColumn struct {
	heading string
	field   Field
	cell    func(subscriber.Subscriber) string
}

var exportColumns = []exportColumn{
	{"chat_id", FieldChatID, func(s subscriber.Subscriber) string { return strconv.FormatInt(s.ChatID, 10) }},
	{"status", FieldStatus, func(s subscriber.Subscriber) string { return string(s.Status) }},
	// A survey makes it FieldTopics if anyone has the import's topic.
	{"topics", FieldIgnore, func(s subscriber.Subscriber) string { return strings.Join(s.Topics, " ") }},
	{"first_name", FieldFirstName, func(s subscriber.Subscriber) string { return s.FirstName }},
	{"last_name", FieldLastName, func(s subscriber.Subscriber) string { return s.LastName }},
	{"username", FieldUsername, func(s subscriber.Subscriber) string { return s.Username }},
	{"language", FieldLanguage, func(s subscriber.Subscriber) string { return s.Language }},
	{"timezone", FieldTimezone, func(s subscriber.Subscriber) string { return s.Timezone }},
	{"quiet_hours", FieldQuietHours, func(s subscriber.Subscriber) string { return s.QuietHours }},
	{"chat_type", FieldChatType, func(s subscriber.Subscriber) string { return string(s.ChatType) }},
	{"created_at", FieldIgnore, func(s subscriber.Subscriber) string { return s.CreatedAt.UTC().Format(time.RFC3339) }},
}

// extraColumns follow them. An earlier export lacks these, and may have attributes under their headings.
var extraColumns = []exportColumn{
	{"tags", FieldTags, func(s subscriber.Subscriber) string { return s.Tags.String() }},
	{"source", FieldSource, func(s subscriber.Subscriber) string { return s.Source }},
	{"last_source", FieldLastSource, func(s subscriber.Subscriber) string { return s.LastSource }},
	{"joined_at", FieldConsentDate, joinedCell},
}

var allExportColumns = slices.Concat(exportColumns, extraColumns)

// joinedCell is one date if all of a chat's topics share it, and otherwise KEY=DATE for each.
func joinedCell(s subscriber.Subscriber) string {
	var dates, keyed []string
	for _, key := range slices.Sorted(maps.Keys(s.Joined)) {
		date := s.Joined[key].UTC().Format(time.RFC3339)
		dates, keyed = append(dates, date), append(keyed, key+"="+date)
	}
	if len(slices.Compact(dates)) == 1 {
		return dates[0]
	}
	return strings.Join(keyed, ", ")
}

// maxAttributeColumns keeps an export within the columns that an import takes.
const maxAttributeColumns = 150

func exportHeadings() []string {
	headings := make([]string, len(allExportColumns))
	for i, column := range allExportColumns {
		headings[i] = column.heading
	}
	return headings
}

// isExport knows Sluice's own list, in whatever order its columns now stand.
func isExport(headings []string) bool { return hasColumns(headings, exportColumns) }

func (l Layout) isWholeExport() bool { return l.Export && hasColumns(l.headings(), extraColumns) }

func hasColumns(headings []string, columns []exportColumn) bool {
	return !slices.ContainsFunc(columns, func(c exportColumn) bool { return len(headed(headings, headingKey(c.heading))) != 1 })
}

func exportedField(heading string) (Field, bool) {
	key := headingKey(heading)
	if i := slices.IndexFunc(exportColumns, func(c exportColumn) bool { return headingKey(c.heading) == key }); i >= 0 {
		return exportColumns[i].field, true
	}
	return FieldAttributes, key == string(FieldAttributes)
}

// attributeHeading is the attribute's name, unless an import would take that for something else.
func attributeHeading(name string) string {
	own := slices.ContainsFunc(extraColumns, func(c exportColumn) bool { return headingKey(c.heading) == headingKey(name) })
	if _, taken := exportedField(name); taken || own || hintOf(name).related {
		return models.AttributePrefix + name
	}
	return name
}

// ListFile lays out a list of subscribers as a file that an import reads back, with a column for each attribute.
type ListFile struct {
	attributes []string
	// overflows says that a last column holds, as JSON, the attributes that have none.
	overflows bool
}

// NewListFile returns the layout for the subscribers of a filter.
func NewListFile(ctx context.Context, subscribers *subscriber.Store, actor account.Actor, botID int64, filter subscriber.Filter) (file ListFile, err error) {
	if file.attributes, err = subscribers.CommonAttributes(ctx, actor, botID, filter, maxAttributeColumns+1); err != nil {
		return file, err
	}
	file.overflows = len(file.attributes) > maxAttributeColumns
	file.attributes = slices.Sorted(slices.Values(file.attributes[:min(len(file.attributes), maxAttributeColumns)]))
	return file, nil
}

// Headings is the first row.
func (f ListFile) Headings() []string {
	headings := exportHeadings()
	for _, name := range f.attributes {
		headings = append(headings, attributeHeading(name))
	}
	if f.overflows {
		headings = append(headings, string(FieldAttributes))
	}
	return headings
}

// Row has a cell for each heading.
func (f ListFile) Row(s subscriber.Subscriber) []string {
	row := make([]string, 0, len(allExportColumns)+len(f.attributes)+1)
	for _, column := range allExportColumns {
		row = append(row, column.cell(s))
	}
	for _, name := range f.attributes {
		row = append(row, s.Attributes[name])
	}
	if !f.overflows {
		return row
	}
	rest := subscriber.Attributes{}
	maps.Copy(rest, s.Attributes)
	maps.DeleteFunc(rest, func(name, _ string) bool { return slices.Contains(f.attributes, name) })
	encoded, _ := json.Marshal(rest) // Strings always encode.
	return append(row, string(encoded))
}
