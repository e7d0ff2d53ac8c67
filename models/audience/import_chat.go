package audience

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/sluice/models"
)

// importedChat is a chat of a chunk. Its Editor has no transaction: it only
// decides, by the same rules as for any other change, and saveChats writes.
type importedChat struct {
	Editor
	// was is nil for a new chat.
	was    *record
	erased bool
	// listedOut is set once a row has said that the person does not stay.
	listedOut bool
	effect    effect
}

// takeOut hears a row's word, and reports whether it took anything from a subscriber.
func (c *importedChat) takeOut(said listing, imp Import) bool {
	received, topics := c.receives(everyTopic), len(c.joinedTopics())
	c.hear(said, imp)
	for meaning := range said {
		// Someone who has come back since is as they were.
		if !c.receives(imp.TopicID) {
			c.effect |= effectsOfLeaving[meaning]
		}
	}
	return received && (c.row.Reach != Reachable || len(c.joinedTopics()) < topics)
}

// hear takes a row's word that the person left, or cannot be reached.
func (c *importedChat) hear(said listing, imp Import) {
	c.listedOut = true
	if c.erased && c.was == nil {
		return
	}
	for _, meaning := range Meanings() {
		when, ok := said[meaning]
		if !ok {
			continue
		}
		switch meaning {
		case MeansLeft:
			c.leaveAsListed(everyTopic, when, imp.CreatedAt)
		case MeansLeftTopic:
			c.leaveAsListed(imp.TopicID, when, imp.CreatedAt)
		case MeansBlocked, MeansUnreachable:
			// A block stays one, or an operator could undo it by restoring the chat.
			if c.row.Choices.listAsBlocked(when, imp.CreatedAt) && c.row.Reach != Blocked {
				c.at = c.row.Choices[subjectReach]
				c.SetReach(Reach(meaning))
			}
		case MeansStays, MeansSkip:
		}
	}
}

func (c *importedChat) leaveAsListed(topicID int64, when, uploadedAt time.Time) {
	c.at = c.row.Choices.listedAt(subjectTopic(topicID), when, uploadedAt)
	c.leaveTopicOrAll(topicID)
}

// receives reports whether the chat gets a topic's broadcasts or, given everyTopic, any.
func (c *importedChat) receives(topicID int64) bool {
	return c.row.Reach == Reachable && (c.Subscribed(topicID) || topicID == everyTopic && len(c.joinedTopics()) > 0)
}

// staysOut reports whether an import must neither subscribe the chat, nor store its details.
func (c *importedChat) staysOut(topicID int64) bool {
	return !c.receives(topicID) && (c.listedOut || c.erased || c.row.Reach != Reachable || c.row.Choices.optedOut(topicID))
}

// absorb takes a row's details, except those that the chat has given itself. Its error costs only the attributes.
func (c *importedChat) absorb(e entry) error {
	next := &c.row
	if !next.Choices.has(subjectProfile) {
		next.FirstName, next.LastName, next.Username = cmp.Or(e.firstName, next.FirstName), cmp.Or(e.lastName, next.LastName), cmp.Or(e.username, next.Username)
	}
	if e.language != "" && !next.Choices.has(subjectLanguage) {
		next.Language, next.LanguageInferred = e.language, false
	}
	if !next.Choices.has(subjectTimezone) {
		next.Timezone = cmp.Or(e.timezone, next.Timezone)
	}
	if !next.Choices.has(subjectQuietHours) {
		next.QuietHours = cmp.Or(e.quietHours, next.QuietHours)
	}
	if e.channel {
		next.ChatType = cmp.Or(next.ChatType, Channel)
	}
	if len(e.attributes) > 0 {
		merged := Attributes{}
		maps.Copy(merged, next.Attributes)
		if err := merged.absorb(e.attributes); err != nil {
			return err
		}
		next.Attributes = merged
	}
	return nil
}

// historyNote words what the import has changed of a stored chat.
func (c *importedChat) historyNote() string {
	note := c.row.changesFrom(*c.was)
	if c.effect&effectChanged == 0 {
		return note
	}
	names := c.row.nameFacts().ChangesSince(c.was.nameFacts())
	if names != "" && note != "" {
		return names + ", " + note
	}
	return names + note
}

// changed reports whether a stored chat's row has to be written, even with nothing for its history.
func (c *importedChat) changed() bool {
	was, is := c.was, c.row
	return is.LanguageInferred != was.LanguageInferred || is.Reach != was.Reach || !maps.Equal(is.Choices, was.Choices)
}

func (r record) sameDetails(other record) bool {
	return r.FirstName == other.FirstName && r.LastName == other.LastName && r.Username == other.Username && r.Language == other.Language &&
		r.Timezone == other.Timezone && r.QuietHours == other.QuietHours && maps.Equal(r.Attributes, other.Attributes)
}

func (r record) nameFacts() models.Facts {
	return models.Facts{{Name: "first name", Value: r.FirstName}, {Name: "last name", Value: r.LastName}, {Name: "username", Value: r.Username}}
}

// detailsChangedFrom words each change with its values. An import removes no attribute.
func (r record) detailsChangedFrom(was record) string {
	facts := func(of record) models.Facts {
		facts := append(of.nameFacts(), models.Facts{
			{Name: "language", Value: of.Language}, {Name: "time zone", Value: of.Timezone}, {Name: "quiet hours", Value: of.QuietHours},
		}...)
		for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
			facts = append(facts, models.Fact{Name: models.FactName("attribute " + name), Value: of.Attributes[name]})
		}
		return facts
	}
	return facts(r).ChangesSince(facts(was))
}
