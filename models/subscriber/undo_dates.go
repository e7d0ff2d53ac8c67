package subscriber

import (
	"slices"
	"time"
)

// undoDates gives each subscription that stays, or comes back, the consent date that it had before the import.
// It reports whether it took a date of the file's away.
func (c *undoneChat) undoDates() (restored bool) {
	for topicID := range c.subscriptions {
		entries := slices.DeleteFunc(slices.Clone(c.past), func(e pastEntry) bool { return e.topicID != topicID && e.datedTopicID != topicID })
		first := slices.IndexFunc(entries, c.byImport)
		if first < 0 || !c.edit.Subscribed(topicID) {
			continue
		}
		var before, brought *time.Time
		if first > 0 {
			before = entries[first-1].consentedAt
		}
		for _, e := range entries {
			if c.byImport(e) {
				brought = e.consentedAt
			}
		}
		switch stands := entries[len(entries)-1].consentedAt; {
		case !c.subscriptions[topicID].Active:
			if before != nil {
				c.datings = append(c.datings, dating{c.row.ID, topicID, before})
			}
		case brought == nil, slices.ContainsFunc(entries, c.byUndo):
		case c.leaves(c.mentionedBy(fieldConsentDate(topicID))):
		case stands != nil && stands.Equal(*brought):
			c.datings, restored = append(c.datings, dating{c.row.ID, topicID, before}), true
		}
	}
	return restored
}
