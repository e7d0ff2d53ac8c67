package importer

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// valueCounter counts the different values of one column, until they are too many for a status.
type valueCounter struct {
	column int
	// topic is the import's, for a column of topics.
	topic  string
	values []Value
	// at has the index of each key, and of some spellings that were met.
	at       map[string]int
	overflow bool
}

func (c *valueCounter) count(cell string) {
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

// countValues reads the whole file, since its one leaver may be its last row.
func countValues(rows *rowCursor, columns []*valueCounter) error {
	for open := slices.Clone(columns); len(open) > 0; {
		row, err := rows.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if !rows.layout.whySkipped(row).IsZero() {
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
		open = slices.DeleteFunc(open, func(c *valueCounter) bool { return c.overflow })
	}
	return nil
}

// search is how far a survey looks for columns that tell who left.
type search int

const (
	// searchNothing is for when a person has already seen the values, and their choices stand.
	searchNothing search = iota
	// searchPlain is for columns that were named with the upload. Calling one an
	// attribute settles a doubt, but must not subscribe people who plainly left.
	searchPlain
	searchAll
)

// survey lists the values of the columns that tell who left, each with its meaning where that is plain.
func (l *Layout) survey(file importFile, imp Import, search search) error {
	var columns []*valueCounter
	for i, column := range l.Columns {
		open := column.Field == FieldAttribute && search >= searchPlain || column.Field == FieldIgnore && search == searchAll && !l.ignoresOnPurpose(i)
		switch {
		case column.Values != nil && search == searchNothing:
		case column.Field == FieldTopics && imp.Topic == "":
			return models.Invalid("columns", "This import is for every topic, so %s cannot be taken as topics.", l.columnName(i))
		case column.Field == FieldTopics, open && column.headedAs("topics") && l.listsTopics() && imp.Topic != "":
			columns = append(columns, &valueCounter{column: i, topic: imp.Topic, values: []Value{{Value: imp.Topic}}, at: map[string]int{imp.Topic: 0}})
		case column.Field == FieldStatus, open && l.mayTellWhoLeft(column):
			columns = append(columns, &valueCounter{column: i, at: map[string]int{}})
		}
	}
	if len(columns) == 0 {
		return nil
	}
	rows, err := file.rows(*l)
	if err == nil {
		err = countValues(rows, columns)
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
	heading := hintOf(column.Heading)
	return !named && !heading.foreign && (heading.related || !l.Export)
}

// keepMeanings carries the meanings that a person gave over to values that were counted anew.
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

func (c *valueCounter) describe(column *Column, imp Import) {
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
	evidence := newColumnEvidence(hintOf(column.Heading), c.values)
	if column.Field != FieldStatus && !evidence.tellsWhoLeft(c.overflow) {
		return
	}
	column.Field = FieldStatus
	if c.overflow {
		return
	}
	for i, value := range c.values {
		c.values[i].Meaning = imp.narrow(value, evidence.meaning(knownValues[valueKey(value.Value)]))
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
