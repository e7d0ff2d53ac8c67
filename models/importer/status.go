package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Meaning is what a value in a column says of a person. Empty is unclear.
type Meaning string

// The meanings. A row that is skipped subscribes nobody, and is no opt-out.
const (
	MeansStays       Meaning = "stays"
	MeansLeft        Meaning = "left"
	MeansLeftTopic   Meaning = "left_topic"
	MeansBlocked     Meaning = "blocked"
	MeansUnreachable Meaning = "unreachable"
	MeansSkip        Meaning = "skip"
)

// Meanings lists every Meaning, in the order in which to offer them.
func Meanings() []Meaning {
	return []Meaning{MeansStays, MeansLeft, MeansLeftTopic, MeansBlocked, MeansUnreachable, MeansSkip}
}

func (m Meaning) leaves() bool { return m != "" && m != MeansStays && m != MeansSkip }

const (
	maxStatusValues = 50
	// anyDate stands for all the dates of a column, and otherTopics for each list of topics without the import's.
	anyDate     = "(a date)"
	otherTopics = "(only other topics)"
)

var otherTopicsKey = valueKey(otherTopics)

// Value is one of the different values in a column that tells who left.
type Value struct {
	Value   string  `json:"value"`
	Rows    int64   `json:"rows"`
	Meaning Meaning `json:"meaning"`
}

// ValueMeaning is the meaning that a person gives a value. Column counts from 1.
type ValueMeaning struct {
	Column  int     `json:"column"`
	Value   string  `json:"value"`
	Meaning Meaning `json:"meaning"`
}

// HasValues reports whether each value of such a column has a meaning.
func (f Field) HasValues() bool { return f == FieldStatus || f == FieldTopics }

// valueIndex finds a value however it is spelt, or returns -1.
func (c Column) valueIndex(value string) int {
	key := valueKey(value)
	return slices.IndexFunc(c.Values, func(v Value) bool { return valueKey(v.Value) == key })
}

// define applies the meanings that a person gave. A value that the file lacks is
// ignored, so a script can send the same meanings with every file.
func (l *Layout) define(meanings []ValueMeaning) error {
	for _, given := range meanings {
		column := l.Columns[given.Column-1]
		if !column.Field.HasValues() {
			return models.Invalid("meanings", `A meaning is given for %s, which is taken as %s. Take it as "status".`, l.columnName(given.Column-1), column.Field)
		}
		if i := column.valueIndex(given.Value); i >= 0 {
			column.Values[i].Meaning = given.Meaning
		}
	}
	return nil
}

func (l Layout) checkMeanings(meanings []ValueMeaning) error {
	if limit := maxColumns * maxStatusValues; len(meanings) > limit {
		return models.Invalid("meanings", "There are %d meanings; the limit is %d.", len(meanings), limit)
	}
	for _, given := range meanings {
		if given.Column < 1 || given.Column > len(l.Columns) {
			return models.Invalid("meanings", "A meaning is given for column %d, and the file's columns are 1 to %d.", given.Column, len(l.Columns))
		}
		if !slices.Contains(Meanings(), given.Meaning) {
			return models.Invalid("meanings", "%.40q is not a meaning. Use one of %v.", given.Meaning, Meanings())
		}
	}
	return nil
}

// question asks about the first column whose values are unclear, if there is one.
func (l Layout) question() i18n.Text {
	for i, column := range l.Columns {
		if column.Field.HasValues() && len(column.Values) == 0 {
			return i18n.T("Sluice cannot tell from %s who left: it has more than %d different values.", l.columnName(i), maxStatusValues)
		}
		var unclear i18n.Text
		for _, value := range column.Values {
			switch {
			case value.Meaning != "":
			case unclear.IsZero():
				unclear = value.phrase()
			default:
				unclear = i18n.Or(unclear, value.phrase())
			}
		}
		if !unclear.IsZero() {
			return i18n.T("Sluice cannot tell whether people have left where %s holds %s.", l.columnName(i), unclear)
		}
	}
	return i18n.Text{}
}

// Label is the value as a table shows it.
func (v Value) Label() i18n.Text {
	switch v.Value {
	case "":
		return i18n.T("(empty)")
	case anyDate:
		return i18n.T("(a date)")
	case otherTopics:
		return i18n.T("(only other topics)")
	default:
		return i18n.Verbatim(v.Value)
	}
}

// phrase is the value inside a sentence.
func (v Value) phrase() i18n.Text {
	switch v.Value {
	case "":
		return i18n.T("nothing")
	case anyDate:
		return i18n.T("a date")
	default:
		return i18n.T("%q", v.Value)
	}
}

// listing is what a row's columns say of a person, each thing with its date if
// the file gives one. Where they disagree, the person stays out.
type listing map[Meaning]time.Time

func (l listing) says(meaning Meaning) bool {
	_, said := l[meaning]
	return said
}

func (l listing) leaves() bool {
	for meaning := range l {
		if meaning.leaves() {
			return true
		}
	}
	return false
}

func (l listing) keepsOut() bool { return len(l) > 1 || len(l) == 1 && !l.says(MeansStays) }

// statusColumn reads the cells of a column whose values have meanings.
type statusColumn struct {
	index int
	// topic is the import's, for a column of topics.
	topic    string
	meanings map[string]Meaning
	// tiered says that some value sorts the people who stay, as "trial" does.
	tiered bool
}

func (l Layout) statusColumns() (columns []statusColumn) {
	for i, column := range l.Columns {
		if !column.Field.HasValues() {
			continue
		}
		reader := statusColumn{index: i, meanings: map[string]Meaning{}}
		for _, value := range column.Values {
			reader.meanings[valueKey(value.Value)] = value.Meaning
			reader.tiered = reader.tiered || knownValues[valueKey(value.Value)].kind == valueTier
			if column.Field == FieldTopics && value.Value != otherTopics {
				reader.topic = value.Value
			}
		}
		columns = append(columns, reader)
	}
	return columns
}

// read adds what a cell says to a listing, and returns the cell's key.
func (c statusColumn) read(cell string, into listing) string {
	if c.topic != "" {
		cell = amongTopics(cell, c.topic)
	}
	key := valueKey(cell)
	// Every value has been given a meaning. Were one to lack it, nobody should be written to.
	meaning := cmp.Or(c.meanings[key], MeansSkip)
	var when time.Time
	if key == anyDate {
		when, _ = latestMoment(cell)
	}
	if !into.says(meaning) || when.After(into[meaning]) {
		into[meaning] = when
	}
	return key
}

// amongTopics returns the topic if the cell lists it, and otherwise otherTopics.
func amongTopics(cell, topic string) string {
	listed := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(" ,;|\n", r) })
	if slices.ContainsFunc(listed, func(key string) bool { return strings.EqualFold(key, topic) }) {
		return topic
	}
	return otherTopics
}
