package importer

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/sluice/models"
)

// FactStarted is the one fact that stopping or discarding an import depends on.
const FactStarted models.FactName = "the import"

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
		{Name: "sheet", Value: i.Layout.Sheet},
		{Name: "encoding", Value: i.Layout.Encoding},
		{Name: "hidden rows", Value: string(cmp.Or(i.Layout.Hidden, HiddenSkip))},
		{Name: "columns", Value: strings.Join(fields, ", ")},
	}
	// The values go with the file.
	if !i.Ended() {
		facts = append(facts, models.LongFact("what the values mean", strings.Join(meanings, "\n")))
	}
	return facts
}

// Facts are what a step on the import can depend on.
func (i Import) Facts() models.Facts {
	started := models.Fact{Name: FactStarted, Value: "not started"}
	if i.Status == StatusRunning || i.Status == StatusDone {
		started.Value = "started"
	}
	return append(i.ReadingFacts(), started)
}
