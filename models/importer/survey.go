package importer

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// census counts the different values of one column, until they are too many for a status.
type census struct {
	column int
	// topic is the import's, for a column of topics.
	topic  string
	values []Value
	// at has the index of each key, and of some spellings that were met.
	at       map[string]int
	overflow bool
}

func (c *census) count(cell string) {
	if c.topic != "" {
		cell = amongTopics(cell, c.topic)
	}
	i, met := c.at[cell]
	if !met {
		key := valueKey(cell)
		if i, met = c.at[key]; !met {
			i = len(c.values)
			c.values, c.at[key] = append(c.values, Value{Value: shownValue(cell, key)}), i
			c.overflow = len(c.values) > maxStatusValues
		}
		if key != anyDate && len(c.at) < 4*maxStatusValues {
			c.at[cell] = i
		}
	}
	c.values[i].Rows++
}

func shownValue(cell, key string) string {
	if key == "" || key == anyDate {
		return key
	}
	return models.Storable(cell, subscriber.MaxQuoted)
}

// takeCensus reads the whole file, since its one leaver may be its last row.
func takeCensus(rows *rowCursor, columns []*census) error {
	for open := slices.Clone(columns); len(open) > 0; {
		row, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if rows.layout.whySkipped(row) != "" {
			continue
		}
		// A row of totals, say, tells nothing of anybody.
		_, err = rows.layout.chatIDOf(row)
		for _, c := range open {
			if err == nil || rows.layout.idColumn() < 0 {
				c.count(row.Cell(c.column))
			} else {
				c.countDoubtful(rows.layout, row)
			}
		}
		open = slices.DeleteFunc(open, func(c *census) bool { return c.overflow })
	}
	return nil
}

// search is how far a survey looks for columns that tell who left.
type search int

const (
	// searchNothing follows a person who has seen the values.
	searchNothing search = iota
	// searchPlain is for columns that were named with the upload. Calling one an
	// attribute settles a doubt, but must not subscribe people who plainly left.
	searchPlain
	searchAll
)

// survey lists the values of the columns that tell who left, each with its meaning where that is plain.
func (l *Layout) survey(file importFile, imp Import, search search) error {
	var columns []*census
	for i, column := range l.Columns {
		open := column.Field == FieldAttribute && search >= searchPlain || column.Field == FieldIgnore && search == searchAll && !l.ignoresOnPurpose(i)
		switch {
		case column.Values != nil && search == searchNothing:
		case column.Field == FieldTopics && imp.Topic == "":
			return models.Invalid("columns", "This import is for every topic, so %s cannot be taken as topics.", l.columnName(i))
		case column.Field == FieldTopics, open && column.headedAs("topics") && l.listsTopics() && imp.Topic != "":
			columns = append(columns, &census{column: i, topic: imp.Topic, values: []Value{{Value: imp.Topic}}, at: map[string]int{imp.Topic: 0}})
		case column.Field == FieldStatus, open && l.mayTellWhoLeft(column):
			columns = append(columns, &census{column: i, at: map[string]int{}})
		}
	}
	if len(columns) == 0 {
		return nil
	}
	rows, err := file.rows(*l)
	if err == nil {
		err = takeCensus(rows, columns)
	}
	if err != nil {
		return err
	}
	for _, c := range columns {
		column := l.Columns[c.column]
		c.describe(&column, imp)
		column.keepMeanings(l.Columns[c.column])
		plain := slices.ContainsFunc(column.Values, func(v Value) bool { return v.Meaning.leaves() || v.Meaning == MeansSkip })
		if plain || search == searchAll || l.Columns[c.column].Field.HasValues() {
			l.Columns[c.column] = column
		}
	}
	return nil
}

// mayTellWhoLeft spares the attributes of an export, which are known to be just that. A column that a person added to it may still tell.
func (l Layout) mayTellWhoLeft(column Column) bool {
	_, named := namedAttribute(column.Heading)
	heading := senseOf(column.Heading)
	return !named && !heading.foreign && (heading.related || !l.Export)
}

// keepMeanings carries a person's word over to values that were counted anew.
func (c Column) keepMeanings(before Column) {
	for _, value := range before.Values {
		if i := c.valueIndex(value.Value); i >= 0 && value.Meaning != "" {
			c.Values[i].Meaning = value.Meaning
		}
	}
}

