package bot

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// The bot adds a line for each topic to the welcome, within one message.
const maxWelcomeLength = 2000

// Settings is a change to a bot. A nil field stays as it is.
type Settings struct {
	Rate         *int    `json:"rate"`
	Paid         *bool   `json:"paid"`
	ReservedRate *int    `json:"reserved_rate"`
	Timezone     *string `json:"timezone"`
	QuietHours   *string `json:"quiet_hours"`
	// ApprovalRequired turns the rule off if false. If true, ApprovalAbove defaults to what it was, or 0.
	ApprovalRequired *bool   `json:"approval_required"`
	ApprovalAbove    *int    `json:"approval_above"`
	WelcomeText      *string `json:"welcome_text"`
	// WelcomeTranslations replace all that there are.
	WelcomeTranslations *models.Translations `json:"welcome_translations"`
	// StopWords is the whole list.
	StopWords              *[]string `json:"stop_words"`
	HearForwardedStopWords *bool     `json:"hear_forwarded_stop_words"`

	Inbox                       *bool                `json:"inbox"`
	Acknowledge                 *bool                `json:"acknowledge"`
	Acknowledgement             *string              `json:"acknowledgement"`
	AcknowledgementTranslations *models.Translations `json:"acknowledgement_translations"`
}

// Configure changes a bot's settings, all or none.
func (s *Store) Configure(ctx context.Context, actor account.Actor, id int64, settings Settings) (Bot, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, err
	}
	return s.change(ctx, actor, id, func(tx *gorm.DB, before Bot) (account.Deed, error) {
		after, err := s.apply(before, settings)
		if err != nil {
			return account.Deed{}, err
		}
		changes := after.SettingsFacts().ChangesSince(before.SettingsFacts())
		if changes.IsZero() {
			return account.Deed{}, nil
		}
		err = tx.Table("bots").Select("rate", "paid", "reserved_rate", "timezone", "quiet_hours", "approval_above", "welcome_text", "welcome_translations",
			"stop_words", "hear_forwarded_stop_words", "inbox_choice", "acknowledge", "acknowledgement", "acknowledgement_translations").Updates(&after).Error
		if err != nil {
			return account.Deed{}, fmt.Errorf("configure bot %d: %w", id, err)
		}
		return account.Deed{Action: "bot.configure", Summary: i18n.T("Changed %s: %s", before.Handle(), changes)}, nil
	})
}

func setIfGiven[T any](value, change *T) {
	if change != nil {
		*value = *change
	}
}

func (s *Store) apply(b Bot, settings Settings) (Bot, error) {
	setIfGiven(&b.Rate, settings.Rate)
	setIfGiven(&b.Paid, settings.Paid)
	setIfGiven(&b.ReservedRate, settings.ReservedRate)
	err := b.checkRates()
	if err != nil {
		return b, err
	}
	if settings.Timezone != nil {
		zone, err := TypedZone(*settings.Timezone)
		if err != nil {
			return b, err
		}
		b.Timezone = zone.String()
	}
	if settings.QuietHours != nil {
		if b.QuietHours, err = ParseQuietHours(*settings.QuietHours); err != nil {
			return b, err
		}
	}
	if b.ApprovalAbove, err = settings.approval(b.ApprovalAbove); err != nil {
		return b, err
	}
	if err := b.applyInbox(settings); err != nil {
		return b, err
	}
	setIfGiven(&b.HearForwardedStopWords, settings.HearForwardedStopWords)
	if settings.StopWords != nil {
		if b.StopWords, err = checkStopWords(*settings.StopWords); err != nil {
			return b, err
		}
	}
	if settings.WelcomeTranslations != nil {
		if b.WelcomeTranslations, err = settings.WelcomeTranslations.Checked("welcome_translations", s.checkWelcome); err != nil {
			return b, err
		}
	}
	if settings.WelcomeText != nil {
		b.WelcomeText, err = s.checkWelcome(*settings.WelcomeText)
	}
	return b, err
}

func (b Bot) checkRates() error {
	switch {
	case b.Rate < 1 || b.Rate > paidRate:
		return models.Invalid("rate", "The rate must be between 1 and %d messages a second.", paidRate)
	case b.Rate > FreeRate && !b.Paid:
		return models.Invalid("rate", "A rate above %d a second needs paid broadcasts. Enable them, or lower the rate.", FreeRate)
	// Replies and unpaid broadcasts share the free rate, and need some of it left.
	case b.ReservedRate < 0 || b.ReservedRate >= min(b.Rate, FreeRate):
		return models.Invalid("reserved_rate", "The share left to your own program must be between 0 and %d a second, so that Sluice keeps at least 1.", min(b.Rate, FreeRate)-1)
	}
	return nil
}

func (settings Settings) approval(current *int) (*int, error) {
	required, above := settings.ApprovalRequired, settings.ApprovalAbove
	switch {
	case required != nil && !*required:
		return nil, nil //nolint:nilnil // A nil threshold is the rule turned off.
	case above != nil && (*above < 0 || *above > math.MaxInt32):
		return nil, models.Invalid("approval_above", "The approval threshold must be between 0 and %d recipients.", math.MaxInt32)
	case above != nil:
		return above, nil
	case required != nil && current == nil:
		return new(0), nil
	}
	return current, nil
}

func (s *Store) checkWelcome(text string) (string, error) {
	// Browsers send a text area's line ends as CRLF.
	text, err := models.OptionalText("welcome_text", i18n.T("welcome text"), strings.ReplaceAll(text, "\r\n", "\n"), maxWelcomeLength)
	if err != nil || text == "" {
		return "", err
	}
	if err := s.config.CheckWelcome(text); err != nil {
		return "", models.Invalid("welcome_text", "%s", models.MessageOf(err))
	}
	return text, nil
}
