package subscriber

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// writer is who has set something since an import did, so that its undo leaves that alone.
type writer int

// Of several, the first is named.
const (
	nobody writer = iota
	thePerson
	aScript
	aLaterImport
)

// undoneChat is a chat that an import changed, with what has happened to it.
type undoneChat struct {
	*lockedChat
	Undo *Undo
	// past is oldest first.
	past     []pastEntry
	mentions []*mention

	edit *Editor
	// datings are saved after the edit.
	datings []dating
	// began is when the import first changed the chat.
	began time.Time
	// leftFor is why something of the import stays.
	leftFor writer
	// optOutKept says that the chat stays out by the file's word alone.
	optOutKept bool
}

// undo decides what goes back, and does it in c.edit. The dry run and the undo both count by it.
func (c *undoneChat) undo(counts *UndoCounts) {
	c.edit = c.editor(Origin{})
	first := slices.IndexFunc(c.past, c.byImport)
	if first < 0 {
		return
	}
	c.began = c.past[first].at
	// The details come first, since taking back an opt-out changes the choices that they go by.
	restored := c.undoDetails(c.past[first])
	// The file's own opt-out would keep out a topic that its mirror removed.
	c.undoOptOut(counts)
	var lost bool
	for _, topicID := range c.topicsOf(c.byImport) {
		if !slices.ContainsFunc(c.past, func(e pastEntry) bool { return e.topicID == topicID && (e.fileSaid || c.byUndo(e)) }) {
			lost = c.undoSubscription(topicID, counts) || lost
		}
	}
	if lost {
		counts.Unsubscribed++
	}
	if dated := c.undoDates(); dated || restored {
		counts.DetailsRestored++
	}
	switch c.leftFor {
	case thePerson:
		counts.LeftForChoice++
	case aScript:
		counts.LeftForScript++
	case aLaterImport:
		counts.LeftForImport++
	case nobody:
	}
}

func (c *undoneChat) byImport(e pastEntry) bool { return e.importID == c.Undo.ImportID && !e.undo }

// byUndo tells the entries of an earlier run, whose work is not done or counted again.
func (c *undoneChat) byUndo(e pastEntry) bool { return e.importID == c.Undo.ImportID && e.undo }

func (c *undoneChat) topicsOf(which func(pastEntry) bool) (topicIDs []int64) {
	for _, e := range c.past {
		if e.topicID != EveryTopic && which(e) && !slices.Contains(topicIDs, e.topicID) {
			topicIDs = append(topicIDs, e.topicID)
		}
	}
	return topicIDs
}

// leaves reports whether someone has written, and notes who.
func (c *undoneChat) leaves(w writer) bool {
	if w != nobody && (c.leftFor == nobody || w < c.leftFor) {
		c.leftFor = w
	}
	return w != nobody
}

func (w writer) onlyIf(holds bool) writer {
	if holds {
		return w
	}
	return nobody
}

// mentionedBy returns who has set a field since the import.
func (c *undoneChat) mentionedBy(f field) (w writer) {
	for _, m := range c.mentions {
		if m.at.After(c.began) && m.speaksOf(f) && c.Undo.counts(m.importID, f) {
			if m.importID == 0 {
				return aScript
			}
			w = aLaterImport
		}
	}
	return w
}

func (m *mention) speaksOf(f field) bool {
	_, isTag := f.tag()
	return slices.Contains(m.fields, f.asMentioned()) || isTag && slices.Contains(m.fields, fieldTags)
}

// aroundImport returns a topic's last entry before the import's first, if any, and who has changed the subscription since.
func (c *undoneChat) aroundImport(topicID int64) (before pastEntry, since writer) {
	var passed bool
	for _, e := range c.past {
		switch {
		case e.topicID != topicID:
		case c.byImport(e):
			passed = true
		case !passed:
			before = e
		case e.source == SourceAPI:
			since = aScript
		case e.source != SourceImport:
			return before, thePerson
		case !e.undo && c.Undo.counts(e.importID, fieldTopic(topicID, true)):
			since = cmp.Or(since, aLaterImport)
		}
	}
	return before, since
}

