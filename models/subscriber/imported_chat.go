package subscriber

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/sluice/models/i18n"
)

// ImportedChat is a chat that an import lists. Its Editor has no transaction: it only
// decides, by the same rules as for any other change, and SaveImported writes.
type ImportedChat struct {
	Editor
	// was is nil for a new chat.
	was    *row
	erased bool
	// hadTopic is set if the chat has a subscription to the import's topic, even one that has ended.
	hadTopic bool
	// saidLeft is set once the file has said that the person left or is out of reach.
	saidLeft bool
	// mentioned are the fields that the file has set of a stored chat.
	mentioned []field
	// joined has the dates of joining that were read, and dates those that the file gives, by topic.
	joined, dates map[int64]time.Time
}

// Details are what a row of a file says of a chat. Empty parts say nothing, unless they are Cleared.
type Details struct {
	FirstName, LastName, Username  string
	Language, Timezone, QuietHours string
	Channel                        bool
	// An empty value among the Attributes clears one.
	Attributes Attributes
	Cleared    Detail
}

// Detail is a set of a chat's details, as bits.
type Detail uint8

// The details that a file can clear.
const (
	DetailFirstName Detail = 1 << iota
	DetailLastName
	DetailUsername
	DetailLanguage
	DetailTimezone
	DetailQuietHours
)

// apply gives a detail the row's value, if the row has a word on it.
func (d Details) apply(detail Detail, given string, stored *string) {
	if given != "" || d.Cleared&detail != 0 {
		*stored = given
	}
}

// fields returns those that the row has a word on.
func (d Details) fields(into []field) []field {
	given := row{FirstName: d.FirstName, LastName: d.LastName, Username: d.Username, Language: d.Language, Timezone: d.Timezone, QuietHours: d.QuietHours}
	columns := given.columns()
	into = slices.Grow(into, len(columns)+len(d.Attributes))
	for _, c := range columns {
		if *c.value != "" || d.Cleared&c.detail != 0 {
			into = append(into, c.field)
		}
	}
	for name := range d.Attributes {
		into = append(into, fieldAttribute(name))
	}
	return into
}

// ChatID is the chat's present id.
func (c *ImportedChat) ChatID() int64 { return c.row.ChatID }

// Stored reports whether the bot knew the chat before.
func (c *ImportedChat) Stored() bool { return c.was != nil }

// Erased reports whether the chat's erasure stands.
func (c *ImportedChat) Erased() bool { return c.erased }

// Reachable reports whether the bot can write to the chat.
func (c *ImportedChat) Reachable() bool { return c.row.Reach == Reachable }

// OptedOut reports whether the person's latest choice on a topic was to leave.
func (c *ImportedChat) OptedOut(topicID int64) bool { return c.row.Choices.optedOut(topicID) }

// Left reports whether the person has left a topic, or EveryTopic, and not come back to any of that.
func (c *ImportedChat) Left(topicID int64) bool {
	if topicID == EveryTopic {
		return c.row.Choices.leftAll()
	}
	return c.OptedOut(topicID)
}

// TopicCount counts the chat's subscriptions, among the topics that were read.
func (c *ImportedChat) TopicCount() int { return len(c.joinedTopics()) }

// Give subscribes the chat, unless the person has opted out.
func (c *ImportedChat) Give(topicID int64) { c.give(topicID) }

// Drop ends a subscription as a mirror does, which is no opt-out.
func (c *ImportedChat) Drop(topicID int64) { c.take(topicID) }

// ListIn records that a file lists the chat for a topic, whether or not that changes anything.
func (c *ImportedChat) ListIn(topicID int64) {
	if c.Stored() {
		c.mentioned = append(c.mentioned, fieldTopic(topicID, true))
	}
}

// ListAsStaying records that a file says the person has neither left nor blocked. It reports whether a file had said otherwise.
func (c *ImportedChat) ListAsStaying(topicID int64) bool {
	had := len(c.row.Choices)
	c.row.Choices.listAsStaying(topicID)
	return len(c.row.Choices) < had
}

