package broadcast

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
)

// Confirmation is what the operator saw when they chose to launch.
type Confirmation struct {
	Version    int   `json:"version"`
	Recipients int64 `json:"recipients"`
	// Revision is optional. With it, a launch is refused if someone has since
	// changed the plan, for instance to spend Stars.
	Revision int `json:"revision"`
}

// Launch freezes the version and the audience's definition, and starts or
// schedules the broadcast. It is CodeConflict unless the confirmed version is
// the newest and previewed, the count is within 1%, and Preflight has no blocker.
func (s *Store) Launch(ctx context.Context, actor account.Actor, id int64, seen Confirmation) (Broadcast, error) {
	return s.changeAfterCount(ctx, actor, account.LaunchBroadcasts, id, func(tx *gorm.DB, b Broadcast) error {
		if !b.AwaitsConfirmation() {
			return b.LaunchedAlready()
		}
		if err := installation.RequireLive(tx); err != nil {
			return err
		}
		if seen.Version != b.Version {
			return models.Conflict("You confirmed version %d, and the newest is %d. Look at it before you launch.", seen.Version, b.Version)
		}
		if seen.Revision != 0 && seen.Revision != b.Revision {
			return models.Conflict("Someone has changed the audience or the options since you looked. Confirm again.")
		}
		sender, err := bot.Find(tx, b.BotID)
		if err != nil {
			return err
		}
		now, err := models.Now(tx)
		if err != nil {
			return err
		}
		estimate, err := b.estimate(tx)
		if err != nil {
			return err
		}
		if err := actor.Seen.Require(estimate.Facts()); err != nil {
			return err
		}
		covered, err := b.coverage(tx)
		if err != nil {
			return err
		}
		if err := cmp.Or(b.launchChecks(tx, sender, estimate, covered, now)...); err != nil {
			return err
		}
		if !audience.WithinOnePercent(seen.Recipients, estimate.Recipients) {
			return models.Conflict("You confirmed %d recipients, and the audience holds %d now. Confirm again.", seen.Recipients, estimate.Recipients)
		}

		b.SendingVersion = b.Version
		if err := b.set(tx, columns{"sending_version": b.Version, "confirmed_recipients": estimate.Recipients, "launched_by": actor.Name}); err != nil {
			return err
		}
		if err := b.dropRequest(tx); err != nil {
			return err
		}
		if !estimate.StartsAt.After(now) {
			return b.start(tx, actor, outbox.StatusUpdate{Change: outbox.ChangeStart, At: now}, estimate.Recipients)
		}
		if err := b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangeSchedule, At: estimate.StartsAt}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionScheduled, i18n.T("Scheduled “%s”, version %d, to an audience of %d, %s", b.Name, b.Version, estimate.Recipients, b.terms()))
	})
}

// LaunchedAlready is the refusal of a second launch, which says who made the first.
func (b Broadcast) LaunchedAlready() error {
	if b.LaunchedBy == "" {
		return models.Conflict("Someone launched this broadcast already, to an audience of %d. It is %s, on version %d. Nothing more was sent.",
			b.ConfirmedRecipients, b.Status.Label(), b.SendingVersion)
	}
	return models.Conflict("%s launched this broadcast already, to an audience of %d. It is %s, on version %d. Nothing more was sent.",
		b.LaunchedBy, b.ConfirmedRecipients, b.Status.Label(), b.SendingVersion)
}

// start takes the audience as of update.At. A chore enqueues it, and sending begins
// with the first chunk.
func (b Broadcast) start(tx *gorm.DB, actor account.Actor, update outbox.StatusUpdate, recipients int64) error {
	if err := b.changeStatus(tx, update); err != nil {
		return err
	}
	if err := b.set(tx, columns{"confirmed_recipients": recipients}); err != nil {
		return err
	}
	if err := outbox.StartMeter(tx, b.ID, b.canary(recipients)); err != nil {
		return err
	}
	if err := b.audit(tx, actor, actionLaunched, i18n.T("Launched “%s”, version %d, to an audience of %d, %s", b.Name, b.SendingVersion, recipients, b.terms())); err != nil {
		return err
	}
	return b.wake(tx)
}
