package importer

import (
	"example.com/sluice/models/subscriber"
)

// importedChat is a chat of a chunk.
type importedChat struct {
	*subscriber.ImportedChat
	// listedOut is set once a row has said that the person does not stay.
	listedOut bool
	effect    effect
	gains     []gain
}

// takeOut applies a row that says the person left, and reports whether it took anything from a subscriber.
func (c *importedChat) takeOut(said listing, imp Import) bool {
	received, topics := c.Receives(subscriber.EveryTopic), c.TopicCount()
	c.markOut(said, imp)
	for meaning := range said {
		// Someone who has come back since is as they were.
		if !c.Receives(imp.TopicID) {
			c.effect |= effectsOfLeaving[meaning]
		}
	}
	return received && (!c.Reachable() || c.TopicCount() < topics)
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
