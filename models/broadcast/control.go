package broadcast

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/outbox"
)

// clearStop is the assignments that end a pause or a halt.
const clearStop = `stop_cause = '', stop_reason = '', stop_detail = '', stopped_at = NULL,
	stopped_seconds = stopped_seconds + COALESCE(extract(epoch FROM clock_timestamp() - stopped_at), 0)`

// Pause stops a broadcast. Once it returns, no new recipient starts. Pausing
// twice is harmless; a draft or an ended broadcast is CodeConflict.
func (s *Store) Pause(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.change(ctx, actor, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		switch {
		case b.Status.Stopped():
			return nil
		case b.Status == Draft || b.Status.Ended():
			return b.wrongState("paused")
		}
		if err := b.set(tx, `status = 'paused', stop_cause = ?, stopped_at = clock_timestamp()`, outbox.StopOperator); err != nil {
			return err
		}
		return b.audit(tx, actor, actionPaused, "Paused %s")
	})
}

// ResumeChoice changes what a resume does.
type ResumeChoice string

// The choices.
const (
	// ForFree sends the rest of a paid broadcast without Stars.
	ForFree ResumeChoice = "for_free"
	// LeaveRefused leaves failed the copies whose refusals halted the broadcast.
	LeaveRefused ResumeChoice = "leave_refused"
)

// Resume sends the unsent rest: on a newer, previewed version if one is given,
// and otherwise on the same. Resuming twice is harmless.
func (s *Store) Resume(ctx context.Context, actor account.Actor, id int64, version int, choices ...ResumeChoice) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		moves := version != 0 && version != b.SendingVersion
		switch {
		case b.Status == Draft || b.Status.Ended():
			return b.wrongState("resumed")
		case b.AwaitsConfirmation():
			return models.Conflict("%s", b.StopCause.Explain())
		case !b.Status.Stopped() && moves:
			return models.Conflict("Pause the broadcast before you move it to another version.")
		case !b.Status.Stopped() && b.Paid && slices.Contains(choices, ForFree):
			return models.Conflict("The broadcast is going on as a paid one. Pause it before you make it free.")
		case !b.Status.Stopped():
			return nil
		case moves:
			if err := b.moveTo(tx, version); err != nil {
				return err
			}
		}
		if err := b.applyChoices(tx, actor, choices); err != nil {
			return err
		}
		if err := outbox.ResetMeter(tx, id); err != nil {
			return err
		}
		if err := outbox.TryNow(tx, b.BotID); err != nil {
			return err
		}
		switch cause, err := b.brake(tx); {
		case err != nil:
			return err
		case cause == outbox.StopStarsCap && b.Counts.Waiting() > 0:
			return models.Conflict("%s", cause.Explain())
		}
		if err := b.set(tx, `status = CASE WHEN launched_at IS NULL THEN 'scheduled' ELSE 'running' END, `+clearStop); err != nil {
			return err
		}
		if err := b.audit(tx, actor, actionResumed, "Resumed %s on version %d", b.SendingVersion); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

func (b Broadcast) applyChoices(tx *gorm.DB, actor account.Actor, choices []ResumeChoice) error {
	if b.Paid && slices.Contains(choices, ForFree) {
		if err := b.set(tx, `paid = false, stars_cap = 0`); err != nil {
			return err
		}
		if err := b.audit(tx, actor, actionTuned, "Changed the rest of %s from paid to free"); err != nil {
			return err
		}
	}
	if b.StopCause != outbox.StopManyRefusals || slices.Contains(choices, LeaveRefused) {
		return nil
	}
	queued, err := outbox.RequeueRefused(tx, b.ID)
	if err != nil || queued == 0 {
		return err
	}
	return b.audit(tx, actor, actionResumed, "Queued the refused copies of %s again: %d", queued)
}

// Refused counts the copies that Telegram refused for an unrecognised reason.
func (b Broadcast) Refused() int64 {
	return b.Tallies.Of(outbox.KindCopy).Where(func(t outbox.Tally) bool { return t.Reason == outbox.ReasonUnrecognised }).Counts().Failed
}

// moveTo makes the unsent rest go out as a newer version. The caller holds the lane.
func (b *Broadcast) moveTo(tx *gorm.DB, version int) error {
	if version < b.SendingVersion {
		return models.Conflict("Version %d is older than version %d, which is going out. Restore it as a new version first.", version, b.SendingVersion)
	}
	if err := b.requirePreview(tx, version); err != nil {
		return err
	}
	if err := b.requireApproval(tx, version, b.ConfirmedRecipients); err != nil {
		return err
	}
	if err := b.requireValues(tx, version); err != nil {
		return err
	}
	b.SendingVersion = version
	return b.set(tx, `sending_version = ?`, version)
}

// Cancel ends a broadcast. It only flips the status, so it returns at once; a
// chore then closes the unsent rows. Cancelling twice is harmless.
func (s *Store) Cancel(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		switch b.Status { //nolint:exhaustive // Every other status can be cancelled.
		case Cancelled:
			return nil
		case Draft, Completed:
			return b.wrongState("cancelled")
		}
		if err := b.cancel(tx); err != nil {
			return err
		}
		return b.audit(tx, actor, actionCancelled, "Cancelled %s")
	})
}

func (b Broadcast) cancel(tx *gorm.DB) error {
	if err := b.set(tx, `status = 'cancelled', copy_cursor = NULL, `+clearStop); err != nil {
		return err
	}
	return b.wake(tx)
}

// Tuning is the options that can change after a launch. A nil field stays as it is.
type Tuning struct {
	TopSpeed  *int   `json:"top_speed"`
	SendFirst *bool  `json:"send_first"`
	Strict    *bool  `json:"strict"`
	StarsCap  *int64 `json:"stars_cap"`
}

// Tune changes how a launched broadcast is sent, from the next claim on.
func (s *Store) Tune(ctx context.Context, actor account.Actor, id int64, tuning Tuning) (Broadcast, error) {
	return s.change(ctx, actor, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		if b.Status == Draft || b.Status.Ended() {
			return b.wrongState("tuned")
		}
		tuned := b.Options
		assign(&tuned.TopSpeed, tuning.TopSpeed)
		assign(&tuned.SendFirst, tuning.SendFirst)
		assign(&tuned.Strict, tuning.Strict)
		assign(&tuned.StarsCap, tuning.StarsCap)
		if err := tuned.checkLimits(); err != nil || tuned == b.Options {
			return err
		}
		// Without a cap, the claims have not counted what was spent.
		if b.StarsCap == 0 && tuned.StarsCap != 0 {
			return models.Invalid("stars_cap", "After the launch a Stars cap can be changed or removed, but not added.")
		}
		err := b.set(tx, `top_speed = ?, send_first = ?, strict = ?, stars_cap = ?`, tuned.TopSpeed, tuned.SendFirst, tuned.Strict, tuned.StarsCap)
		if err != nil {
			return err
		}
		if tuned.Strict && !b.Strict {
			if err := outbox.StopRiskyRetries(tx, b.BotID, id); err != nil {
				return err
			}
		}
		err = b.audit(tx, actor, actionTuned, "Set %s to top speed %d, send first %t, strict %t, Stars cap %d (0 is none)",
			tuned.TopSpeed, tuned.SendFirst, tuned.Strict, tuned.StarsCap)
		if err != nil {
			return err
		}
		return b.wake(tx)
	})
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (b Broadcast) wrongState(deed string) error {
	return models.Conflict("This broadcast cannot be %s: its status is %s.", deed, b.Status)
}
