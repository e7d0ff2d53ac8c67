package bot

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// ListenedBot is a bot whose updates Sluice gets, as its listener needs it: the
// one process that polls for them, or watches what brings them.
type ListenedBot struct {
	Bot
	// IntakeRevision rises when an admin saves the mode or the token. The
	// methods below ignore a listener of an older one.
	IntakeRevision int
	WebhookURL     string
	IntakeFault    FaultKind
	// Unheard says that the bot has a fault, is catching up, or was not heard from lately.
	Unheard bool
	// CheckDue says that the webhook should be checked now.
	CheckDue bool
}

// ListenedBots lists the bots whose updates Sluice takes, or is forwarded.
func (s *Store) ListenedBots(ctx context.Context) ([]ListenedBot, error) {
	var bots []ListenedBot
	err := s.db.With(ctx).Raw(`
		SELECT b.*, intake_fault <> '' OR catching_up_since IS NOT NULL OR heard_at < now() - make_interval(secs => ?) AS unheard,
		       updates = 'webhook' AND (heard_at < now() - make_interval(secs => ?) OR EXISTS (
		           SELECT FROM broadcasts WHERE bot_id = b.id AND status = 'running'
		           AND b.heard_at < GREATEST(launched_at, now() - make_interval(secs => ?)))) AS check_due
		FROM bots b WHERE updates <> 'off' OR forwards ORDER BY id`,
		heardValidFor.Seconds(), idleWebhookCheck.Seconds(), busyWebhookCheck.Seconds()).Scan(&bots).Error
	if err != nil {
		return nil, fmt.Errorf("list the bots to listen for: %w", err)
	}
	return bots, nil
}

// RecordForwarding notes that a bot's own program forwards its updates.
func (s *Store) RecordForwarding(ctx context.Context, botID int64) error {
	err := s.db.With(ctx).Exec(`
		UPDATE bots SET forwards = true, heard_at = clock_timestamp(), catching_up_since = NULL
		WHERE id = ? AND updates = 'off' AND NOT forwards AND disconnected_at IS NULL`, botID).Error
	if err != nil {
		return fmt.Errorf("record that bot %d's updates are forwarded: %w", botID, err)
	}
	return nil
}

// record changes the listener's bot, and wakes its lane.
func (s *Store) record(ctx context.Context, l ListenedBot, set string, args ...any) error {
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec(`UPDATE bots SET `+set+` WHERE id = ? AND intake_revision = ?`, append(args, l.ID, l.IntakeRevision)...).Error; err != nil {
			return err
		}
		return models.Notify(tx, models.LaneHasWork, l.ID)
	})
	if err != nil {
		return fmt.Errorf("record the state of bot %d's updates: %w", l.ID, err)
	}
	return nil
}

// RecordCatchingUp notes that a listener starts, and has yet to read what waits.
func (s *Store) RecordCatchingUp(ctx context.Context, l ListenedBot) error {
	return s.record(ctx, l, `catching_up_since = clock_timestamp()`)
}

// RecordFault notes that updates do not arrive. detail must hold no secret.
func (s *Store) RecordFault(ctx context.Context, l ListenedBot, kind FaultKind, detail string) error {
	// A choice to go on covers the fault that was seen, and none that begins later.
	return s.record(ctx, l, `going_on = going_on AND intake_fault <> '', catching_up_since = NULL,
		intake_fault = ?, intake_detail = ?, intake_since = COALESCE(intake_since, clock_timestamp())`, kind, models.Storable(detail, 500))
}

// RecordHearing notes that updates arrive, and that those which waited are read.
func (s *Store) RecordHearing(ctx context.Context, l ListenedBot) error {
	return s.record(ctx, l, `
		lost_since = COALESCE(lost_since, CASE WHEN GREATEST(heard_at, went_on_at) < now() - make_interval(secs => ?) THEN heard_at END),
		heard_at = clock_timestamp(), catching_up_since = NULL, going_on = false, `+clearFault, updatesKept.Seconds())
}

const clearFault = `intake_fault = '', intake_detail = '', intake_since = NULL`

// KeepHearing notes that the bots' listeners still work. It skips a bot that has
// become Unheard, which may have updates waiting: only RecordHearing ends that.
func (s *Store) KeepHearing(ctx context.Context, botIDs []int64) error {
	if len(botIDs) == 0 {
		return nil
	}
	// An admin's change holds its bot's row while it calls Telegram, and must not stall the other bots.
	err := s.db.With(ctx).Exec(`
		UPDATE bots SET heard_at = clock_timestamp() WHERE id IN (
			SELECT id FROM bots
			WHERE id = ANY (?) AND intake_fault = '' AND catching_up_since IS NULL
			  AND heard_at >= now() - make_interval(secs => ?)
			FOR NO KEY UPDATE SKIP LOCKED)`, models.Array(botIDs), heardValidFor.Seconds()).Error
	if err != nil {
		return fmt.Errorf("record that polling works: %w", err)
	}
	return nil
}

// restartIntake has the listener start afresh, after a change of mode or token.
// Call it before a new mode is stored: it needs the old mode, because time with
// updates off does not count as a gap. It clears the fault, so if that was a
// refused token it makes a checkup due, which finds out whether it still is.
func restartIntake(tx *gorm.DB, botID int64) error {
	err := tx.Exec(`
		UPDATE bots SET intake_revision = intake_revision + 1, catching_up_since = clock_timestamp(), going_on = false, `+clearFault+`,
			checked_at = CASE WHEN intake_fault = 'token_refused' THEN 'epoch' ELSE checked_at END,
			heard_at = CASE WHEN updates = 'off' THEN clock_timestamp() ELSE heard_at END,
			lost_since = CASE WHEN updates <> 'off' THEN lost_since END
		WHERE id = ?`, botID).Error
	if err != nil {
		return fmt.Errorf("restart the updates of bot %d: %w", botID, err)
	}
	return nil
}

// WebhookCheck is what Telegram says of a webhook that should be Sluice's.
type WebhookCheck struct {
	// Fault is empty if nothing is wrong.
	Fault  FaultKind
	Detail string
	// Waiting counts the updates that Telegram has yet to deliver.
	Waiting int64
}

// CheckWebhook looks for a fault in what Telegram reports of the webhook. A delivery
// that failed before errorsSince is no fault, since Sluice may have been down.
func (s *Store) CheckWebhook(ctx context.Context, l ListenedBot, webhook Webhook, errorsSince time.Time) (WebhookCheck, error) {
	check := WebhookCheck{Waiting: webhook.PendingUpdates}
	switch owner := webhook.owner(l.WebhookURL); {
	case owner == OwnerNobody:
		check.Fault = FaultWebhookRemoved
	case owner == OwnerOther:
		check.Fault, check.Detail = FaultWebhookReplaced, "The webhook is now at "+webhook.host()
	case webhook.failing() && webhook.LastErrorAt.After(errorsSince):
		// A busy bot always has updates on their way, and Telegram keeps reporting an error that has passed.
		var passed bool
		err := s.db.With(ctx).Raw(`SELECT EXISTS (SELECT FROM updates WHERE bot_id = ? AND received_at > ?)`,
			l.ID, webhook.LastErrorAt.Add(time.Second)).Scan(&passed).Error
		if err != nil {
			return check, fmt.Errorf("look for updates of bot %d: %w", l.ID, err)
		}
		if !passed {
			check.Fault, check.Detail = FaultWebhookFailing, webhook.LastError
		}
	}
	return check, nil
}
