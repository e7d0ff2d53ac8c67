package subscriber

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// A file may say when someone agreed to a topic. That date is shown, and rules on the date of joining read it.
// It is no choice and leaves since alone, so it outranks no opt-out and puts nobody before a launch.

// JoinedSQL is the date of joining of a subscription, m.
const JoinedSQL = `COALESCE(m.consented_at, m.since)`

// JoinedAsOf is JoinedSQL as it was at a moment. It needs the subscriber, s, and only the since of m.
func JoinedAsOf(topicID int64, moment time.Time) clause.Expr {
	return gorm.Expr(`COALESCE((
		SELECT consented_at FROM subscriber_events
		WHERE subscriber_id = s.id AND COALESCE(topic_id, dated_topic_id) = ? AND at <= ? ORDER BY id DESC LIMIT 1), m.since)`, topicID, moment)
}
