package broadcast

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// Tuning is the options that can change after a launch. A nil field stays as it is.
type Tuning struct {
	TopSpeed  *int   `json:"top_speed"`
	SendFirst *bool  `json:"send_first"`
	Strict    *bool  `json:"strict"`
	StarsCap  *int64 `json:"stars_cap"`
}

// Tune changes how a launched broadcast is sent, from the next claim on. One
// that needed approval and has not started is CodeConflict: it would go out otherwise than approved.
func (s *Store) Tune(ctx context.Context, actor account.Actor, id int64, tuning Tuning) (Broadcast, error) {
	return s.change(ctx, actor, account.LaunchBroadcasts, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		if b.Status == outbox.BroadcastDraft || b.Status.Ended() {
			return models.Conflict("This broadcast cannot be tuned: its status is %s.", b.Status.Label())
		}
		tuned := b.Options
		assign(&tuned.TopSpeed, tuning.TopSpeed)
		assign(&tuned.SendFirst, tuning.SendFirst)
		assign(&tuned.Strict, tuning.Strict)
		assign(&tuned.StarsCap, tuning.StarsCap)
		if err := tuned.checkLimits(); err != nil || tuned == b.Options {
			return err
		}
		sender, err := bot.Find(tx, b.BotID)
		if err != nil {
			return err
		}
		if b.LaunchedAt == nil && NeedsApproval(sender, b.ConfirmedRecipients) {
			return models.Conflict("A second person must approve these options. Go back to draft, change them there, and ask again.")
		}
		if tuned.Strict && !b.Strict {
			if err := outbox.StopRiskyRetries(tx, b.BotID, id); err != nil {
				return err
			}
		}
		if err := b.saveTuning(tx, actor, tuned); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

// saveTuning changes the options of a launched broadcast. The caller holds the lane.
func (b Broadcast) saveTuning(tx *gorm.DB, actor account.Actor, tuned Options) error {
	err := b.set(tx, columns{
		"top_speed": tuned.TopSpeed, "send_first": tuned.SendFirst, "strict": tuned.Strict,
		"paid": tuned.Paid, "stars_cap": tuned.StarsCap, "revision": gorm.Expr("revision + 1"),
	})
	if err != nil {
		return err
	}
	if err := b.voidApproval(tx); err != nil {
		return err
	}
	return b.audit(tx, actor, actionTuned, i18n.T("Changed “%s”: %s", b.Name, tuned.Facts().ChangesSince(b.Options.Facts())))
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