// listsTopics knows what is left of Sluice's own list of subscribers, even with few of its columns.
func (l Layout) listsTopics() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Attribute == name })
	}
	return has("chat_id") && has("status") && has("topics")
}

func (c *census) describe(column *Column, imp Import) {
	if c.topic != "" {
		// Someone who left this topic and kept another is "active" in an export.
		// A file in which nobody has the topic is meant to start it.
		others := MeansSkip
		if imp.Mode == ModeOptOut {
			others = MeansLeftTopic
		}
		if c.values[0].Rows > 0 || column.Field == FieldTopics {
			column.Field, column.Values = FieldTopics, c.values
			for i := range c.values {
				c.values[i].Meaning = others
			}
			c.values[0].Meaning = MeansStays
		}
		return
	}
	if len(c.values) == 0 {
		c.values = []Value{{}}
	}
	reading := newReading(senseOf(column.Heading), c.values)
	if column.Field != FieldStatus && !reading.tellsWhoLeft(c.overflow) {
		return
	}
	column.Field = FieldStatus
	if c.overflow {
		return
	}
	for i, value := range c.values {
		c.values[i].Meaning = imp.narrow(value, reading.meaning(knownValues[valueKey(value.Value)]))
	}
	slices.SortStableFunc(c.values, func(a, b Value) int { return cmp.Compare(b.Rows, a.Rows) })
	column.Values = c.values
}

// narrow fits a meaning to a list of opt-outs, where it is unclear whether an
// empty cell marks someone who stays, or only lacks a date.
func (i Import) narrow(value Value, meaning Meaning) Meaning {
	switch {
	case i.Mode != ModeOptOut:
		return meaning
	case value.Value == "":
		return ""
	case meaning == MeansLeft && i.TopicID != subscriber.EveryTopic:
		return MeansLeftTopic
	default:
		return meaning
	}
}

// reading judges a column by its heading and the kinds of value in it.
type reading struct {
	sense
	has map[valueKind]bool
	// leavingWord is set if a value says by itself that someone left, and plainly if it does so anywhere.
	leavingWord, plainly bool
}

func newReading(heading sense, values []Value) reading {
	r := reading{sense: heading, has: map[valueKind]bool{}}
	for _, value := range values {
		known := knownValues[valueKey(value.Value)]
		r.has[known.kind] = true
		r.leavingWord, r.plainly = r.leavingWord || known.meaning.leaves(), r.plainly || known.kind == valuePlainWord
	}
	return r
}

func (r reading) tellsWhoLeft(overflow bool) bool {
	flags := r.has[valueYes] || r.has[valueNo] || r.has[valueMark]
	dates := r.has[valueDate] && (r.yes.leaves() || r.yes == MeansStays && r.sure && r.has[valueEmpty])
	switch {
	case overflow:
		return r.insists
	case r.leavingWord:
		return r.related || r.plainly
	case !flags && !r.has[valueDate] && !r.has[valueUnknown]:
		// Nobody is said to have left, unless by an empty cell.
		return r.related && r.has[valueWord] && !r.has[valueTier]
	case r.related && r.has[valueWord]:
		// Beside "active", a word that Sluice does not know may be its opposite.
		return true
	default:
		return r.insists || r.related && (flags || dates) && (r.sure && r.yes != "" || !r.has[valueUnknown])
	}
}

// meaning is empty where a person has to say.
func (r reading) meaning(value knownValue) Meaning {
	var flagged Meaning
	switch value.kind {
	case valueEmpty:
		if r.yes.leaves() || r.leavingWord {
			return MeansStays
		}
	case valueYes, valueDate:
		flagged = r.yes
	case valueNo:
		flagged = r.no
	case valueMark:
		if r.yes.leaves() && !r.has[valueYes] {
			flagged = r.yes
		} else if r.no.leaves() && r.has[valueYes] {
			flagged = r.no
		}
	default:
		// Under "opt-out", it may be the opt-out that is "active".
		if value.meaning == MeansStays && r.yes.leaves() && !r.leavingWord {
			return ""
		}
		return value.meaning
	}
	if flagged.leaves() && !r.sure {
		return ""
	}
	return flagged
}
