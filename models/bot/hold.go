package bot

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
)

// HoldCause is why opt-outs may be going unheard.
type HoldCause string

// The causes. The values appear in the API.
const (
	HoldCatchingUp   HoldCause = "catching_up"
	HoldFailing      HoldCause = "failing"
	HoldUpdatesLost  HoldCause = "updates_lost"
	HoldRestored     HoldCause = "restored"
	HoldOptOutFailed HoldCause = "opt_out_failed"
)

// NeedsChoice reports whether only an admin can end the hold: the opt-outs
// that it is about will never arrive.
func (c HoldCause) NeedsChoice() bool {
	return c == HoldUpdatesLost || c == HoldRestored || c == HoldOptOutFailed
}

// Hold is why a bot's broadcasts send no copies. Every other message goes on.
type Hold struct {
	Cause HoldCause `json:"cause"`
	// Since is when the trouble began; after a restore, the date of the backup.
	Since time.Time `json:"since"`
	// Reason is in plain sentences.
	Reason i18n.Text `json:"reason"`
	// Fault is set while updates fail.
	Fault FaultKind `json:"-"`
}

func newHold(cause HoldCause, since time.Time, fault *IntakeFault) *Hold {
	hold := &Hold{Cause: cause, Since: since}
	date := since.UTC().Format("2 January 2006, 15:04 MST")
	switch cause {
	case HoldCatchingUp:
		hold.Reason = i18n.T("Sluice is first reading the updates that came while it was not listening, since some may be opt-outs. That takes two minutes at most.")
	case HoldFailing:
		hold.Reason = i18n.T("Updates are not arriving, so Sluice may not hear who unsubscribes.")
	case HoldUpdatesLost:
		hold.Reason = i18n.T("Sluice got no updates for over 24 hours from %s. Telegram keeps them no longer, so opt-outs from that time may be lost.", date)
	case HoldRestored:
		hold.Reason = i18n.T("This database was restored or copied. Its data is of %s, and lacks the opt-outs made since.", date)
	case HoldOptOutFailed:
		hold.Reason = i18n.T("On %s someone asked to stop, and an error kept Sluice from recording it. The bot's failed updates say who, so that you can unsubscribe them.", date)
	}
	if fault != nil {
		hold.Fault = fault.Kind
		hold.Reason = i18n.Sentences(hold.Reason, fault.Kind.Explain())
	}
	return hold
}

// HoldAfterRestore makes the copies of every real bot wait, whatever its mode,
// until an admin goes on with that bot. asOf is the date of the backup.
func HoldAfterRestore(tx *gorm.DB, asOf time.Time) error {
	// A backup of a bot that was still held lacks the opt-outs since the earlier date.
	if err := tx.Exec(`UPDATE bots SET restored_as_of = LEAST(restored_as_of, ?) WHERE NOT sandbox`, asOf).Error; err != nil {
		return fmt.Errorf("hold the restored bots: %w", err)
	}
	return nil
}

// HoldForFailedOptOut makes a bot's copies wait until an admin goes on, because an opt-out could not be recorded.
func HoldForFailedOptOut(tx *gorm.DB, botID int64) error {
	// The latest time is kept, so that a choice to go on covers no failure that came after it was offered.
	if err := tx.Exec(`UPDATE bots SET opt_out_failed_at = clock_timestamp() WHERE id = ?`, botID).Error; err != nil {
		return fmt.Errorf("hold bot %d after a failed opt-out: %w", botID, err)
	}
	return nil
}

// CatchUpAfterStandby clears the faults and the choices to go on that another
// installation recorded, so that this one reads the waiting updates before it sends a copy.
func CatchUpAfterStandby(tx *gorm.DB) error {
	err := tx.Exec(`UPDATE bots SET catching_up_since = clock_timestamp(), going_on = false, ` + clearFault + ` WHERE updates <> 'off' OR forwards`).Error
	if err != nil {
		return fmt.Errorf("have the bots catch up: %w", err)
	}
	return nil
}

// HoldAgain takes back a choice to go on while updates fail. With none it changes nothing.
func (s *Store) HoldAgain(ctx context.Context, actor account.Actor, id int64) (Bot, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, err
	}
	return s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		undone := tx.Table("bots").Where("id = ? AND going_on", id).Update("going_on", false)
		if undone.Error != nil {
			return account.Deed{}, fmt.Errorf("hold bot %d again: %w", id, undone.Error)
		}
		if undone.RowsAffected == 0 {
			return account.Deed{}, nil
		}
		return account.Deed{Action: "bot.hold_again", Summary: i18n.T("Took back the choice to let the broadcasts of %s go on", b.Handle())}, nil
	})
}

// GoOn lets a bot's copies go although opt-outs may have gone unheard. While
// updates fail, the choice lasts until they work again, or for 24 hours. It
// refuses, as CodeConflict, if the copies wait for another reason than was seen.
func (s *Store) GoOn(ctx context.Context, actor account.Actor, id int64, cause HoldCause) (Bot, error) {
	if err := actor.RequireOnBot(account.ManageBots, id); err != nil {
		return Bot{}, err
	}
	if !slices.Contains([]HoldCause{HoldCatchingUp, HoldFailing, HoldUpdatesLost, HoldRestored, HoldOptOutFailed}, cause) {
		return Bot{}, models.Invalid("cause", `Give the cause that the gate's copies_wait shows: "catching_up", "failing", "updates_lost", "restored" or "opt_out_failed".`)
	}
	return s.change(ctx, actor, id, func(tx *gorm.DB, b Bot) (account.Deed, error) {
		if err := installation.RequireLive(tx); err != nil {
			return account.Deed{}, err
		}
		row, err := readIntake(tx, id)
		if err != nil {
			return account.Deed{}, err
		}
		hold := row.Hold(row.Now)
		if hold == nil {
			return account.Deed{}, nil
		}
		if hold.Cause != cause {
			return account.Deed{}, models.Conflict("Nothing was changed, because the broadcasts now wait for another reason. %s", hold.Reason)
		}
		if err := actor.Seen.Require(hold.Facts()); err != nil {
			return account.Deed{}, err
		}
		// If the admin accepts only a past loss, the copies still wait for the updates that can be read.
		goingOn := hold.Fault != "" || hold.Cause == HoldCatchingUp
		err = tx.Exec(`
			UPDATE bots SET restored_as_of = NULL, lost_since = NULL, went_on_at = clock_timestamp(), going_on = ?,
				opt_out_failed_at = CASE WHEN NOT ? THEN opt_out_failed_at END
			WHERE id = ?`, goingOn, cause == HoldOptOutFailed, id).Error
		if err != nil {
			return account.Deed{}, fmt.Errorf("go on with bot %d: %w", id, err)
		}
		return account.Deed{Action: "bot.go_on", Summary: i18n.T("Let the broadcasts of %s go on, after this warning: %s", b.Handle(), hold.Reason)}, nil
	})
}
