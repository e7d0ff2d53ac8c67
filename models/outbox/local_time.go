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

// localTurn is when a due copy of a local-time broadcast may go. A long wave is
// late only by its own length, and goes on. A copy that was overdue when the
// broadcast came out of a long stand, whatever caused it, has missed its turn.
func (p *plan) localTurn(r *run, row *candidate) time.Time {
	if p.now.Sub(r.Meter.MovedAt) > LateLimit {
		r.Meter.MissedBefore = p.now.Add(-LateLimit)
	}
	r.Meter.MovedAt = p.now
	if !row.DueAt.Before(r.Meter.MissedBefore) {
		return row.DueAt
	}
	return r.LocalTime.NextTurn(ZoneOf(row.Timezone, p.lane.Timezone), r.Meter.MissedBefore)
}
