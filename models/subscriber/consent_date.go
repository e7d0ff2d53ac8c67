package subscriber

import (
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
)

// A file or a PUT may say when someone agreed to a topic. That date is shown, and rules on the date of joining read it.
// It leaves since alone, so it puts nobody before a launch. A file's date is no choice either, and outranks no opt-out.

// EarliestConsentYear keeps a count, a price or a program's zero time from passing for a date.
const EarliestConsentYear = 1990

// JoinedSQL is the date of joining of a subscription, m.
const JoinedSQL = `COALESCE(m.consented_at, m.since)`

// JoinedAsOf is JoinedSQL as it was at a moment. It needs the subscriber, s, and only the since of m.
func JoinedAsOf(topicID int64, moment time.Time) clause.Expr {
	return gorm.Expr(`COALESCE((
		SELECT consented_at FROM subscriber_events
		WHERE subscriber_id = s.id AND COALESCE(topic_id, dated_topic_id) = ? AND at <= ? ORDER BY id DESC LIMIT 1), m.since)`, topicID, moment)
}

// giveAgreed is give with the time at which the person agreed, if a script knows it.
func (e *Editor) giveAgreed(topicID int64, at *time.Time) {
	had := e.Subscribed(topicID)
	if e.give(topicID); had || at == nil || at.Year() < EarliestConsentYear || !at.Before(e.now) {
		return
	}
	if e.agreed == nil {
		e.agreed = map[int64]*time.Time{}
	}
	// The database keeps no finer time, and JSON may bring a zone that it refuses.
	e.agreed[topicID], e.named = new(at.UTC().Truncate(time.Microsecond)), append(e.named, fieldConsentDate(topicID))
}

// dating gives a subscription that is in force another consent date or, if that is nil, takes its date away.
type dating struct {
	SubscriberID int64      `json:"subscriber_id"`
	TopicID      int64      `json:"topic_id"`
	ConsentedAt  *time.Time `json:"consented_at"`
}

// saveDatings writes the dates of an import or its undo, with their history. tx has locked the chats.
func saveDatings(tx *gorm.DB, importID int64, undo bool, datings []dating) error {
	if len(datings) == 0 {
		return nil
	}
	return models.ExecLater(tx, "date subscriptions", `
		WITH told AS (
			INSERT INTO subscriber_events (subscriber_id, dated_topic_id, consented_at, kind, source, import_id, undo, note)
			SELECT subscriber_id, topic_id, consented_at, 'changed', 'import', ?, ?,
				CASE WHEN ? THEN ? ELSE ? || (SELECT key FROM topics WHERE id = topic_id) END
			FROM json_to_recordset(?) given (subscriber_id bigint, topic_id bigint, consented_at timestamptz)
			RETURNING subscriber_id, dated_topic_id, consented_at
		)
		UPDATE subscriptions m SET consented_at = told.consented_at FROM told
		WHERE m.topic_id = told.dated_topic_id AND m.subscriber_id = told.subscriber_id`,
		importID, undo, undo, fmt.Sprintf(undoNote, importID), datedNote, models.JSON(datings))
}
