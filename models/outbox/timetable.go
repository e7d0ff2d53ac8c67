package outbox

import (
	"cmp"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
)

// Timetable is the one definition of when a broadcast's copies may go. Enqueueing
// the audience, the claim, the chore that follows changed clocks and the forecast all ask it.
type Timetable struct {
	// Bot stands in for what a chat has not set.
	Bot bot.Clock
	// LocalTime is set if each copy is due by its chat's own clock.
	LocalTime WallTime
	Urgent    bool
	// A copy at a local time that was due before missedBefore has missed its turn.
	missedBefore time.Time
}

// Slot is a copy's place in time.
type Slot struct {
	// TurnAt is the scheduled moment that the copy belongs to, and zero without a schedule.
	TurnAt time.Time
	DueAt  time.Time
	// Reason is ReasonQuietHours if they put DueAt off.
	Reason Reason
}

// Zone is the zone by which a chat is written to.
func (t Timetable) Zone(chat bot.Clock) *time.Location { return ZoneOf(chat.Timezone, t.Bot.Timezone) }

func (t Timetable) quietHours(chat bot.Clock) bot.QuietHours {
	if t.Urgent {
		return bot.QuietOff
	}
	return chat.Or(t.Bot).QuietHours
}

// First is the slot of a new copy: its turn or now, whichever is later, and outside quiet hours.
func (t Timetable) First(chat bot.Clock, turn, now time.Time) Slot {
	return t.outsideQuietHours(chat, Slot{TurnAt: turn, DueAt: times.Later(turn, now)}, now)
}

// Revised is the slot of a waiting copy, by the chat's present clock. current is the one that it has.
func (t Timetable) Revised(chat bot.Clock, current Slot, now time.Time) Slot {
	switch zone := t.Zone(chat); {
	case t.LocalTime != "" && t.lostTurn(current, zone, now):
		return t.First(chat, t.LocalTime.NextTurn(zone, now.Add(-LateLimit)), now)
	case current.Reason == ReasonQuietHours && current.DueAt.After(now):
		return t.First(chat, current.TurnAt, now)
	}
	return t.outsideQuietHours(chat, current, now)
}

// lostTurn reports whether a copy has missed its turn, or has one that its chat's clock does not show.
func (t Timetable) lostTurn(current Slot, zone *time.Location, now time.Time) bool {
	switch {
	case current.DueAt.Before(t.missedBefore):
		return true
	case current.TurnAt.IsZero():
		// It was queued before turns were stored, so only its due time is known.
		return current.DueAt.After(now)
	}
	return !t.LocalTime.shownAt(current.TurnAt, zone)
}

func (t Timetable) outsideQuietHours(chat bot.Clock, slot Slot, now time.Time) Slot {
	if until, quiet := t.quietHours(chat).Until(times.Later(slot.DueAt, now), t.Zone(chat)); quiet {
		slot.DueAt, slot.Reason = until, ReasonQuietHours
	}
	return slot
}

func (s Slot) equal(other Slot) bool {
	return s.TurnAt.Equal(other.TurnAt) && s.DueAt.Equal(other.DueAt) && s.Reason == other.Reason
}

// turn is TurnAt as it is stored.
func (s Slot) turn() *time.Time {
	if s.TurnAt.IsZero() {
		return nil
	}
	return &s.TurnAt
}

// timetable is the run's as of now, under its bot's settings.
func (r *run) timetable(settings lane.Settings, now time.Time) Timetable {
	return Timetable{
		Bot:       bot.Clock{Timezone: settings.Timezone, QuietHours: settings.QuietHours},
		LocalTime: r.Schedule.LocalTime(), Urgent: r.Urgent, missedBefore: r.Meter.missedAsOf(now),
	}
}

// missedAsOf is the due time before which a copy has missed its turn. It moves only after
// the broadcast has stood still for over LateLimit, so a wave that is merely long goes on.
func (m meter) missedAsOf(now time.Time) time.Time {
	if now.Sub(m.MovedAt) > LateLimit {
		return now.Add(-LateLimit)
	}
	return m.MissedBefore
}

// ZoneOf is a subscriber's zone, or the bot's for one who has none.
func ZoneOf(subscriberZone, botZone string) *time.Location {
	zone, err := bot.Zone(cmp.Or(subscriberZone, botZone))
	if err != nil {
		// Zones are checked when stored; one can only vanish from the zone database.
		return time.UTC
	}
	return zone
}
