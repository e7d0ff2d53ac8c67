package subscriber

import (
	"strconv"
	"strings"
	"time"
)

// Telegram keeps an update for a day, and starts its ids afresh only after an
// idle week. Between the two, this tells one run of ids from the next.
const sameRunOfIDs = 48 * time.Hour

// stamp places a choice in time, since updates can arrive in any order.
type stamp struct {
	// Date is in Unix seconds, as Telegram counts.
	Date int64 `json:"date"`
	// Micro is the microseconds past Date.
	Micro int64 `json:"micro,omitempty"`
	// UpdateID is zero for a choice passed on by the team.
	UpdateID int64 `json:"update,omitempty"`
	// Undated marks a button press. Its Date is only when it arrived.
	Undated bool `json:"undated,omitempty"`
	// Late marks an update that arrived long after its second, and so can be from any part of it.
	Late bool `json:"late,omitempty"`
	// After is set on a choice that the team passed on: the highest update id that is known to have come before.
	After int64 `json:"after,omitempty"`
	// Left marks a choice to leave a topic, and not to join it.
	Left bool `json:"left,omitempty"`
	// Thread is where a choice to join asked for the copies. It is here so that the journal has it.
	Thread Thread `json:"thread,omitzero"`
}

func stampAt(t time.Time) stamp { return stamp{Date: t.Unix(), Micro: int64(t.Nanosecond() / 1000)} }

// stampOf places an update that arrives now. Telegram gives only its second,
// so within that it counts as late as it can have been sent.
func stampOf(update Update, now time.Time) stamp {
	at := stampAt(now)
	switch {
	case update.Date == 0:
		at.Undated = true
	case update.Date < at.Date:
		at = stampAt(time.Unix(update.Date+1, 0).Add(-time.Microsecond))
		// A prompt update can just miss the end of its second.
		at.Late = update.Date+1 < now.Unix()
	case update.Date > at.Date:
		at = stamp{Date: update.Date}
	}
	at.UpdateID = update.ID
	return at
}

func (s stamp) time() time.Time { return time.Unix(s.Date, s.Micro*1000) }

// olderThan is false both ways in a tie.
func (s stamp) olderThan(other stamp) bool {
	switch byID := s.orderedByID(other); {
	case byID && s.UpdateID != 0 && other.UpdateID != 0:
		return s.UpdateID < other.UpdateID
	case byID && s.overtakenBy(other):
		return true
	case byID && other.overtakenBy(s):
		return false
	case s.Date == other.Date && (s.Late || other.Late):
		return false
	}
	return s.time().Before(other.time()) || s.time().Equal(other.time()) && s.UpdateID < other.UpdateID
}

// orderedByID reports whether the dates cannot tell which came first, and update ids can.
func (s stamp) orderedByID(other stamp) bool {
	return s.Date == other.Date || (s.Undated || other.Undated) && s.inRunOf(other)
}

func (s stamp) inRunOf(other stamp) bool { return s.time().Sub(other.time()).Abs() < sameRunOfIDs }

// overtakenBy reports whether s is an update that had been sent, though it may not have arrived, when the team chose.
func (s stamp) overtakenBy(team stamp) bool { return s.UpdateID != 0 && s.UpdateID <= team.After }

// knowing returns the team's choice, given that an update came before it. Whatever was sent earlier still did too.
func (s stamp) knowing(earlier stamp) stamp {
	if s.UpdateID == 0 && s.inRunOf(earlier) {
		s.After = max(s.After, earlier.UpdateID)
	}
	return s
}

// subject is something that a subscriber can choose.
type subject string

const (
	subjectLanguage   subject = "language"
	subjectTimezone   subject = "timezone"
	subjectQuietHours subject = "quiet_hours"
	subjectReach      subject = "reach"
	subjectProfile    subject = "profile"
	// subjectNoTopics is the choice to leave every topic, future ones included.
	subjectNoTopics subject = "no_topics"
	// subjectNoTopicsBefore is the last such choice but one, to which an undo goes back.
	subjectNoTopicsBefore subject = "no_topics_before"
)

const (
	topicPrefix    = "topic "
	undoablePrefix = "undoable "
)

func subjectTopic(id int64) subject {
	if id == EveryTopic {
		return subjectNoTopics
	}
	return subject(topicPrefix + strconv.FormatInt(id, 10))
}

func (s subject) topicID() (int64, bool) {
	digits, ok := strings.CutPrefix(string(s), topicPrefix)
	id, err := strconv.ParseInt(digits, 10, 64)
	return id, ok && err == nil
}

func (s subject) isConsent() bool {
	return s == subjectNoTopics || strings.HasPrefix(string(s), topicPrefix)
}

// listed is the subject that remembers when a file first mentioned s.
func (s subject) listed() subject { return "listed " + s }

// inChat is the subject that remembers a choice of s in the chat, once the team has passed on a later one that agrees.
func (s subject) inChat() subject { return "in chat " + s }

// undoable is the subject that marks an opt-out of s as support's alone.
func (s subject) undoable() subject { return undoablePrefix + s }

// choices remembers when each subject was last chosen.
type choices map[subject]stamp

func (c choices) has(s subject) bool {
	_, chosen := c[s]
	return chosen
}

// newerThan reports whether the subject was chosen after at.
func (c choices) newerThan(s subject, at stamp) bool { return c.has(s) && at.olderThan(c[s]) }
