package importer

import (
	"slices"
	"strings"
)

// leavingReader judges each cell of a sheet's column by itself, and knows only what is plain.
// Whatever an import would ask about is just a value here.
type leavingReader struct {
	heading headingHint
	// judged spares it from reading the same few words in every row.
	judged map[string]bool
}

func (l Layout) leavingReader(column Column) *leavingReader {
	if !l.mayTellWhoLeft(column) {
		return nil
	}
	return &leavingReader{heading: hintOf(column.Heading), judged: map[string]bool{}}
}

func (r *leavingReader) saysLeft(cell string) bool {
	// Under other headings only a word can say so, which spares the codes and the links of a million rows.
	if r == nil || cell == "" || !r.heading.related && (len(cell) > longestLeavingWord || strings.ContainsAny(cell, "0123456789@")) {
		return false
	}
	left, met := r.judged[cell]
	if !met {
		if left = r.judge(cell); len(r.judged) < 4*maxStatusValues && len(cell) <= longestLeavingWord {
			r.judged[cell] = left
		}
	}
	return left
}

// longestLeavingWord is in bytes.
const longestLeavingWord = 64

func (r *leavingReader) judge(cell string) bool {
	key := valueKey(cell)
	value, heading := knownValues[key], r.heading
	// Under "left", a 1 or a date may be what remains of a credit or a trial.
	numberTells := heading.insists || !strings.ContainsAny(cell, "0123456789")
	switch value.kind {
	case valuePlainWord:
		// A card or a parcel may be "blocked" too, and only a person is "unsubscribed".
		return heading.related || value.meaning == MeansLeft
	case valueWord:
		// Under "status", an "inactive" customer may be the very one to write to.
		return heading.related && slices.Contains([]string{"stop", "стоп", "left", "notsubscribed"}, key) ||
			value.meaning.leaves() && heading.sure && heading.yes.leaves()
	case valueYes, valueDate, valueMark:
		return heading.sure && heading.yes.leaves() && numberTells
	case valueNo:
		return heading.sure && heading.no.leaves()
	default:
		return false
	}
}
