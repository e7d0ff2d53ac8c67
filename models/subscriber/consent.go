package subscriber

import (
	"maps"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// The rule of consent: the person's latest own choice wins, by whatever way it
// came and in whatever order. They choose by a command, a button, a request to
// support, a consent with its date, and a file's column that says they left.
//
// Only these are kept among a chat's choices. A script or an import that
// adds or removes a subscription leaves none, so another can undo what it did,
// and none can outrank the person. No subscription is active while optedOut holds.

// EveryTopic stands for all topics, those still to be made included.
const EveryTopic int64 = 0

// optOut returns the opt-out that stands for a topic, if there is one.
func (c choices) optOut(topicID int64) (stamp, bool) {
	if len(c) == 0 {
		return stamp{}, false // As for most rows of an import, which asks a million times.
	}
	choice, chosen := c[subjectTopic(topicID)]
	if all, left := c[subjectNoTopics]; left && (!chosen || !all.olderThan(choice)) {
		return all, true
	}
	return choice, choice.Left
}

// optedOut reports whether the person's latest choice on a topic was to leave.
func (c choices) optedOut(topicID int64) bool {
	_, left := c.optOut(topicID)
	return left
}

// anyOptOut reports whether an opt-out stands for any topic, even one that is still to be made.
func (c choices) anyOptOut() bool {
	for s, choice := range c {
		if s == subjectNoTopics || s.isConsent() && choice.Left {
			return true
		}
	}
	return false
}

// leftAll reports whether the person has left every topic, and joined none since.
func (c choices) leftAll() bool {
	all, left := c[subjectNoTopics]
	return left && len(c.joinedAfter(all)) == 0
}

// joinedAfter returns, by topic, the consents that stand and are later than a stamp.
func (c choices) joinedAfter(at stamp) map[int64]stamp {
	joined := map[int64]stamp{}
	for s, choice := range c {
		if topicID, ok := s.topicID(); ok && at.olderThan(choice) && !c.optedOut(topicID) {
			joined[topicID] = choice
		}
	}
	return joined
}

// recordLeaving records that the person chose to leave a topic, or EveryTopic.
func (c choices) recordLeaving(topicID int64, at stamp) {
	c.makeFinal(topicID)
	at.Left = true
	s := subjectTopic(topicID)
	other, chosen := c[s]
	if c.newerThan(s, at) {
		c[s], other = other.knowing(at), at
	} else {
		c[s] = at
	}
	if topicID == EveryTopic && chosen && other != c[s] && !c.newerThan(subjectNoTopicsBefore, other) {
		c[subjectNoTopicsBefore] = other
	}
}

// makeFinal keeps the team from undoing the opt-out of a topic, or of EveryTopic, and any that a file recorded.
func (c choices) makeFinal(topicID int64) {
	c.takeImportMarks()
	maps.DeleteFunc(c, func(s subject, _ stamp) bool {
		return s == subjectTopic(topicID).undoable() || topicID == EveryTopic && strings.HasPrefix(string(s), undoablePrefix)
	})
}

// undoable reports whether support ended a subscription, and no other opt-out has come.
func (c choices) undoable(topicID int64) bool {
	return c.has(subjectTopic(topicID).undoable()) && c.optedOut(topicID)
}

// takeBackLeavingAll forgets that an update left every topic. An earlier opt-out of every topic still stands.
func (c choices) takeBackLeavingAll(updateID int64) {
	if c[subjectNoTopics].UpdateID != updateID {
		return
	}
	if before, chosen := c[subjectNoTopicsBefore]; chosen {
		c[subjectNoTopics] = before
	} else {
		delete(c, subjectNoTopics)
	}
	delete(c, subjectNoTopicsBefore)
}

// recordJoining records that the person chose to join a topic. In a tie, leaving wins.
func (c choices) recordJoining(topicID int64, at stamp) {
	out, left := c.optOut(topicID)
	if left && !out.olderThan(at) {
		return
	}
	s, other := subjectTopic(topicID), at
	if !c.newerThan(s, at) {
		c[s], other = at, c[s]
	}
	if c[s] == at && other != at {
		c.takeImportMarks()
	}
	// A mirror keeps whoever chose the topic in the chat, so a script's consent must not hide that.
	if left {
		delete(c, s.inChat())
	} else if other.UpdateID != 0 && c[s].UpdateID == 0 {
		c[s.inChat()] = other
	}
}

// latest returns a stamp for a choice that is made now, and so follows all
// others, even one that a clock ahead of ours has dated.
func (c choices) latest(now time.Time) stamp {
	for s, at := range c {
		if s.isConsent() && !at.time().Before(now) {
			now = at.time().Add(time.Microsecond)
		}
	}
	return stampAt(now)
}

// listAsBlocked records that a file says the person blocked the bot, and
// reports whether it stands: they may have written or unblocked since.
func (c choices) listAsBlocked(when, uploadedAt time.Time) bool {
	at := c.listedAt(subjectReach, when, uploadedAt)
	if c.newerThan(subjectReach, at) {
		return false
	}
	c[subjectReach] = at
	return true
}

// listAsStaying records that a file says the person has neither left nor
// blocked. That is no consent, but the next file to say otherwise is dated anew.
func (c choices) listAsStaying(topicID int64) {
	for _, s := range []subject{subjectTopic(topicID), subjectNoTopics, subjectReach} {
		delete(c, s.listed())
	}
}

// listedAt dates what a file says. Without a date (a zero when), it counts from when a file first
// said it, or a list that is loaded every night would undo each return.
func (c choices) listedAt(s subject, when, uploadedAt time.Time) stamp {
	if !when.IsZero() && when.Before(uploadedAt) {
		return stampAt(when)
	}
	if !c.has(s.listed()) {
		c[s.listed()] = stampAt(uploadedAt)
	}
	return c[s.listed()]
}

const maxConsent = 500

// RequiredConsent checks the note that says how someone agreed to a topic.
func RequiredConsent(note string) (string, error) {
	note, err := models.OptionalText("consent", i18n.T("consent"), note, maxConsent)
	if err == nil && note == "" {
		return "", models.Invalid("consent", "A consent note is required: say how they agreed to the topic.")
	}
	return note, err
}
