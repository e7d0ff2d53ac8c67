package subscriber

import (
	"cmp"
	"slices"
)

// undoOptOut takes back the file's word that the person left or is out of reach, if that was asked for.
// It goes back to the choices that were there before, so an opt-out of the person's own comes back with them.
func (c *undoneChat) undoOptOut(counts *UndoCounts) {
	fileSaid := func(e pastEntry) bool { return e.fileSaid }
	takenBack := func(e pastEntry) bool { return c.byUndo(e) && len(e.replaced.Choices) > 0 }
	if !slices.ContainsFunc(c.past, fileSaid) || slices.ContainsFunc(c.past, takenBack) {
		return
	}
	if c.leaves(cmp.Or(thePerson.onlyIf(c.Undo.Whole && c.choseSinceOptOut() || c.blockedSince() || !slices.ContainsFunc(c.past, c.stillOut)), c.mentionedBy(fieldLeft))) {
		return
	}
	if !c.Undo.OptOuts || !c.Undo.Whole {
		counts.OptOutsKept, c.optOutKept = counts.OptOutsKept+1, true
		return
	}
	counts.OptOutsTakenBack++
	c.restoreChoices(c.restoreReach())
	for _, topicID := range c.topicsOf(fileSaid) {
		if before, since := c.aroundImport(topicID); before.kind == HistorySubscribed && !c.leaves(cmp.Or(since, c.keptOutBy(topicID))) {
			c.edit.give(topicID)
		}
	}
}

// choseSinceOptOut reports whether the person has removed the import's mark, even if a later row of the file has set it again.
func (c *undoneChat) choseSinceOptOut() bool {
	mark, timesSet := subjectUndoableImport(c.Undo.ImportID), 0
	for _, e := range c.past {
		if _, set := e.replaced.Choices[mark]; set {
			timesSet++
		}
	}
	return timesSet > 1 || !c.row.Choices.has(mark)
}

// stillOut reports whether an entry is the file's word that the person left, and holds now.
func (c *undoneChat) stillOut(e pastEntry) bool {
	switch {
	case !e.fileSaid:
		return false
	case e.isOfReach():
		return c.row.Reach != Reachable
	case e.topicID == EveryTopic:
		return c.row.Choices.leftAll()
	}
	return c.row.Choices.optedOut(e.topicID)
}

func (e pastEntry) isOfReach() bool {
	return e.kind == HistoryBlocked || e.kind == HistoryUnreachable || e.kind == HistoryRestored
}

// restoreReach goes back to the reach before the import, and reports whether it did: the file's word must be the last on it.
func (c *undoneChat) restoreReach() (restored bool) {
	was := Reachable
	for _, e := range c.past {
		switch {
		case !e.isOfReach():
		case e.fileSaid:
			restored = true
		case restored && e.source != SourceImport:
			return false
		case restored:
		case e.kind == HistoryRestored:
			was = Reachable
		default:
			was = Reach(e.kind)
		}
	}
	if restored {
		c.edit.SetReach(was)
	}
	return restored
}

// restoreChoices goes through the import's entries from the last, so that the earliest choice is the one that stays.
func (c *undoneChat) restoreChoices(ofReach bool) {
	chosen := c.edit.row.Choices
	for _, e := range slices.Backward(c.past) {
		for s, was := range e.replaced.Choices {
			switch {
			case s == subjectReach && !ofReach:
			case was == nil:
				delete(chosen, s)
			default:
				chosen[s] = *was
			}
		}
	}
}
