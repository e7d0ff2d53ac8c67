package outbox

import "time"

// WallTime is what a clock shows, in no zone. It is spelt as WallLayout.
type WallTime string

// WallLayout spells a WallTime.
const WallLayout = "2006-01-02T15:04:05"

// LateLimit is how late a local time may be served after downtime or a pause.
// Later than that, it waits until the clocks next show it.
const LateLimit = time.Hour

// In is when the clocks of a zone show w. Where they show it twice, it is the
// first time; where they skip it, it is as much after the jump.
func (w WallTime) In(zone *time.Location) time.Time {
	wall, _ := time.Parse(WallLayout, string(w)) // Checked before it was stored.
	under := func(offsetOf time.Time) time.Time {
		_, offset := offsetOf.In(zone).Zone()
		return wall.Add(-time.Duration(offset) * time.Second).In(zone)
	}
	before, after := under(wall.Add(-24*time.Hour)), under(wall.Add(24*time.Hour))
	if before.Format(WallLayout) != string(w) && after.Format(WallLayout) == string(w) {
		return after
	}
	return before
}

// NextTurn is w in a zone or, if that is before earliest, the same time on the first day that is not.
func (w WallTime) NextTurn(zone *time.Location, earliest time.Time) time.Time {
	// The first step goes straight to about the right day, however old the schedule is.
	for at := w.In(zone); at.Before(earliest); at = w.In(zone) {
		days := max(int(earliest.Sub(at).Hours()/24)-1, 1)
		w = WallTime(w.In(time.UTC).AddDate(0, 0, days).Format(WallLayout))
	}
	return w.In(zone)
}

// shownAt reports whether a moment is one of w's turns in a zone.
func (w WallTime) shownAt(at time.Time, zone *time.Location) bool {
	return w.NextTurn(zone, at).Equal(at)
}
