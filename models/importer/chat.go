package importer

import (
	"maps"
	"time"

	"example.com/sluice/models/subscriber"
)

// importedChat is a chat of a chunk.
type importedChat struct {
	*subscriber.ImportedChat
	// listedOut is set once a row has said that the person does not stay.
	listedOut bool
	effect    effect
	gains     []gain
	// returned is what rows have said of someone who has come back since leaving. No effect sums that up, since its dates and order count.
	returned []listing
}

// takeOut applies a row that says the person left, and reports whether it took anything from a subscriber.
func (c *importedChat) takeOut(said listing, imp Import) bool {
	received, topics := c.Receives(subscriber.EveryTopic), c.TopicCount()
	c.markOut(said, imp)
	for meaning := range said {
		switch {
		case !meaning.leaves():
		case c.isOut(meaning, imp):
			c.effect |= effectsOfLeaving[meaning]
		default:
			c.noteReturned(listing{meaning: said[meaning]})
		}
	}
	return received && (!c.Reachable() || c.TopicCount() < topics)
}

// isOut reports whether a way of leaving holds in full, with no return after it.
func (c *importedChat) isOut(meaning Meaning, imp Import) bool {
	switch {
	case c.Erased() && !c.Stored():
		return true
	case meaning == MeansLeft:
		return c.Left(subscriber.EveryTopic)
	case meaning == MeansLeftTopic:
		return c.Left(imp.TopicID)
	}
	return !c.Reachable()
}

// keepIn applies a row that says the person stays.
func (c *importedChat) keepIn(imp Import) {
	if c.ListAsStaying(imp.TopicID) {
		c.noteReturned(listing{MeansStays: time.Time{}})
	}
}

// noteReturned passes over a repeat, so that a file of one row many times over takes no memory.
func (c *importedChat) noteReturned(said listing) {
	if n := len(c.returned); n == 0 || !maps.Equal(c.returned[n-1], said) {
		c.returned = append(c.returned, said)
	}
}

// markOut records that the person left, or cannot be reached.
func (c *importedChat) markOut(said listing, imp Import) {
	c.listedOut = true
	if c.Erased() && !c.Stored() {
		return
	}
	for _, meaning := range Meanings() {
		when, ok := said[meaning]
		if !ok {
			continue
		}
		switch meaning {
		case MeansLeft:
			c.ListAsLeft(subscriber.EveryTopic, when, imp.CreatedAt)
		case MeansLeftTopic:
			c.ListAsLeft(imp.TopicID, when, imp.CreatedAt)
		case MeansBlocked, MeansUnreachable:
			c.ListAsOutOfReach(subscriber.Reach(meaning), when, imp.CreatedAt)
		case MeansStays, MeansSkip:
		}
	}
}

// staysOut reports whether an import must neither subscribe the chat, nor store its details.
func (c *importedChat) staysOut(topicID int64) bool {
	return !c.Receives(topicID) && (c.listedOut || c.Erased() || !c.Reachable() || c.OptedOut(topicID))
}
