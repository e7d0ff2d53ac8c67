package broadcast

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
)

// Preflight is everything to look at before a launch.
type Preflight struct {
	Estimate Estimate `json:"estimate"`
	// Blockers would each make Launch refuse. Warnings only deserve a thought.
	Blockers []string `json:"blockers"`
	Warnings []string `json:"warnings"`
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
	preflight := Preflight{Estimate: estimate, Blockers: []string{}, NeedsApproval: NeedsApproval(sender, estimate.Recipients)}
	for _, err := range b.launchChecks(tx, sender, estimate, now) {
		if refusal, ok := errors.AsType[*models.Error](err); ok {
			preflight.Blockers = append(preflight.Blockers, refusal.Message)
		} else if err != nil {
			return Preflight{}, err
		}
	}
	preflight.Warnings, err = b.warnings(tx, estimate, now)
	return preflight, err
}

// launchChecks returns the result of each condition for a launch.
func (b Broadcast) launchChecks(tx *gorm.DB, sender bot.Bot, estimate Estimate, now time.Time) []error {
	if b.Version == 0 {
		return []error{errUnwritten}
	}
	checks := []error{b.requirePreview(tx, b.Version), b.requireApproval(tx, b.Version, estimate.Recipients)}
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
		refuseIf(waves[len(waves)-1].At.Before(now), "The time to send has passed. Choose a later one, or send now.")
		refuseIf(!b.expired(now) && b.expired(waves[0].At), "The broadcast would expire before it starts.")
	}
	return checks
}

func (b Broadcast) warnings(tx *gorm.DB, estimate Estimate, now time.Time) ([]string, error) {
	warnings := []string{}
	if b.Version == 0 {
		return warnings, nil
	}
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }

	twins, err := b.recentTwins(tx)
	if err != nil {
		return nil, err
	}
	for _, name := range twins {
		warn("The same message went to this topic within the last day, as “%s”.", name)
	}
	newest, err := b.content(tx, b.Version)
	if err != nil {
		return nil, err
	}
	template, err := content.Compile(newest)
	if err != nil {
		return nil, err
	}
	warnings = append(warnings, template.Warnings()...)
	for _, use := range template.Attributes() {
		switch missing, err := audience.CountMissing(tx, b.BotID, b.Audience, use.Name); {
		case err != nil:
			return nil, err
		case missing > 0 && use.HasFallback:
			warn("The attribute “%s” is missing for %d of the recipients, who get its fallback.", use.Name, missing)
		case missing > 0:
			warn("The attribute “%s” is missing for %d of the recipients, who get a gap. Give it a fallback.", use.Name, missing)
		}
	}

	var past, tooLate int64
	for _, wave := range estimate.Waves {
		if wave.At.Before(now) {
			past += wave.Recipients
		} else if b.expired(wave.At) {
			tooLate += wave.Recipients
		}
	}
	if past > 0 && past < estimate.Recipients {
		warn("That time has passed for %d of the recipients, who get it at once.", past)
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

// recentTwins names the broadcasts that took the same words and media to the
// same topic within a day.
func (b Broadcast) recentTwins(tx *gorm.DB) ([]string, error) {
	var names []string
	err := tx.Raw(`
		SELECT other.name
		FROM content_versions mine
		JOIN broadcasts other ON other.bot_id = ? AND other.topic_id = ? AND other.launched_at > now() - interval '1 day'
		JOIN content_versions theirs ON theirs.broadcast_id = other.id AND theirs.number = other.sending_version
		WHERE mine.broadcast_id = ? AND mine.number = ? AND other.id <> mine.broadcast_id
		  AND theirs.body->'variants' = mine.body->'variants' AND theirs.body->'media' IS NOT DISTINCT FROM mine.body->'media'
		ORDER BY other.id DESC LIMIT 3`, b.BotID, b.TopicID, b.ID, b.Version).Scan(&names).Error
	if err != nil {
		return nil, fmt.Errorf("look for twins of broadcast %d: %w", b.ID, err)
	}
	return names, nil
}
