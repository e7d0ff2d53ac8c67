package broadcast

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

// Pause stops a broadcast. Once it returns, no new recipient starts. Pausing
// twice is harmless; a draft or an ended broadcast is CodeConflict.
func (s *Store) Pause(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.change(ctx, actor, account.LaunchBroadcasts, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		switch again, err := b.sentAgain(tx); {
		case err != nil:
			return err
		case b.Status.Stopped() && again == 0:
			return nil
		case !outbox.ChangePause.Allows(b.Status):
			return models.Conflict("This broadcast cannot be paused: its status is %s.", b.Status.Label())
		}
		if err := b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangePause, Stop: outbox.Stop{Cause: outbox.StopOperator}}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionPaused, i18n.T("Paused “%s”", b.Name))
	})
}

// sentAgain counts the copies that go although the broadcast has stopped. Only a canary's pause has any.
func (b Broadcast) sentAgain(tx *gorm.DB) (int64, error) {
	if b.StopCause != outbox.StopCanary {
		return 0, nil
	}
	return outbox.SentAgain(tx, b.BotID, b.ID)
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
// and otherwise on the same. Only a resume from the canary's own pause goes past
// the canary. Resuming what runs is harmless.
func (s *Store) Resume(ctx context.Context, actor account.Actor, id int64, version int, choices ...ResumeChoice) (Broadcast, error) {
	unlocked, err := findAs(s.db.With(ctx), actor, account.LaunchBroadcasts, id)
	if err != nil {
		return Broadcast{}, err
	}
	unfit := unlocked.requireValues(s.db.With(ctx), version)
	return s.changeIfLive(ctx, actor, account.LaunchBroadcasts, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		was, moves := b.SendingVersion, version != 0 && version != b.SendingVersion
		switch {
		case b.Status == outbox.BroadcastDraft || b.Status.Ended():
			return models.Conflict("This broadcast cannot be resumed: its status is %s.", b.Status.Label())
		case b.AwaitsConfirmation():
			return models.Conflict("%s", b.StopCause.Explain())
		case moves && version < was:
			return models.Conflict("Nothing was done, because the broadcast has moved on from version %d to version %d.", version, was)
		case !b.Status.Stopped() && moves:
			return models.Conflict("Pause the broadcast before you move it to another version.")
		case !b.Status.Stopped() && b.Paid && slices.Contains(choices, ForFree):
			return models.Conflict("The broadcast is going on as a paid one. Pause it before you make it free.")
		case !b.Status.Stopped():
			return nil
		case moves:
			if err := cmp.Or(b.moveTo(tx, version), unfit); err != nil {
				return err
			}
		}
		if err := b.requireOwnProgram(tx, b.SendingVersion); err != nil {
			return err
		}
		if err := b.applyChoices(tx, actor, choices); err != nil {
			return err
		}
		if err := outbox.ResetMeter(tx, id); err != nil {
			return err
		}
		if err := lane.TryNow(tx, b.BotID); err != nil {
			return err
		}
		// Only a resume from the cap's own pause is refused. After another stop, the broadcast
		// resumes and then pauses at the cap, where the operator is offered the ways past it.
		switch cause, err := b.limitReached(tx); {
		case err != nil:
			return err
		case cause == outbox.StopStarsCap && b.StopCause == outbox.StopStarsCap && b.Counts.Waiting() > 0:
			return models.Conflict("%s", cause.Explain())
		}
		if err := b.changeStatus(tx, b.resumption()); err != nil {
			return err
		}
		if err := b.audit(tx, actor, actionResumed, b.resumeSummary(was)); err != nil {
			return err
		}
		return b.wake(tx)
	})
}

// resumption takes a stopped broadcast back to sending, or to its schedule if it has not started.
func (b Broadcast) resumption() outbox.StatusUpdate {
	if b.LaunchedAt == nil {
		return outbox.StatusUpdate{Change: outbox.ChangeResumeSchedule}
	}
	return outbox.StatusUpdate{Change: outbox.ChangeResume}
}

// resumeSummary words a resume of a broadcast that had stopped on the version was.
func (b Broadcast) resumeSummary(was int) i18n.Text {
	moved, pastCanary := was != b.SendingVersion, b.StopCause == outbox.StopCanary
	waiting := b.ExpectedCounts().Waiting()
	switch {
	case moved && pastCanary:
		return i18n.T("Resumed “%s” on version %d, from version %d, past its canary, for %d more", b.Name, b.SendingVersion, was, waiting)
	case moved:
		return i18n.T("Resumed “%s” on version %d, from version %d", b.Name, b.SendingVersion, was)
	case pastCanary:
		return i18n.T("Resumed “%s” on version %d, past its canary, for %d more", b.Name, b.SendingVersion, waiting)
	}
	return i18n.T("Resumed “%s” on version %d", b.Name, b.SendingVersion)
}

// applyChoices does what the person chose by resuming from the broadcast's stop.
func (b Broadcast) applyChoices(tx *gorm.DB, actor account.Actor, choices []ResumeChoice) error {
	if b.Paid && slices.Contains(choices, ForFree) {
		free := b.Options
		free.Paid, free.StarsCap = false, 0
		if err := b.saveTuning(tx, actor, free); err != nil {
			return err
		}
	}
	if b.StopCause == outbox.StopCanary {
		return outbox.EndCanary(tx, b.ID)
	}
	if b.StopCause != outbox.StopManyRefusals || slices.Contains(choices, LeaveRefused) {
		return nil
	}
	queued, err := outbox.RequeueRefused(tx, b.ID)
	if err != nil || queued == 0 {
		return err
	}
	return b.audit(tx, actor, actionResumed, i18n.T("Queued the refused copies of “%s” again: %d", b.Name, queued))
}

// Refused counts the copies that a resume queues again: Telegram refused them for
// an unrecognised reason, and no earlier call may have arrived.
func (b Broadcast) Refused() int64 {
	requeued := func(t outbox.Tally) bool { return t.Reason == outbox.ReasonUnrecognised && t.UnfoundVersion == nil }
	return b.Tallies.Of(outbox.KindCopy).Where(requeued).Counts().Failed
}

// moveTo makes the unsent rest go out as a newer version. The caller holds the lane, and called requireValues before it took that.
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
	if err := b.dropRequest(tx); err != nil {
		return err
	}
	b.SendingVersion = version
	return b.set(tx, columns{"sending_version": version})
}

// Cancel ends a broadcast. It only flips the status, so it returns at once; a
// chore then closes the unsent rows. Cancelling twice is harmless.
func (s *Store) Cancel(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.changeIfLive(ctx, actor, account.LaunchBroadcasts, id, withLane, func(tx *gorm.DB, b Broadcast) error {
		switch {
		case b.Status == outbox.BroadcastCancelled:
			return nil
		case !outbox.ChangeCancel.Allows(b.Status):
			return models.Conflict("This broadcast cannot be cancelled: its status is %s.", b.Status.Label())
		}
		if err := b.cancel(tx); err != nil {
			return err
		}
		return b.audit(tx, actor, actionCancelled, i18n.T("Cancelled “%s”", b.Name))
	})
}

func (b Broadcast) cancel(tx *gorm.DB) error {
	if err := b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangeCancel}); err != nil {
		return err
	}
	if err := b.dropRequest(tx); err != nil {
		return err
	}
	return b.wake(tx)
}
