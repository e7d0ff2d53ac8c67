package broadcast

import (
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/times"
)

const (
	maxTopSpeed = 1000
	maxStarsCap = 1_000_000_000
	maxCanary   = 1_000_000_000
)

// Options say how a broadcast is sent. Each zero value means "off".
type Options struct {
	// Paid spends Stars for a paid bot's full rate, up to StarsCap.
	Paid     bool  `json:"paid"`
	StarsCap int64 `json:"stars_cap"`
	// Strict never retries a call that may have arrived. It alone is on by default.
	Strict bool `json:"strict"`
	// Urgent overrides quiet hours.
	Urgent bool `json:"urgent"`
	// TopSpeed is in messages a second.
	TopSpeed int `json:"top_speed"`
	// SendFirst goes ahead of the bot's other broadcasts.
	SendFirst bool `json:"send_first"`
	// A canary pauses the broadcast once so many copies have gone out, or so many per cent.
	CanaryCount   int64 `json:"canary_count"`
	CanaryPercent int   `json:"canary_percent"`
	// SendAt is a wall-clock time such as 2026-03-30T09:00, in SendZone.
	SendAt string `json:"send_at"`
	// SendZone is a zone's name, or SubscriberZone. Empty means the bot's.
	SendZone string `json:"send_zone"`
	// ExpiresAt ends whatever is still unsent.
	ExpiresAt *time.Time `json:"expires_at"`
}

// DefaultOptions are those of a new broadcast.
func DefaultOptions() Options { return Options{Strict: true} }

// checked returns the options as they are stored in place of those before, or CodeInvalid.
func (o Options) checked(before Options, sender bot.Bot) (Options, error) {
	if before.Paid && !o.Paid && o.StarsCap == before.StarsCap {
		o.StarsCap = 0
	}
	switch {
	// A draft that was paid already stays open to changes. Its launch is refused.
	case o.Paid && !before.Paid && !sender.Paid:
		return o, models.Invalid("paid", "Paid broadcasts are not enabled for %s. An admin can enable them on the bot's page.", sender.Handle())
	case o.CanaryCount < 0 || o.CanaryCount > maxCanary:
		return o, models.Invalid("canary_count", "The canary must be between 1 and %d recipients.", maxCanary)
	case o.CanaryPercent < 0 || o.CanaryPercent > 99:
		return o, models.Invalid("canary_percent", "The canary must be between 1 and 99 per cent.")
	case o.CanaryCount > 0 && o.CanaryPercent > 0:
		return o, models.Invalid("canary_percent", "Give the canary as a number or as a percentage, not both.")
	case o.ExpiresAt != nil && !times.FitsJSON(*o.ExpiresAt):
		return o, models.Invalid("expires_at", "The expiry is too far from today. Leave it empty if the broadcast should never expire.")
	}
	if err := o.checkLimits(); err != nil {
		return o, err
	}
	return o.withCheckedSchedule(sender)
}

// checkLimits covers the options that can change while a broadcast runs.
func (o Options) checkLimits() error {
	switch {
	case o.StarsCap != 0 && !o.Paid:
		return models.Invalid("stars_cap", "Only a paid broadcast takes a Stars cap.")
	case o.StarsCap < 0 || o.StarsCap > maxStarsCap:
		return models.Invalid("stars_cap", "The Stars cap must be between 1 and %d.", maxStarsCap)
	case o.TopSpeed < 0 || o.TopSpeed > maxTopSpeed:
		return models.Invalid("top_speed", "The top speed must be between 1 and %d messages a second.", maxTopSpeed)
	}
	return nil
}

// terms tell the cost, and each other option that is not the default, for the audit log.
func (o Options) terms() i18n.Text {
	cost := i18n.T("for free")
	if o.StarsCap > 0 {
		cost = i18n.T("paid, with a Stars cap of %d", o.StarsCap)
	} else if o.Paid {
		cost = i18n.T("paid, with no Stars cap")
	}
	terms := []i18n.Text{cost}
	defaults := DefaultOptions()
	defaults.Paid, defaults.StarsCap = o.Paid, o.StarsCap
	for _, fact := range o.Facts().Changed(defaults.Facts()) {
		terms = append(terms, i18n.T("%s %s", fact.Name, fact.Words()))
	}
	return i18n.Clauses(terms...)
}

// canary is the number of copies that go out before the pause, or zero.
func (o Options) canary(recipients int64) int64 {
	return max(o.CanaryCount, (recipients*int64(o.CanaryPercent)+99)/100)
}
