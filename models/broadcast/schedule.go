package broadcast

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/tagging"
)

// SubscriberZone is the SendZone that reads SendAt on each subscriber's own clock.
const SubscriberZone = outbox.SubscriberZone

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

func (o Options) schedule() outbox.Schedule {
	return outbox.Schedule{SendAt: outbox.WallTime(o.SendAt), SendZone: o.SendZone}
}

// chosenTime is the moment that the schedule names for a chat, and zero without a schedule.
func (b Broadcast) chosenTime(chat bot.Clock, sender bot.Bot) time.Time {
	switch b.SendZone {
	case "":
		return time.Time{}
	case SubscriberZone:
		return b.SendTime(b.timetable(sender).Zone(chat))
	}
	return b.SendTime(outbox.ZoneOf(b.SendZone, ""))
}

// turn is chosenTime as of now: a local time that has passed is postponed until the chat's clock next shows it.
func (b Broadcast) turn(chat bot.Clock, sender bot.Bot, now time.Time) time.Time {
	local := b.schedule().LocalTime()
	if local == "" {
		return b.chosenTime(chat, sender)
	}
	earliest := now
	// A turn that has come since the start is only late, up to a limit.
	if b.StartsAt != nil && b.StartsAt.Before(now) {
		if earliest = now.Add(-outbox.LateLimit); earliest.Before(*b.StartsAt) {
			earliest = *b.StartsAt
		}
	}
	return local.NextTurn(b.timetable(sender).Zone(chat), earliest)
}

// firstSlot is where a chat's copy is queued, if that is done now.
func (b Broadcast) firstSlot(chat bot.Clock, sender bot.Bot, now time.Time) outbox.Slot {
	return b.timetable(sender).First(chat, b.turn(chat, sender, now), now)
}

// firstTurn is when a schedule starts for an audience. It is zero without either.
func (b Broadcast) firstTurn(counted audience.Estimate, sender bot.Bot) (first time.Time) {
	for _, zone := range counted.ByZone {
		if turn := b.turn(bot.Clock{Timezone: zone.Timezone}, sender, counted.At); first.IsZero() || turn.Before(first) {
			first = turn
		}
	}
	return first
}

// timeHasPassed reports whether a schedule lies in the past for all of an audience.
func (b Broadcast) timeHasPassed(counted audience.Estimate, sender bot.Bot, now time.Time) bool {
	ahead := func(zone audience.ZoneCount) bool {
		return !b.chosenTime(bot.Clock{Timezone: zone.Timezone}, sender).Before(now)
	}
	return b.SendAt != "" && counted.Recipients > 0 && !slices.ContainsFunc(counted.ByZone, ahead)
}

// Unschedule makes a broadcast that has not started a draft again.
func (s *Store) Unschedule(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, account.LaunchBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		if !outbox.ChangeUnschedule.Allows(b.Status) || b.LaunchedAt != nil {
			return models.Conflict("Only a scheduled broadcast that has not started can become a draft again.")
		}
		if err := b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangeUnschedule}); err != nil {
			return err
		}
		return b.auditWork(tx, actor, actionUnscheduled, i18n.T("Made “%s” a draft again", b.Name))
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
	if err != nil || b.Status != outbox.BroadcastScheduled || b.StartsAt.After(now) {
		return false, err
	}
	switch err := b.requireOwnProgram(tx, b.SendingVersion); {
	case models.CodeOf(err) == models.CodeConflict:
		return true, outbox.StopBroadcast(tx, id, outbox.Stop{Cause: outbox.StopNoProgram})
	case err != nil:
		return false, err
	}
	// Starting late is better than missing those whom a change in bulk has yet to reach.
	switch err := tagging.RequireSettled(tx, b.BotID, b.Audience.Tags()); {
	case models.CodeOf(err) == models.CodeConflict:
		return false, nil
	case err != nil:
		return false, err
	}
	estimate, err := audience.Count(tx, b.BotID, b.Audience)
	if err != nil {
		return false, err
	}
	if b.OutgrownBy(estimate.Recipients) {
		// No claim takes a scheduled broadcast, so this needs no lane.
		return true, outbox.StopBroadcast(tx, id, outbox.Stop{Cause: outbox.StopAudienceGrew})
	}
	return true, b.start(tx, account.Sluice(), outbox.StatusUpdate{Change: outbox.ChangeStart, At: now}, estimate.Recipients)
}

// OutgrownBy reports whether a schedule would halt at its start, to be confirmed again, with so many recipients.
func (b Broadcast) OutgrownBy(recipients int64) bool {
	return b.Status == outbox.BroadcastScheduled && outgrew(recipients, b.ConfirmedRecipients)
}

// outgrew reports whether an audience is over a tenth larger than was agreed.
func outgrew(recipients, agreed int64) bool { return recipients*10 > agreed*11 }
