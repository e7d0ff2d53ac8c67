package broadcast

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/outbox"
)

// SubscriberZone is the SendZone that reads SendAt on each subscriber's own clock.
const SubscriberZone = "subscriber"

const (
	wallClock        = outbox.WallLayout
	wallClockMinutes = "2006-01-02T15:04"
)

// withCheckedSchedule spells SendAt and SendZone as they are stored.
func (o Options) withCheckedSchedule(sender bot.Bot) (Options, error) {
	if o.SendAt = strings.TrimSpace(o.SendAt); o.SendAt == "" {
		o.SendZone = ""
		return o, nil
	}
	zone := time.UTC
	if o.SendZone != SubscriberZone {
		var err error
		if zone, err = bot.TypedZone(cmp.Or(o.SendZone, sender.Timezone)); err != nil {
			return o, models.Invalid("send_zone", "%q is not a time zone. Use a name such as Europe/Berlin, or %q.", o.SendZone, SubscriberZone)
		}
		o.SendZone = zone.String()
		if moment, err := time.Parse(time.RFC3339, o.SendAt); err == nil {
			// A wall clock cannot name the second pass through an hour that repeats.
			if o.SendAt = moment.In(zone).Format(wallClock); !o.SendTime(zone).Equal(moment.Truncate(time.Second)) {
				o.SendAt, o.SendZone = moment.UTC().Format(wallClock), "UTC"
			}
			return o, nil
		}
	}
	if len(o.SendAt) == len(wallClockMinutes) {
		o.SendAt += ":00"
	}
	if _, err := time.Parse(wallClock, o.SendAt); err != nil {
		return o, models.Invalid("send_at", "The time to send must read like 2026-03-30T09:00.")
	}
	if o.SendTime(zone).Format(wallClock) != o.SendAt {
		return o, models.Invalid("send_at", "The clocks in %s skip that time on that day. Choose another.", zone)
	}
	return o, nil
}

// SendTime is when the clocks of a zone show SendAt.
func (o Options) SendTime(zone *time.Location) time.Time { return outbox.WallTime(o.SendAt).In(zone) }

// dueAsOf is when a broadcast that starts at a given moment is due in a subscriber's zone; zero
// means at once. Where a local time has passed, it is postponed until the clocks there next show it.
func (b Broadcast) dueAsOf(launch time.Time, subscriberZone string, sender bot.Bot) (at time.Time, postponed bool) {
	if b.SendZone == "" {
		return time.Time{}, false
	}
	if b.SendZone != SubscriberZone {
		return b.SendTime(outbox.ZoneOf(b.SendZone, "")), false
	}
	// StartsAt is the first time that had not passed when the schedule was confirmed.
	earliest := launch
	if b.StartsAt != nil {
		if earliest = launch.Add(-outbox.LateLimit); earliest.Before(*b.StartsAt) {
			earliest = *b.StartsAt
		}
	}
	zone := outbox.ZoneOf(subscriberZone, sender.Timezone)
	at = outbox.WallTime(b.SendAt).NextTurn(zone, earliest)
	return at, at.After(b.SendTime(zone))
}

// Wave is the part of a scheduled audience that falls due at one moment.
type Wave struct {
	At         time.Time `json:"at"`
	Zones      []string  `json:"zones"`
	Recipients int64     `json:"recipients"`
	// Postponed says that the local time had passed in these zones, so At is its next turn.
	Postponed bool `json:"postponed"`
}

// waves returns a schedule's waves in order, and none if there is no schedule.
func (b Broadcast) waves(estimate audience.Estimate, sender bot.Bot) []Wave {
	if b.SendAt == "" {
		return []Wave{}
	}
	type key struct {
		second    int64
		postponed bool
	}
	byKey := map[key]Wave{}
	for _, zone := range estimate.ByZone {
		at, postponed := b.dueAsOf(*cmp.Or(b.LaunchedAt, &estimate.At), zone.Timezone, sender)
		wave := byKey[key{at.Unix(), postponed}]
		wave.At, wave.Postponed, wave.Recipients = at, postponed, wave.Recipients+zone.Recipients
		if name := at.Location().String(); !slices.Contains(wave.Zones, name) {
			wave.Zones = append(wave.Zones, name)
		}
		byKey[key{at.Unix(), postponed}] = wave
	}
	waves := slices.AppendSeq([]Wave{}, maps.Values(byKey))
	slices.SortFunc(waves, func(a, b Wave) int { return cmp.Or(a.At.Compare(b.At), slices.Compare(a.Zones, b.Zones)) })
	return waves
}

// Unschedule makes a broadcast that has not started a draft again.
func (s *Store) Unschedule(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		if b.Status == Draft || b.Status.Ended() || b.LaunchedAt != nil {
			return models.Conflict("Only a scheduled broadcast that has not started can become a draft again.")
		}
		if err := b.set(tx, `status = 'draft', sending_version = 0, confirmed_recipients = 0, launched_by = '', starts_at = NULL, `+clearStop); err != nil {
			return err
		}
		return b.audit(tx, actor, actionUnscheduled, "Made %s a draft again")
	})
}

// startScheduled starts a broadcast whose time has come, on the audience of
// this moment, unless that has outgrown what was confirmed.
func startScheduled(tx *gorm.DB, id int64) (bool, error) {
	b, err := lock(tx, id)
	if err != nil {
		return false, err
	}
	now, err := models.Now(tx)
	if err != nil || b.Status != Scheduled || b.StartsAt.After(now) {
		return false, err
	}
	estimate, err := audience.Count(tx, b.BotID, b.Audience)
	if err != nil {
		return false, err
	}
	if outgrew(estimate.Recipients, b.ConfirmedRecipients) {
		// No claim takes a scheduled broadcast, so this needs no lane.
		return true, outbox.StopBroadcast(tx, id, outbox.Stop{Cause: outbox.StopAudienceGrew})
	}
	return true, b.start(tx, account.Sluice(), now, estimate.Recipients)
}

// outgrew reports whether an audience is over a tenth larger than was agreed.
func outgrew(recipients, agreed int64) bool { return recipients*10 > agreed*11 }
