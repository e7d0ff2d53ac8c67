package subscriber

import (
	"maps"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// A tag that only an answer gave is lent, and goes when the answer changes. Once anyone else
// names it, it is the chat's to keep. Naming a tag again leaves no history, so a mark tells.

const lentPrefix = "lent "

func subjectLent(tag string) subject { return subject(lentPrefix + tag) }

// LendTag adds a tag for an answer, and reports whether the chat has it now.
func (e *Editor) LendTag(tag string) bool {
	lent := !e.row.Tags.Has(tag) || e.row.Choices.has(subjectLent(tag))
	fits := e.AddTags(Tags{tag})
	if fits && lent {
		e.row.Choices[subjectLent(tag)] = stamp{}
	}
	return fits
}

// TakeBackTag removes a tag if it is only lent.
func (e *Editor) TakeBackTag(tag string) {
	if e.row.Choices.has(subjectLent(tag)) {
		e.RemoveTags(Tags{tag})
	}
}

// endLoans is for a whole list of tags, which names every one.
func (c choices) endLoans() {
	maps.DeleteFunc(c, func(s subject, _ stamp) bool { return strings.HasPrefix(string(s), lentPrefix) })
}

// endLoansOf is for locked rows of subscribers, whose tags are named without an Editor.
func endLoansOf(tx *gorm.DB, ids []int64, tags Tags) error {
	marks := make([]string, len(tags))
	for i, tag := range tags {
		marks[i] = string(subjectLent(tag))
	}
	return models.ExecLater(tx, "keep the tags that answers gave", `
		UPDATE subscribers SET choices = choices - ?::text[] WHERE id = ANY(ARRAY(SELECT unnest(?::bigint[]))) AND jsonb_exists_any(choices, ?::text[])`,
		models.Array(marks), models.Array(ids), models.Array(marks))
}
