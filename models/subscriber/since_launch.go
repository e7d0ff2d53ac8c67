package subscriber

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// WroteAsOf is when a subscriber, s, had last written at a launch, as closely as a rule about the last days can tell.
// The trigger keep_earlier_writing keeps what it reads.
func WroteAsOf(launch time.Time) clause.Expr {
	return gorm.Expr(`(SELECT max(at) FROM subscribers now, unnest(now.wrote_earlier || now.wrote_at) at WHERE now.id = s.id AND at <= ?)`, launch)
}

// ChangedAfter is true for each subscriber, s, whom TableAt or WroteAsOf may show otherwise than they are now.
func ChangedAfter(moment time.Time) clause.Expr {
	return gorm.Expr(`(COALESCE(s.wrote_at > ?, false) OR EXISTS (SELECT FROM subscriber_events WHERE subscriber_id = s.id AND at > ? OFFSET 0))`, moment, moment)
}
