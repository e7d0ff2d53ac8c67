package subscriber

import (
	"maps"
	"strings"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// The rule of consent: the person's latest own word wins, by whatever way it
// came and in whatever order. Their words are a command, a button, a request to
// support, a consent with its date, and a file's column that says they left.
//
// Only those words are kept among a chat's choices. A script or an import that
// adds or removes a subscription leaves none, so another can undo what it did,
// and none can outrank the person. No subscription is active while optedOut holds.

// EveryTopic stands for all topics, those still to be made included.
const EveryTopic int64 = 0

// optOut returns the opt-out that stands for a topic, if there is one.
func (c choices) optOut(topicID int64) (stamp, bool) {
	word, spoke := c[subjectTopic(topicID)]
	if all, left := c[subjectNoTopics]; left && (!spoke || !all.olderThan(word)) {
		return all, true
	}
	return word, word.Left
}

// optedOut reports whether the person's latest word on a topic was to leave.
func (c choices) optedOut(topicID int64) bool {
	_, left := c.optOut(topicID)
	return left
}

// leftAll reports whether the person has left every topic, and joined none since.
func (c choices) leftAll() bool {
	all, left := c[subjectNoTopics]
	return left && len(c.joinedAfter(all)) == 0
}

// joinedAfter returns, by topic, the consents that stand and are later than a stamp.
func (c choices) joinedAfter(at stamp) map[int64]stamp {
	joined := map[int64]stamp{}
	for s, word := range c {
		if topicID, ok := s.topicID(); ok && at.olderThan(word) && !c.optedOut(topicID) {
			joined[topicID] = word
		}
	}
	return joined
}

// hearLeaving takes the person's word that they left a topic, or EveryTopic.
func (c choices) hearLeaving(topicID int64, at stamp) {
	c.makeFinal(topicID)
	at.Left = true
	s := subjectTopic(topicID)
	other, spoke := c[s]
	if c.newerThan(s, at) {
		other = at
	} else {
		c[s] = at
	}
	if topicID == EveryTopic && spoke && other != c[s] && !c.newerThan(subjectNoTopicsBefore, other) {
		c[subjectNoTopicsBefore] = other
	}
}

// makeFinal keeps the team from undoing the opt-out of a topic, or of EveryTopic.
func (c choices) makeFinal(topicID int64) {
	maps.DeleteFunc(c, func(s subject, _ stamp) bool {
		return s == subjectTopic(topicID).undoable() || topicID == EveryTopic && strings.HasPrefix(string(s), undoablePrefix)
	})
}

// undoable reports whether support ended a subscription, and no other word to leave has come.
func (c choices) undoable(topicID int64) bool {
	return c.has(subjectTopic(topicID).undoable()) && c.optedOut(topicID)
}

// takeBackLeavingAll forgets that an update left every topic. Another word to that effect still stands.
func (c choices) takeBackLeavingAll(updateID int64) {
	if c[subjectNoTopics].UpdateID != updateID {
		return
	}
	if before, spoke := c[subjectNoTopicsBefore]; spoke {
		c[subjectNoTopics] = before
	} else {
		delete(c, subjectNoTopics)
	}
	delete(c, subjectNoTopicsBefore)
}

// hearJoining takes the person's word that they want a topic. In a tie, leaving wins.
func (c choices) hearJoining(topicID int64, at stamp) {
	if out, left := c.optOut(topicID); left && !out.olderThan(at) {
		return
	}
	if s := subjectTopic(topicID); !c.newerThan(s, at) {
		c[s] = at
	}
}

// latest returns a stamp for a word that is spoken now, and so follows all
// others, even one that a clock ahead of ours has dated.
func (c choices) latest(now time.Time) stamp {
	for s, at := range c {
		if s.isConsent() && !at.time().Before(now) {
			now = at.time().Add(time.Microsecond)
		}
	}
	return stampAt(now)
}

// listAsBlocked takes a file's word that the person blocked the bot, and
// reports whether it stands: they may have written or unblocked since.
func (c choices) listAsBlocked(when, uploadedAt time.Time) bool {
	at := c.listedAt(subjectReach, when, uploadedAt)
	if c.newerThan(subjectReach, at) {
		return false
	}
	c[subjectReach] = at
	return true
}

// listAsStaying takes a file's word that the person has neither left nor
// blocked. That is no consent, but the next file to say otherwise brings news.
func (c choices) listAsStaying(topicID int64) {
	for _, s := range []subject{subjectTopic(topicID), subjectNoTopics, subjectReach} {
		delete(c, s.listed())
	}
}

// listedAt dates a file's word. One without a date (a zero when) counts from when a file first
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
