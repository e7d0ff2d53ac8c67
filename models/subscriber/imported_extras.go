package subscriber

import (
	"cmp"
	"slices"
	"time"
)

// mention notes that the file has set a field of a stored chat, even if only to what it was.
func (c *ImportedChat) mention(f field) {
	if c.Stored() {
		c.mentioned = append(c.mentioned, f)
	}
}

// MergeTags adds as many of a row's tags as the chat has room for. It returns the new ones, and whether all fitted.
func (c *ImportedChat) MergeTags(tags Tags) (added Tags, fits bool) {
	before := c.row.Tags
	fits = c.AddTags(tags)
	if c.Stored() {
		for _, tag := range tags {
			c.mention(fieldTag(tag))
		}
	}
	return c.row.Tags.Without(before), fits
}

// MergeSources fills the first source if the chat has none, and reports whether it did. The latest
// source takes the row's, unless the person has come by a link. Either may be empty.
func (c *ImportedChat) MergeSources(first, latest string) (filled bool) {
	r := &c.row
	if filled = r.Source == "" && !r.Choices.has(subjectSource); filled {
		r.Source = cmp.Or(first, latest)
	}
	if !r.Choices.has(subjectLastSource) {
		r.LastSource = cmp.Or(latest, r.LastSource, r.Source)
	}
	// A source that was not taken must not keep the undo of an earlier file from clearing a wrong one.
	if r.Source == cmp.Or(first, latest) {
		c.mention(fieldSource)
	}
	if r.LastSource == cmp.Or(latest, first) {
		c.mention(fieldLastSource)
	}
	return filled
}

// Topics returns the chat's subscriptions, among the topics that were read.
func (c *ImportedChat) Topics() []int64 { return c.joinedTopics() }

// JoinedBy reports whether each of the chat's subscriptions had begun by a time, as an export shows it.
func (c *ImportedChat) JoinedBy(at time.Time) bool {
	return !slices.ContainsFunc(c.Topics(), func(topicID int64) bool { return c.joined[topicID].Truncate(time.Second).After(at) })
}

// DateConsent gives a subscription its original date, and reports whether that is earlier than the one it had.
// One that the person has chosen in their own name keeps the date of that.
func (c *ImportedChat) DateConsent(topicID int64, at time.Time) bool {
	given := c.gives(topicID)
	if !c.Subscribed(topicID) || !given && c.row.Choices.has(subjectTopic(topicID)) {
		return false
	}
	had, dated := c.dates[topicID]
	if !dated && !given {
		// An export shows whole seconds.
		had, dated = c.joined[topicID].Truncate(time.Second), true
	}
	if dated && at.After(had) {
		return false
	}
	c.mention(fieldConsentDate(topicID))
	if dated && at.Equal(had) {
		return false
	}
	if c.dates == nil {
		c.dates = map[int64]time.Time{}
	}
	c.dates[topicID] = at
	return true
}

// gives reports whether the import subscribes the chat to a topic.
func (c *ImportedChat) gives(topicID int64) bool {
	return slices.Contains(c.entries, pendingEntry{HistorySubscribed, topicID})
}

// dateOf is the date that the file gives a subscription, as text, or empty.
func (c *ImportedChat) dateOf(topicID int64) string {
	if at, dated := c.dates[topicID]; dated {
		return at.UTC().Format(time.RFC3339Nano)
	}
	return ""
}

// datings are the new dates of subscriptions that the chat had before.
func (c *ImportedChat) datings(into []dating) []dating {
	for topicID, at := range c.dates {
		if !c.gives(topicID) {
			into = append(into, dating{c.row.ID, topicID, &at})
		}
	}
	return into
}
