package subscriber

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// replaced is what an import, or its undo, overwrote in a chat's row. It is kept with an entry of the history,
// and so is exported, erased and moved with that.
type replaced struct {
	// Details have each one's value before and after.
	Details map[field][2]string `json:"details,omitempty"`
	// LanguageInferred says that the language before was only that of the person's app.
	LanguageInferred bool `json:"language_inferred,omitempty"`
	// Choices are the earlier ones that an opt-out changed, and nil where there was none.
	Choices map[subject]*stamp `json:"choices,omitempty"`
}

// detailsReplaced compares the row with what it was.
func (r *row) detailsReplaced(was *row) replaced {
	details, before := map[field][2]string{}, was.columns()
	for i, c := range r.columns() {
		if *c.value != *before[i].value {
			details[c.field] = [2]string{*before[i].value, *c.value}
		}
	}
	for _, attributes := range []Attributes{was.Attributes, r.Attributes} {
		for name := range attributes {
			if values := [2]string{was.Attributes[name], r.Attributes[name]}; values[0] != values[1] {
				details[fieldAttribute(name)] = values
			}
		}
	}
	for _, tag := range r.Tags.Without(was.Tags) {
		details[fieldTag(tag)] = [2]string{"", tag}
	}
	for _, tag := range was.Tags.Without(r.Tags) {
		details[fieldTag(tag)] = [2]string{tag, ""}
	}
	return replaced{Details: details, LanguageInferred: was.LanguageInferred && was.Language != r.Language}
}

// replacedSince returns those of the earlier choices that these differ from.
func (c choices) replacedSince(was choices) map[subject]*stamp {
	earlier := map[subject]*stamp{}
	for s := range c {
		if !was.has(s) {
			earlier[s] = nil
		}
	}
	for s, at := range was {
		if !c.has(s) || c[s] != at {
			earlier[s] = &at
		}
	}
	return earlier
}

const undoableImportPrefix = undoablePrefix + "import "

// subjectUndoableImport marks an opt-out as an import's alone. The person's next choice on any topic removes
// the mark, even one that arrives late and so changes nothing else.
func subjectUndoableImport(importID int64) subject {
	return subject(undoableImportPrefix + strconv.FormatInt(importID, 10))
}

// takeImportMarks removes the marks of imports, and returns them.
func (c choices) takeImportMarks() (marks choices) {
	maps.DeleteFunc(c, func(s subject, at stamp) bool {
		if !strings.HasPrefix(string(s), undoableImportPrefix) {
			return false
		}
		if marks == nil {
			marks = choices{}
		}
		marks[s] = at
		return true
	})
	return marks
}

// markOptOut lets an undo take back what a file has just recorded of the person's leaving, if anything.
// It returns the choices to go back to.
func (c *ImportedChat) markOptOut(importID int64) *replaced {
	if !c.saidLeft || !slices.ContainsFunc(c.entries, func(e pendingEntry) bool { return e.kind != HistorySubscribed }) {
		return nil
	}
	c.row.Choices[subjectUndoableImport(importID)] = stamp{}
	var was choices
	if c.was != nil {
		was = c.was.Choices
	}
	return &replaced{Choices: c.row.Choices.replacedSince(was)}
}
