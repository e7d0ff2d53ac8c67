package broadcast

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
)

// Nothing is claimed on standby, so nothing here takes a lane.

// changeIfLive is change for an action that depends on which copies have gone out. That is
// not known on standby, and a disconnected bot can do nothing more about its copies.
func (s *Store) changeIfLive(ctx context.Context, actor account.Actor, permission account.Permission, id int64, locks scope, apply func(tx *gorm.DB, b Broadcast) error) (Broadcast, error) {
	return s.change(ctx, actor, permission, id, locks, func(tx *gorm.DB, b Broadcast) error {
		if err := cmp.Or(installation.RequireLive(tx), bot.RequireConnected(tx, b.BotID)); err != nil {
			return err
		}
		return apply(tx, b)
	})
}

// PauseForStandby pauses what would go out by itself, and counts it.
func PauseForStandby(tx *gorm.DB) (int64, error) {
	return forEach(tx, selectBroadcasts(tx).Where(`status IN ('scheduled', 'running')`), func(b Broadcast) error {
		// The row is not locked, so it may have ended since it was read.
		paused, err := outbox.ChangeStatus(tx, b.ID, outbox.StatusUpdate{Change: outbox.ChangePause, Stop: outbox.Stop{Cause: outbox.StopRestored}})
		if err != nil || !paused {
			return err
		}
		return b.audit(tx, account.Sluice(), actionPaused, i18n.T("Paused “%s”, because the installation went on standby", b.Name))
	})
}

// ResumeAfterStandby undoes PauseForStandby, and counts what goes on.
func ResumeAfterStandby(tx *gorm.DB, actor account.Actor, standbySince time.Time) (int64, error) {
	paused := selectBroadcasts(tx).Where(`status = 'paused' AND stop_cause = ? AND stopped_at >= ?`, outbox.StopRestored, standbySince)
	return forEach(tx, paused, func(b Broadcast) error {
		if resumed, err := outbox.ChangeStatus(tx, b.ID, b.resumption()); err != nil || !resumed {
			return err
		}
		return b.audit(tx, actor, actionResumed, i18n.T("Resumed “%s” on version %d", b.Name, b.SendingVersion))
	})
}

// QueueAllOwed makes the rows that another installation may have made from the
// same data, and sent: the rest of each audience, that of each schedule which
// has come due, and the rest of each correction and recall.
func QueueAllOwed(tx *gorm.DB) error {
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	due := selectBroadcasts(tx).Where(`status IN ('scheduled', 'paused', 'halted') AND launched_at IS NULL AND starts_at <= ?`, now)
	_, err = forEach(tx, due, func(b Broadcast) error {
		update := outbox.StatusUpdate{Change: outbox.ChangeStartPaused, At: now, Stop: outbox.Stop{Cause: outbox.StopRestored}}
		return b.start(tx, account.Sluice(), update, b.ConfirmedRecipients)
	})
	if err != nil {
		return err
	}
	// In the order of their launch, since an audience waits for that of another bot's broadcast which it asks about.
	owed := selectBroadcasts(tx).Where(`copy_cursor IS NOT NULL OR amend_cursor IS NOT NULL`).Order("launched_at")
	_, err = forEach(tx, owed, func(b Broadcast) error {
		if err := repeatUntilDone(tx, b.ID, enqueueChunk); err != nil {
			return err
		}
		return repeatUntilDone(tx, b.ID, amendChunk)
	})
	return err
}

// repeatUntilDone repeats a step until it has nothing left to do.
func repeatUntilDone(tx *gorm.DB, id int64, next step) error {
	for {
		if worked, err := next(tx, id); err != nil || !worked {
			return err
		}
	}
}

func forEach(tx, query *gorm.DB, change func(Broadcast) error) (int64, error) {
	found, err := read(tx, query)
	if err != nil {
		return 0, err
	}
	for _, b := range found {
		if err := change(b); err != nil {
			return 0, fmt.Errorf("broadcast %d: %w", b.ID, err)
		}
	}
	return int64(len(found)), nil
}

// CancelLostLaunch ends a draft, or a schedule that is not due, which another
// installation launched. Who got it is lost, so a second launch would repeat it.
func CancelLostLaunch(tx *gorm.DB, id int64) error {
	_, err := forEach(tx, selectBroadcasts(tx).Where(`id = ? AND launched_at IS NULL AND version > 0`, id), func(b Broadcast) error {
		if err := b.changeStatus(tx, outbox.StatusUpdate{Change: outbox.ChangeCancelLostLaunch, Stop: outbox.Stop{Cause: outbox.StopRestored}}); err != nil {
			return err
		}
		return b.audit(tx, account.Sluice(), actionCancelled, i18n.T("Cancelled “%s”: it was launched after the backup, and who got it is not known", b.Name))
	})
	return err
}

func (b Broadcast) launchWasLost() bool {
	return b.Status == outbox.BroadcastCancelled && b.StopCause == outbox.StopRestored
}

// CountPausedByStandby counts the broadcasts that wait for a person since a standby.
func CountPausedByStandby(tx *gorm.DB) (paused int64, err error) {
	if err := tx.Table("broadcasts").Where("status = 'paused' AND stop_cause = ?", outbox.StopRestored).Count(&paused).Error; err != nil {
		return 0, fmt.Errorf("count paused broadcasts: %w", err)
	}
	return paused, nil
}