// ListAsOutOfReach records that a file says the chat is Blocked or Unreachable.
func (c *ImportedChat) ListAsOutOfReach(reach Reach, when, uploadedAt time.Time) {
	c.saidLeft = true
	// A block stays one, or an operator could undo it by restoring the chat.
	if c.row.Choices.listAsBlocked(when, uploadedAt) && c.row.Reach != Blocked {
		c.at = c.row.Choices[subjectReach]
		c.SetReach(reach)
	}
}

// ListAsLeft records that a file says the person left a topic, or EveryTopic.
func (c *ImportedChat) ListAsLeft(topicID int64, when, uploadedAt time.Time) {
	c.at = c.row.Choices.listedAt(subjectTopic(topicID), when, uploadedAt)
	c.saidLeft = true
	// Another file's word does not make an earlier one's final: both may be the same mistake.
	marks := c.row.Choices.takeImportMarks()
	c.leaveTopicOrAll(topicID)
	maps.Copy(c.row.Choices, marks)
}

// Receives reports whether the chat gets a topic's broadcasts or, given EveryTopic, any.
func (c *ImportedChat) Receives(topicID int64) bool {
	return c.row.Reach == Reachable && (c.Subscribed(topicID) || topicID == EveryTopic && len(c.joinedTopics()) > 0)
}

// MergeDetails takes a row's details, except those that the chat has given itself. Its error costs only the attributes.
func (c *ImportedChat) MergeDetails(d Details) error {
	if c.Stored() {
		c.mentioned = d.fields(c.mentioned)
	}
	next := &c.row
	if !next.Choices.has(subjectProfile) {
		d.apply(DetailFirstName, d.FirstName, &next.FirstName)
		d.apply(DetailLastName, d.LastName, &next.LastName)
		d.apply(DetailUsername, d.Username, &next.Username)
	}
	// A file may replace the language of the person's app, but has no reason to clear it.
	if !next.Choices.has(subjectLanguage) && (d.Language != "" || !next.LanguageInferred) {
		d.apply(DetailLanguage, d.Language, &next.Language)
		next.LanguageInferred = false
	}
	if !next.Choices.has(subjectTimezone) {
		d.apply(DetailTimezone, d.Timezone, &next.Timezone)
	}
	if !next.Choices.has(subjectQuietHours) {
		d.apply(DetailQuietHours, d.QuietHours, &next.QuietHours)
	}
	if d.Channel {
		next.ChatType = cmp.Or(next.ChatType, Channel)
	}
	if len(d.Attributes) > 0 {
		merged := Attributes{}
		maps.Copy(merged, next.Attributes)
		if err := merged.merge(d.Attributes); err != nil {
			return err
		}
		next.Attributes = merged
	}
	return nil
}

// DetailsChanged reports whether MergeDetails has changed a stored chat.
func (c *ImportedChat) DetailsChanged() bool { return c.was != nil && !c.row.sameDetails(*c.was) }

// DetailChanges words what DetailsChanged has found.
func (c *ImportedChat) DetailChanges() i18n.Text { return c.row.detailsChangedFrom(*c.was) }

// historyNote words what the import has changed of a stored chat.
func (c *ImportedChat) historyNote() string {
	note := c.row.changeNote(*c.was)
	if !c.DetailsChanged() {
		return note
	}
	names := c.row.nameFacts().ChangesSince(c.was.nameFacts()).String()
	if names != "" && note != "" {
		return names + ", " + note
	}
	return names + note
}

// changed reports whether a stored chat's row has to be written, even with nothing for its history.
func (c *ImportedChat) changed() bool {
	was, is := c.was, c.row
	return is.LanguageInferred != was.LanguageInferred || is.Reach != was.Reach || !maps.Equal(is.Choices, was.Choices)
}

// onlyJoins reports whether all that happens to a stored chat's subscriptions is that it gets the import's topic, for the first time and undated.
func (c *ImportedChat) onlyJoins(topicID int64) bool {
	return !c.hadTopic && len(c.entries) == 1 && c.gives(topicID) && len(c.dates) == 0
}
