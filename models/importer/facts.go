package importer

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// FactStarted is the one fact that stopping or discarding an import depends on.
var FactStarted = i18n.T("the import")

// ReadingFacts say how the file is read, and so what an import of it would do.
func (i Import) ReadingFacts() models.Facts {
	var fields, meanings []string
	for n, column := range i.Layout.Columns {
		fields = append(fields, string(column.Field))
		for _, value := range column.Values {
			meanings = append(meanings, fmt.Sprintf("%d:%q:%s", n, value.Value, value.Meaning))
		}
	}
	facts := models.Facts{
		{Name: i18n.T("sheet"), Value: i.Layout.Sheet},
		{Name: i18n.T("encoding"), Value: i.Layout.Encoding},
		models.Fact{Name: i18n.T("hidden rows"), Value: string(cmp.Or(i.Layout.Hidden, HiddenSkip))}.Worded(i.Layout.Hidden.Label()),
		{Name: i18n.T("columns"), Value: strings.Join(fields, ", ")},
		models.Fact{Name: i18n.T("the order of dates"), Value: string(i.Layout.DateOrder)}.Worded(i.Layout.DateOrder.Label()),
		models.LongFact(i18n.T("the tags for everyone"), i.Layout.Tags.String()),
	}
	if i.MaxRemovedPercent != nil {
		facts = append(facts, models.Fact{Name: i18n.T("the most that it may remove"), Value: fmt.Sprintf("%d%%", *i.MaxRemovedPercent)})
	}
	// An import that has ended keeps no values.
	if !i.Ended() {
		facts = append(facts, models.LongFact(i18n.T("what the values mean"), strings.Join(meanings, "\n")))
	}
	return facts
}

// Facts are what a step on the import can depend on.
func (i Import) Facts() models.Facts {
	started := models.Fact{Name: FactStarted, Value: "not started"}.Worded(i18n.T("not started"))
	if i.Status == StatusRunning || i.Status == StatusDone {
		started = models.Fact{Name: FactStarted, Value: "started"}.Worded(i18n.T("started"))
	}
	return append(i.ReadingFacts(), started)
}
