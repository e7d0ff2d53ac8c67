package broadcast

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/tagging"
)

// Preflight is everything to look at before a launch.
type Preflight struct {
	Estimate Estimate `json:"estimate"`
	// Blockers would each make Launch refuse. Warnings only deserve a thought.
	Blockers []i18n.Text `json:"blockers"`
	Warnings []i18n.Text `json:"warnings"`
	// SheetBlockers are the Blockers that are about the sheet.
	SheetBlockers []i18n.Text `json:"-"`
	// OtherWarnings are the Warnings that are not about a slip.
	OtherWarnings []i18n.Text `json:"-"`
	// Slips are among the warnings until they are accepted.
	Slips []content.Slip `json:"slips"`
	// Gap is among the blockers, unless it has no recipients.
	Gap Gap `json:"gap"`
	// NeedsApproval says that the audience is large enough for a second person.
	NeedsApproval bool `json:"needs_approval"`
	// Samples name recipients, so only an operator gets them.
	Samples []Sample `json:"samples"`
}

// Preflight checks a broadcast as Launch would, and changes nothing.
func (s *Store) Preflight(ctx context.Context, actor account.Actor, id int64) (Preflight, error) {
	name, withSamples := "preflight", actor.Can(account.ListSubscribers)
	if withSamples {
		name = "preflight with samples"
	}
	return scan(ctx, s.db, actor, id, name, func(b Broadcast, tx *gorm.DB) (Preflight, error) { return b.preflight(tx, withSamples) })
}

func (b Broadcast) preflight(tx *gorm.DB, withSamples bool) (Preflight, error) {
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
	preflight := Preflight{Estimate: estimate, Gap: covered.gap, Blockers: []i18n.Text{}, Samples: []Sample{}, NeedsApproval: NeedsApproval(sender, estimate.Recipients)}
	for _, err := range b.launchChecks(tx, sender, estimate, covered, now) {
		if refusal, ok := errors.AsType[*models.Error](err); ok {
			preflight.Blockers = append(preflight.Blockers, refusal.Message)
		} else if err != nil {
			return Preflight{}, err
		}
	}
	preflight.SheetBlockers = i18n.Each(covered.sheetRefusals(), models.MessageOf)
	if b.Version > 0 && withSamples {
		if preflight.Samples, err = b.samples(tx, sender, estimate.Estimate); err != nil {
			return Preflight{}, err
		}
	}
	if preflight.OtherWarnings, err = b.warnings(tx, sender, estimate, covered); err != nil {
		return Preflight{}, err
	}
	preflight.Warnings = slices.Clone(preflight.OtherWarnings)
	preflight.Slips, err = b.slips(tx)
	for _, slip := range preflight.Slips {
		if !slip.Accepted {
			preflight.Warnings = append(preflight.Warnings, slip.Message)
		}
	}
	return preflight, err
}

// launchChecks returns the result of each condition for a launch.
func (b Broadcast) launchChecks(tx *gorm.DB, sender bot.Bot, estimate Estimate, covered coverage, now time.Time) []error {
	if b.Version == 0 {
		return []error{errUnwritten}
	}
	checks := []error{
		b.requirePreview(tx, b.Version),
		b.requireValidNewest(tx),
		b.requireOwnProgram(tx, b.Version),
		b.requireAnswerable(tx, times.Later(now, b.firstTurn(estimate.Estimate, sender))),
		bot.RequireOpen(tx, b.BotID, b.Audience.Topic),
		audience.RequireExcludedAttributes(tx, b.BotID, b.Audience),
		tagging.RequireSettled(tx, b.BotID, b.Audience.Tags()),
		covered.gap.refusal(allCopies),
		covered.unfitCallbacks,
	}
	checks = append(append(checks, covered.unfit...), b.requireApproval(tx, b.Version, estimate.Recipients))
	refuseIf := func(wrong bool, message i18n.Text) {
		if wrong {
			checks = append(checks, models.Conflict("%s", message))
		}
	}
	refuseIf(estimate.Recipients == 0, i18n.T("Nobody is in this audience."))
	refuseIf(b.Paid && !sender.Paid, i18n.T("Paid broadcasts are no longer enabled for this bot."))
	refuseIf(b.Status == outbox.BroadcastDraft && b.timeHasPassed(estimate.Estimate, sender, now), i18n.T("The time to send has passed. Choose a later one, or send now."))
	return append(checks, b.requireSomeoneReached(estimate, sender))
}

func (b Broadcast) requireValidNewest(tx *gorm.DB) error {
	newest, err := b.content(tx, b.Version)
	if err != nil {
		return err
	}
	return requireStillValid(newest)
}

// requireStillValid refuses a version that was saved under an older release's rules, and breaks today's.
func requireStillValid(stored content.Content) error {
	if err := stored.Validate(); err != nil {
		return models.Conflict("Mend the message first. %s", models.MessageOf(err))
	}
	return nil
}

func (b Broadcast) warnings(tx *gorm.DB, sender bot.Bot, estimate Estimate, covered coverage) ([]i18n.Text, error) {
	warnings := []i18n.Text{}
	if b.Version == 0 {
		return warnings, nil
	}
	same, err := b.sameMessageWarnings(tx)
	if err != nil {
		return nil, err
	}
	ofAnswers, err := b.answerWarnings(tx, sender)
	if err != nil {
		return nil, err
	}
	warnings = append(append(warnings, same...), ofAnswers...)
	if estimate.Outgrown {
		warnings = append(warnings, i18n.T("The audience has grown from %d to %d, so the broadcast will halt at its start to be confirmed again.", b.ConfirmedRecipients, estimate.Recipients))
	}
	if b.SendAt != "" && b.LaunchedAt == nil && b.Audience.CountsDays() {
		warnings = append(warnings, i18n.T("A rule about the last days counts back from the start, so the audience will then differ from today's. If it is over a tenth larger, the broadcast halts to be confirmed again."))
	}
	if why := b.WhyPaidIsNoFaster(); b.Paid && b.BotPaid && !why.IsZero() {
		warnings = append(warnings, why)
	}
	for _, name := range slices.Sorted(maps.Keys(covered.fallingBack)) {
		if column, isCell := content.ColumnOf(name); isCell {
			warnings = append(warnings, i18n.T("The column “%s” is empty for %d of the recipients, who get its fallback.", column, covered.fallingBack[name]))
		} else {
			warnings = append(warnings, i18n.T("The attribute “%s” is missing for %d of the recipients, who get its fallback.", strings.TrimPrefix(name, models.AttributePrefix), covered.fallingBack[name]))
		}
	}
	if b.Sheet != nil && b.Sheet.Rows > estimate.Recipients {
		warnings = append(warnings, i18n.N(b.Sheet.Rows-estimate.Recipients, "%d row of the sheet will get nothing.", "%d rows of the sheet will get nothing."))
	}

	previews, err := b.previews(tx)
	if err != nil {
		return nil, err
	}
	if b.Previewed && LatestPreview(previews) == PreviewFailed {
		warnings = append(warnings, i18n.T("The latest preview did not arrive, though an earlier one of this version did."))
	}
	ofNumbers, err := audience.NumberWarnings(tx, b.BotID, b.Audience)
	if err != nil {
		return nil, err
	}
	onLane, err := b.laneWarnings(tx, estimate)
	return slices.Concat(warnings, ofNumbers, estimate.UnmatchedExclusions(b.Audience), b.forecastWarnings(estimate, sender), onLane), err
}
