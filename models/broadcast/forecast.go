package broadcast

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// AudienceForecast is a forecast, with the size of the audience that it was made for.
type AudienceForecast struct {
	outbox.Forecast
	// Audience is as it stands now. It is zero once the copies are queued, since nobody is counted then.
	Audience int64
}

// Forecast says when a broadcast's unsent copies will go, and who will get none. For a
// draft that is if it is launched now, and for a stopped one if it is resumed now.
func (s *Store) Forecast(ctx context.Context, actor account.Actor, id int64) (AudienceForecast, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return AudienceForecast{}, err
	}
	tx := s.db.With(ctx)
	if !b.copied() {
		estimate, err := b.estimate(tx)
		return AudienceForecast{Forecast: estimate.Forecast, Audience: estimate.Recipients}, err
	}
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return AudienceForecast{}, err
	}
	forecast, err := b.forecastQueued(tx, sender)
	return AudienceForecast{Forecast: forecast}, err
}

// WavesOf returns a forecast's waves, unless all go at once with no schedule.
func (b Broadcast) WavesOf(forecast outbox.Forecast) []outbox.Wave {
	if b.SendAt == "" && !slices.ContainsFunc(forecast.Waves, func(w outbox.Wave) bool { return w.QuietHours }) {
		return []outbox.Wave{}
	}
	return forecast.Waves
}

// copied reports whether the broadcast's rows, and no longer its audience, say who gets it.
func (b Broadcast) copied() bool { return b.LaunchedAt != nil && b.CopyCursor == nil }

func (b Broadcast) timetable(sender bot.Bot) outbox.Timetable {
	return outbox.Timetable{Bot: sender.Clock(), LocalTime: b.schedule().LocalTime(), Urgent: b.Urgent}
}

// pace is the messages a second at which the broadcast goes on a free lane.
func (o Options) pace(sender bot.Bot, paid bool) float64 {
	return o.limited(lane.FullPace(sender.Rate, sender.ReservedRate, paid))
}

// course is a forecast's input, but for the copies and their timetable.
func (b Broadcast) course(tx *gorm.DB, sender bot.Bot, now time.Time) (outbox.ForecastInput, error) {
	paid := b.Paid && sender.Paid
	course := outbox.ForecastInput{From: now, Pace: b.pace(sender, paid), MessagesEach: 1}
	if paid {
		course.StarsCap = b.StarsCap
	}
	if b.ExpiresAt != nil {
		course.ExpiresAt = *b.ExpiresAt
	}
	version := b.SendingVersion
	if b.AwaitsConfirmation() {
		version = b.Version
	}
	if version > 0 {
		going, err := b.content(tx, version)
		if err != nil {
			return course, err
		}
		course.MessagesEach = going.Cost()
	}
	gate, err := lane.GateOf(tx, b.BotID)
	if gate.NotBefore != nil {
		course.From = *gate.NotBefore
	}
	return course, err
}

func (b Broadcast) forecast(tx *gorm.DB, sender bot.Bot, counted audience.Estimate) (outbox.Forecast, error) {
	if b.copied() {
		return b.forecastQueued(tx, sender)
	}
	if b.Status == outbox.BroadcastCancelled {
		return outbox.Forecast{Waves: []outbox.Wave{}}, nil
	}
	course, err := b.course(tx, sender, counted.At)
	if err != nil {
		return outbox.Forecast{}, err
	}
	course.Timetable, course.Canary = b.timetable(sender), b.canary(counted.Recipients)
	byClock := map[bot.Clock]int{}
	for _, group := range counted.Groups {
		clock := group.Or(sender.Clock())
		if _, known := byClock[clock]; !known {
			byClock[clock] = len(course.Cohorts)
			course.Cohorts = append(course.Cohorts, outbox.Cohort{Clock: clock, Slot: b.firstSlot(clock, sender, counted.At)})
		}
		course.Cohorts[byClock[clock]].Copies += group.Recipients
	}
	return course.Forecast(), nil
}

func (b Broadcast) forecastQueued(tx *gorm.DB, sender bot.Bot) (outbox.Forecast, error) {
	now, err := models.Now(tx)
	if err != nil {
		return outbox.Forecast{}, err
	}
	course, err := b.course(tx, sender, now)
	if err != nil {
		return outbox.Forecast{}, err
	}
	queued, err := outbox.ReadQueued(tx, b.ID, now)
	if err != nil {
		return outbox.Forecast{}, err
	}
	if course.Timetable, course.PaidMessages = queued.Timetable, queued.PaidMessages; b.Status != outbox.BroadcastCancelled {
		course.Cohorts = queued.Waiting
	}
	forecast := course.Forecast()
	forecast.Waves = slices.Insert(forecast.Waves, 0, queued.Gone...)
	return forecast, nil
}

