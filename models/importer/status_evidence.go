package importer

// columnEvidence judges a column by its heading and the kinds of value in it.
type columnEvidence struct {
	headingHint
	has map[valueKind]bool
	// leavingWord is set if a value says by itself that someone left, and plainly if it does so anywhere.
	leavingWord, plainly bool
}

func newColumnEvidence(heading headingHint, values []Value) columnEvidence {
	e := columnEvidence{headingHint: heading, has: map[valueKind]bool{}}
	for _, value := range values {
		known := knownValues[valueKey(value.Value)]
		e.has[known.kind] = true
		e.leavingWord, e.plainly = e.leavingWord || known.meaning.leaves(), e.plainly || known.kind == valuePlainWord
	}
	return e
}

func (e columnEvidence) tellsWhoLeft(overflow bool) bool {
	flags := e.has[valueYes] || e.has[valueNo] || e.has[valueMark]
	dates := e.has[valueDate] && (e.yes.leaves() || e.yes == MeansStays && e.sure && e.has[valueEmpty])
	switch {
	case overflow:
		return e.insists
	case e.leavingWord:
		return e.related || e.plainly
	case !flags && !e.has[valueDate] && !e.has[valueUnknown]:
		// Nobody is said to have left, unless by an empty cell.
		return e.related && e.has[valueWord] && !e.has[valueTier]
	case e.related && e.has[valueWord]:
		// Beside "active", a word that Sluice does not know may be its opposite.
		return true
	default:
		return e.insists || e.related && (flags || dates) && (e.sure && e.yes != "" || !e.has[valueUnknown])
	}
}

// meaning is empty where a person has to say.
func (e columnEvidence) meaning(value knownValue) Meaning {
	var flagged Meaning
	switch value.kind {
	case valueEmpty:
		if e.yes.leaves() || e.leavingWord {
			return MeansStays
		}
	case valueYes, valueDate:
		flagged = e.yes
	case valueNo:
		flagged = e.no
	case valueMark:
		if e.yes.leaves() && !e.has[valueYes] {
			flagged = e.yes
		} else if e.no.leaves() && e.has[valueYes] {
			flagged = e.no
		}
	default:
		// Under "opt-out", it may be the opt-out that is "active".
		if value.meaning == MeansStays && e.yes.leaves() && !e.leavingWord {
			return ""
		}
		return value.meaning
	}
	if flagged.leaves() && !e.sure {
		return ""
	}
	return flagged
}
