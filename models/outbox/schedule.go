package outbox

import (
	"time"

	"example.com/sluice/models/internal/times"
)

// SubscriberZone is the SendZone that reads SendAt on each subscriber's own clock.
const SubscriberZone = "subscriber"

// Schedule is when a broadcast is to start. The zero value is at once.
type Schedule struct {
	SendAt   WallTime
	SendZone string
}

// LocalTime is set if each copy is due by its chat's own clock.
func (s Schedule) LocalTime() WallTime {
	if s.SendZone != SubscriberZone {
		return ""
	}
	return s.SendAt
}

// NoticeDate is the day that the notice_date placeholder shows: that of a local time, and
// otherwise the one on which the broadcast starts, in the bot's zone. Until then launchedAt is zero.
func (s Schedule) NoticeDate(launchedAt time.Time, botZone string) time.Time {
	if local := s.LocalTime(); local != "" {
		return local.In(time.UTC)
	}
	start := launchedAt
	if start.IsZero() {
		if start = time.Now(); s.SendAt != "" {
			start = times.Later(start, s.SendAt.In(ZoneOf(s.SendZone, "")))
		}
	}
	return start.In(ZoneOf("", botZone))
}