// requireSomeoneReached refuses, as CodeConflict, a launch of which every copy would expire.
func (b Broadcast) requireSomeoneReached(estimate Estimate, sender bot.Bot) error {
	if estimate.Forecast.Expired == 0 || estimate.Forecast.Reached > 0 {
		return nil
	}
	first := estimate.Forecast.Waves[0]
	switch {
	case b.expired(estimate.At):
		return models.Conflict("The expiry has passed already.")
	case b.expired(estimate.StartsAt):
		return models.Conflict("The broadcast would expire before it starts.")
	case b.expired(first.At) && first.QuietHours:
		return models.Conflict("Nobody would get it: it expires before quiet hours end, which for the first of the recipients is on %s. "+
			"Choose a later expiry, or make it urgent.", botTime(first.At, sender))
	}
	return models.Conflict("Nobody would get it: it expires while the bot is still made to wait. Choose a later expiry.")
}

// forecastWarnings words whatever keeps a recipient from getting the broadcast promptly, or at all.
func (b Broadcast) forecastWarnings(estimate Estimate, sender bot.Bot) (warnings []string) {
	warn := func(applies bool, format string, args ...any) {
		if applies {
			warnings = append(warnings, fmt.Sprintf(format, args...))
		}
	}
	forecast, everyone := estimate.Forecast, estimate.Recipients
	if forecast.Reached == 0 {
		return nil
	}
	var postponed, quiet int64
	for _, wave := range forecast.Waves {
		if wave.Postponed {
			postponed += wave.Recipients - wave.Expired
		}
		if wave.QuietHours {
			quiet += wave.Recipients - wave.Expired
		}
	}
	warn(forecast.Expired > 0, "%d of the recipients will never get it: it expires before their turn comes.", forecast.Expired)
	warn(postponed > 0 && postponed < everyone, "That time has passed for %d of the recipients, who get it at their next %s.", postponed, b.SendTime(time.UTC).Format("15:04"))
	warn(quiet > 0, "Quiet hours hold it back for %d of the recipients. The last copy goes on %s.", quiet, botTime(*forecast.LastAt, sender))
	warn(b.Urgent, "This broadcast is urgent: it goes out even during a subscriber's quiet hours.")
	warn(forecast.OverCap > 0, "The cap of %d Stars does not cover everyone: the broadcast will pause after %d recipients, and %d get it only if you raise the cap.",
		b.StarsCap, forecast.Reached, forecast.OverCap)
	warn(b.CanaryCovers(everyone), "The canary covers the whole audience of %d, so everyone gets it with no pause.", everyone)
	warn(forecast.CanaryAt != nil && b.ExpiresAt != nil, "After the canary, the rest get it only if someone goes on before it expires.")
	return warnings
}

// CanaryCovers reports whether the canary takes in a whole audience, and so never pauses.
func (o Options) CanaryCovers(recipients int64) bool {
	return recipients > 0 && o.canary(recipients) >= recipients
}

// botTime words a moment for a sentence, which cannot follow its reader's zone.
func botTime(at time.Time, sender bot.Bot) string {
	return at.In(outbox.ZoneOf("", sender.Timezone)).Format("2 Jan at 15:04") + " (" + bot.ZoneLabel(sender.Timezone) + ")"
}

// laneWarnings names what the forecast cannot put a time to.
func (b Broadcast) laneWarnings(tx *gorm.DB, estimate Estimate) (warnings []string, err error) {
	if estimate.StartsAt.After(estimate.At) {
		return nil, nil
	}
	gate, err := lane.GateOf(tx, b.BotID)
	switch {
	case err != nil:
		return nil, err
	case gate.State == lane.GateHeld:
		warnings = append(warnings, "No copy goes while the bot is held. "+gate.Reason.String())
	case gate.CopiesWait != nil:
		warnings = append(warnings, "No copy goes for now. "+gate.CopiesWait.Reason.String())
	}
	var others []string
	err = tx.Raw(`SELECT name FROM broadcasts WHERE bot_id = ? AND status = 'running' AND id <> ? AND (send_first OR NOT ?) ORDER BY id LIMIT 3`,
		b.BotID, b.ID, b.SendFirst).Scan(&others).Error
	if err != nil {
		return nil, fmt.Errorf("read the bot's running broadcasts: %w", err)
	}
	for _, name := range others {
		warnings = append(warnings, fmt.Sprintf("“%s” is under way too. If both have copies to send at once, they share the bot's pace, and this one takes longer than shown.", name))
	}
	return warnings, nil
}
