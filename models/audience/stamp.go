package audience

import (
	"strconv"
	"time"
)

// Telegram keeps an update for a day, and starts its ids afresh only after an
// idle week. Between the two, this tells one run of ids from the next.
const sameRunOfIDs = 48 * time.Hour

// stamp places a choice in time, since updates can arrive in any order.
type stamp struct {
	// Date is in Unix seconds, as Telegram counts.
	Date int64 `json:"date"`
	// UpdateID is zero for a choice passed on by the team.
	UpdateID int64 `json:"update,omitempty"`
	// Undated marks a button press. Its Date is only when it arrived.
	Undated bool `json:"undated,omitempty"`
}

func (s stamp) olderThan(other stamp) bool {
	byID := (s.Undated || other.Undated) && s.UpdateID != 0 && other.UpdateID != 0 &&
		s.Date-other.Date < int64(sameRunOfIDs.Seconds())
	if byID || s.Date == other.Date {
		return s.UpdateID < other.UpdateID
	}
	return s.Date < other.Date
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
)

func subjectTopic(id int64) subject { return subject("topic " + strconv.FormatInt(id, 10)) }

// choices remembers when each subject was last chosen.
type choices map[subject]stamp

func (c choices) has(s subject) bool {
	_, chosen := c[s]
	return chosen
}

// newerThan reports whether the subject was chosen after at.
func (c choices) newerThan(s subject, at stamp) bool { return c.has(s) && at.olderThan(c[s]) }
