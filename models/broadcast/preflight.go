package broadcast

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

// Preflight is everything to look at before a launch.
type Preflight struct {
	Estimate Estimate `json:"estimate"`
	// Blockers would each make Launch refuse. Warnings only deserve a thought.
	Blockers []string `json:"blockers"`
	Warnings []string `json:"warnings"`
	// Gap is among the blockers, unless it has no recipients.
	Gap Gap `json:"gap"`
	// NeedsApproval says that the audience is large enough for a second person.
	NeedsApproval bool `json:"needs_approval"`
}

// Preflight checks a broadcast as Launch would, and changes nothing.
func (s *Store) Preflight(ctx context.Context, actor account.Actor, id int64) (Preflight, error) {
	tx := s.db.With(ctx)
	b, err := findAs(tx, actor, account.Support, id)
	if err != nil {
		return Preflight{}, err
	}
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return Preflight{}, err
	}
	now, err := models.Now(tx)
	if err != nil {
		return Preflight{}, err
	}
	estimate, err := b.estimate(tx)
	if err != nil {
		return Preflight{}, err
	}
	covered, err := b.coverage(tx)
	if err != nil {
		return Preflight{}, err
	}
	preflight := Preflight{Estimate: estimate, Gap: covered.gap, Blockers: []string{}, NeedsApproval: NeedsApproval(sender, estimate.Recipients)}
	for _, err := range b.launchChecks(tx, sender, estimate, covered.gap, now) {
		if refusal, ok := errors.AsType[*models.Error](err); ok {
			preflight.Blockers = append(preflight.Blockers, refusal.Message)
		} else if err != nil {
			return Preflight{}, err
		}
	}
	preflight.Warnings, err = b.warnings(tx, estimate, covered, now)
	return preflight, err
}

// launchChecks returns the result of each condition for a launch.
func (b Broadcast) launchChecks(tx *gorm.DB, sender bot.Bot, estimate Estimate, gap Gap, now time.Time) []error {
	if b.Version == 0 {
		return []error{errUnwritten}
	}
	checks := []error{
		b.requirePreview(tx, b.Version),
		b.requireSoundLinks(tx),
		gap.refusal("the recipients", "leave them out, with a rule that keeps only the chats that have it"),
		b.requireApproval(tx, b.Version, estimate.Recipients),
	}
	refuseIf := func(wrong bool, message string) {
		if wrong {
			checks = append(checks, models.Conflict("%s", message))
		}
	}
	waves := estimate.Waves
	refuseIf(estimate.Recipients == 0, "Nobody is in this audience.")
	refuseIf(b.Paid && !sender.Paid, "Paid broadcasts are no longer enabled for this bot.")
	refuseIf(b.expired(now), "The expiry has passed already.")
	if b.Status == Draft && len(waves) > 0 {
		refuseIf(!slices.ContainsFunc(waves, func(w Wave) bool { return !w.Postponed && !w.At.Before(now) }), "The time to send has passed. Choose a later one, or send now.")
		refuseIf(!b.expired(now) && b.expired(waves[0].At), "The broadcast would expire before it starts.")
	}
	return checks
}

// requireSoundLinks refuses a version that was saved before links were checked.
func (b Broadcast) requireSoundLinks(tx *gorm.DB) error {
	newest, err := b.content(tx, b.Version)
	if err != nil {
		return err
	}
	if err := newest.Validate(); err != nil {
		return models.Conflict("Mend the message first. %v", err)
	}
	return nil
}

func (b Broadcast) warnings(tx *gorm.DB, estimate Estimate, covered coverage, now time.Time) ([]string, error) {
	warnings := []string{}
	if b.Version == 0 {
		return warnings, nil
	}
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }

	twins, err := b.twinWarnings(tx)
	if err != nil {
		return nil, err
	}
	warnings = append(warnings, twins...)
	if why := b.WhyPaidIsNoFaster(); b.Paid && b.BotPaid && why != "" {
		warn("%s", why)
	}
	for _, name := range slices.Sorted(maps.Keys(covered.fallingBack)) {
		warn("The attribute “%s” is missing for %d of the recipients, who get its fallback.", strings.TrimPrefix(name, content.AttributePrefix), covered.fallingBack[name])
	}

	var postponed, tooLate int64
	for _, wave := range estimate.Waves {
		if wave.Postponed {
			postponed += wave.Recipients
		}
		if wave.At.After(now) && b.expired(wave.At) {
			tooLate += wave.Recipients
		}
	}
	if postponed > 0 && postponed < estimate.Recipients {
		warn("That time has passed for %d of the recipients, who get it at their next %s.", postponed, b.SendTime(time.UTC).Format("15:04"))
	}
	if tooLate > 0 && tooLate < estimate.Recipients {
		warn("It expires before that time comes for %d of the recipients.", tooLate)
	}
	if b.Urgent {
		warn("This broadcast is urgent: it goes out even during a subscriber's quiet hours.")
	}
	if b.StarsCap > 0 && estimate.Paid != nil && b.StarsCap < estimate.Paid.Stars {
		warn("The cap of %d Stars does not cover everyone, so the broadcast will pause when it is reached.", b.StarsCap)
	}
	return warnings, nil
}
