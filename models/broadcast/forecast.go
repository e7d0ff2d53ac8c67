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
	"example.com/sluice/models/i18n"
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
	return scan(ctx, s.db, actor, id, "forecast", Broadcast.audienceForecast)
}

func (b Broadcast) audienceForecast(tx *gorm.DB) (AudienceForecast, error) {
	if !b.enqueued() {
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

// enqueued reports whether the broadcast's rows, and no longer its audience, say who gets it.
func (b Broadcast) enqueued() bool { return b.LaunchedAt != nil && b.CopyCursor == nil }

func (b Broadcast) timetable(sender bot.Bot) outbox.Timetable {
	return outbox.Timetable{Bot: sender.Clock(), LocalTime: b.schedule().LocalTime(), Urgent: b.Urgent}
}

// pace is the messages a second at which the broadcast goes if its lane has no other work.
// A learned limit counts unless it starts later, by when that may have faded.
func (b Broadcast) pace(sender bot.Bot, gate lane.Gate, paid bool) float64 {
	if startsLater := b.SendAt != "" && b.LaunchedAt == nil; gate.Slowed && !startsLater {
		return b.limited(gate.PaceOf(paid))
	}
	return b.limited(lane.FullPace(sender.Rate, sender.ReservedRate, paid))
}

// forecastInput has everything but the copies and their timetable.
func (b Broadcast) forecastInput(tx *gorm.DB, sender bot.Bot, now time.Time) (outbox.ForecastInput, error) {
	gate, err := lane.GateOf(tx, b.BotID)
	if err != nil {
		return outbox.ForecastInput{}, err
	}
	paid := b.Paid && sender.Paid
	input := outbox.ForecastInput{From: now, Pace: b.pace(sender, gate, paid), MessagesEach: 1}
	if paid {
		input.StarsCap = b.StarsCap
	}
	if b.ExpiresAt != nil {
		input.ExpiresAt = *b.ExpiresAt
	}
	version := b.SendingVersion
	if b.AwaitsConfirmation() {
		version = b.Version
	}
	if version > 0 {
		going, err := b.content(tx, version)
		if err != nil {
			return input, err
		}
		input.MessagesEach = going.Cost()
	}
	if gate.NotBefore != nil {
		input.From = *gate.NotBefore
	}
	return input, nil
}

func (b Broadcast) forecast(tx *gorm.DB, sender bot.Bot, counted audience.Estimate) (outbox.Forecast, error) {
	if b.enqueued() {
		return b.forecastQueued(tx, sender)
	}
	if b.Status == outbox.BroadcastCancelled {
		return outbox.Forecast{Waves: []outbox.Wave{}}, nil
	}
	input, err := b.forecastInput(tx, sender, counted.At)
	if err != nil {
		return outbox.Forecast{}, err
	}
	input.Timetable, input.Canary = b.timetable(sender), b.canary(counted.Recipients)
	byClock := map[bot.Clock]int{}
	for _, group := range counted.Groups {
		clock := group.Or(sender.Clock())
		if _, known := byClock[clock]; !known {
			byClock[clock] = len(input.Cohorts)
			input.Cohorts = append(input.Cohorts, outbox.Cohort{Clock: clock, Slot: b.firstSlot(clock, sender, counted.At)})
		}
		input.Cohorts[byClock[clock]].Copies += group.Recipients
	}
	return input.Forecast(), nil
}

func (b Broadcast) forecastQueued(tx *gorm.DB, sender bot.Bot) (outbox.Forecast, error) {
	now, err := models.Now(tx)
	if err != nil {
		return outbox.Forecast{}, err
	}
	input, err := b.forecastInput(tx, sender, now)
	if err != nil {
		return outbox.Forecast{}, err
	}
	queued, err := outbox.ReadQueued(tx, b.ID, now)
	if err != nil {
		return outbox.Forecast{}, err
	}
	input.Timetable, input.PaidMessages = queued.Timetable, queued.PaidMessages
	if b.Status != outbox.BroadcastCancelled {
		input.Cohorts = queued.Waiting
	}
	forecast := input.Forecast()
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
			"Choose a later expiry, or make it urgent.", timeInBotZone(first.At, sender))
	}
	return models.Conflict("Nobody would get it: it expires while the bot is still made to wait. Choose a later expiry.")
}

// forecastWarnings words whatever keeps a recipient from getting the broadcast promptly, or at all.
func (b Broadcast) forecastWarnings(estimate Estimate, sender bot.Bot) (warnings []i18n.Text) {
	warn := func(applies bool, warning i18n.Text) {
		if applies {
			warnings = append(warnings, warning)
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
	warn(forecast.Expired > 0, i18n.T("%d of the recipients will never get it: it expires before their turn comes.", forecast.Expired))
	warn(postponed > 0 && postponed < everyone, i18n.T("That time has passed for %d of the recipients, who get it at their next %s.", postponed, b.SendTime(time.UTC).Format("15:04")))
	warn(quiet > 0, i18n.T("Quiet hours hold it back for %d of the recipients. The last copy goes on %s.", quiet, timeInBotZone(*forecast.LastAt, sender)))
	warn(b.Urgent, i18n.T("This broadcast is urgent: it goes out even during a subscriber's quiet hours."))
	warn(forecast.OverCap > 0, i18n.T("The cap of %d Stars does not cover everyone: the broadcast will pause after %d recipients, and %d get it only if you raise the cap.",
		b.StarsCap, forecast.Reached, forecast.OverCap))
	warn(b.CanaryCovers(everyone), i18n.T("The canary covers the whole audience of %d, so everyone gets it with no pause.", everyone))
	warn(forecast.CanaryAt != nil && b.ExpiresAt != nil, i18n.T("After the canary, the rest get it only if someone goes on before it expires."))
	return warnings
}

// CanaryCovers reports whether the canary takes in a whole audience, and so never pauses.
func (o Options) CanaryCovers(recipients int64) bool {
	return recipients > 0 && o.canary(recipients) >= recipients
}

// timeInBotZone words a moment inside a sentence, where the browser cannot change it to the reader's zone.
func timeInBotZone(at time.Time, sender bot.Bot) i18n.Text {
	at = at.In(outbox.ZoneOf("", sender.Timezone))
	return i18n.T("%s at %s (%s)", at.Format("2 Jan"), at.Format("15:04"), bot.ZoneLabel(sender.Timezone))
}

// laneWarnings names what the forecast cannot put a time to.
func (b Broadcast) laneWarnings(tx *gorm.DB, estimate Estimate) (warnings []i18n.Text, err error) {
	if estimate.StartsAt.After(estimate.At) {
		return nil, nil
	}
	gate, err := lane.GateOf(tx, b.BotID)
	switch {
	case err != nil:
		return nil, err
	case gate.State == lane.GateHeld:
		warnings = append(warnings, i18n.T("No copy goes while the bot is held. %s", gate.Reason))
	case gate.CopiesWait != nil:
		warnings = append(warnings, i18n.T("No copy goes for now. %s", gate.CopiesWait.Reason))
	}
	var others []string
	err = tx.Table("broadcasts").Where("bot_id = ? AND status = 'running' AND id <> ? AND (send_first OR NOT ?)", b.BotID, b.ID, b.SendFirst).
		Order("id").Limit(3).Pluck("name", &others).Error
	if err != nil {
		return nil, fmt.Errorf("read the bot's running broadcasts: %w", err)
	}
	for _, name := range others {
		warnings = append(warnings, i18n.T("“%s” is under way too. If both have copies to send at once, they share the bot's pace, and this one takes longer than shown.", name))
	}
	return warnings, nil
}