// undoSubscription reports whether it took the topic away. A file may have given a chat several, and it counts once.
func (c *undoneChat) undoSubscription(topicID int64, counts *UndoCounts) (lost bool) {
	before, since := c.aroundImport(topicID)
	chosen := c.edit.row.Choices
	if slices.ContainsFunc(c.past, func(e pastEntry) bool { return e.topicID == topicID && c.byImport(e) && e.kind == HistoryUnsubscribed }) {
		out := chosen.optedOut(topicID)
		if !c.leaves(cmp.Or(since, thePerson.onlyIf(out && !c.optOutKept || c.blockedSince()), c.keptOutBy(topicID))) && !out && !c.edit.Subscribed(topicID) {
			c.edit.give(topicID)
			counts.Resubscribed++
		}
		return false
	}
	// To join what one has leaves no entry, and such a choice may arrive late: so any counts that no removal has followed.
	consent, joined := chosen[subjectTopic(topicID)]
	joined = joined && !consent.Left && consent.time().After(before.at)
	// A chat that had the topic before the import gave it is a group that was merged with its supergroup.
	own := thePerson.onlyIf(joined || before.kind == HistorySubscribed)
	if lost = !c.leaves(cmp.Or(since, own, c.mentionedBy(fieldTopic(topicID, true)))) && c.edit.Subscribed(topicID); lost {
		c.edit.take(topicID)
	}
	return lost
}

// keptOutBy returns who has said since the import, without an entry, that the chat is not to have a topic.
func (c *undoneChat) keptOutBy(topicID int64) writer {
	consent, joined := c.edit.row.Choices[subjectTopic(topicID)]
	unlisted := slices.Contains(c.Undo.Mirrored, topicID) && c.mentionedBy(fieldTopic(topicID, true)) == nobody
	// No mirror removes someone who joined by themselves.
	return cmp.Or(c.mentionedBy(fieldTopic(topicID, false)), aLaterImport.onlyIf(unlisted && (!joined || consent.Left)))
}

// blockedSince reports whether the person has blocked the bot since the import. If a file had said so already, only the choice shows it.
func (c *undoneChat) blockedSince() bool {
	choice := c.row.Choices[subjectReach]
	return c.row.Reach == Blocked && (choice.UpdateID != 0 && choice.time().After(c.began) ||
		slices.ContainsFunc(c.past, func(e pastEntry) bool { return e.kind == HistoryBlocked && e.at.After(c.began) && !c.byImport(e) }))
}

// undoDetails puts back what the import changed, and reports whether there was any. A chat that it added had no details before.
func (c *undoneChat) undoDetails(first pastEntry) (restored bool) {
	r := &c.edit.row
	changes := c.detailsChanged()
	// A merge mixes the details of two rows.
	added := first.added && c.Undo.Whole && !slices.ContainsFunc(c.past, func(e pastEntry) bool { return e.kind == HistoryMoved })
	if added {
		changes = c.detailsBrought(first.brought)
	}
	// Those that go come first, to make room for attributes that come back.
	fields := slices.SortedFunc(maps.Keys(changes.Details), func(a, b field) int { return cmp.Compare(changes.Details[a][0], changes.Details[b][0]) })
	for _, f := range fields {
		was, is := changes.Details[f][0], changes.Details[f][1]
		value, chosen := r.detail(f)
		since := cmp.Or(c.mentionedBy(f), thePerson.onlyIf(chosen || value != is || f == fieldLanguage && r.LanguageInferred))
		// Of a chat that it added, nothing tells whether a detail that was set since had been the file's.
		if added && since != nobody || c.leaves(since) || was == is || c.leaves(aScript.onlyIf(!r.setDetail(f, was))) {
			continue
		}
		if restored = true; f == fieldLanguage {
			r.LanguageInferred = changes.LanguageInferred
		}
	}
	// Whoever has come by links since has the first of them for their first source.
	if restored {
		for _, e := range c.past {
			r.Source = cmp.Or(r.Source, e.start)
		}
		r.Source = cmp.Or(r.Source, r.LastSource)
	}
	return restored
}

// detailsBrought is detailsChanged for a chat that the import added. What a link, a button or a person has given it since is not among them.
func (c *undoneChat) detailsBrought(began *pastDetails) replaced {
	r := c.edit.row
	if began != nil {
		r.Attributes, r.Tags, r.Source = began.Attributes, began.Tags, began.Source
	}
	all := r.detailsReplaced(&row{})
	for _, e := range c.past {
		for f, values := range e.replaced.Details {
			if all.Details[f] = [2]string{"", values[1]}; e.undo {
				delete(all.Details, f)
			}
		}
	}
	return all
}

// detailsChanged sums up the import's entries, of which a chat that the file repeats may have several.
func (c *undoneChat) detailsChanged() replaced {
	all := replaced{Details: map[field][2]string{}}
	for _, e := range c.past {
		all.LanguageInferred = all.LanguageInferred || e.replaced.LanguageInferred
		for f, values := range e.replaced.Details {
			if earlier, repeated := all.Details[f]; repeated {
				values[0] = earlier[0]
			}
			if all.Details[f] = values; e.undo {
				delete(all.Details, f)
			}
		}
	}
	return all
}
