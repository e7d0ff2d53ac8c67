package subscriber

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Triggers date every change of a subscriber as it commits, so a writer has nothing to do: see the table
// subscriber_changes. No two chats share a date. Commits may show out of the order of their dates, so a
// list shows no date later than awaitDated's, and a script that goes on from the latest misses nothing.

// dateSQL is the date of the chat with a number in the change c.
func dateSQL(number string) string {
	return `c.last_at - (c.last_number - ` + number + `) * interval '1 microsecond'`
}

// numberSQL is the number of the subscribers row s, worded as the index is.
const numberSQL = `COALESCE(s.change_number, s.id)`

// updatedAtSQL is its UpdatedAt. To the transaction that is changing it, that is the time at which it began.
var updatedAtSQL = `COALESCE((SELECT ` + dateSQL(numberSQL) + ` FROM subscriber_changes c WHERE c.began_at = s.changed_in AND c.bot_id = s.bot_id), s.changed_in)`

// awaitDated waits for the commits that have a date and do not show yet, and holds up no writer. Every change of the bot
// up to the date that it returns then shows. Every other is dated after this call began, so a script may go on from its own clock too.
func (s *Store) awaitDated(ctx context.Context, botID int64) (latest time.Time, err error) {
	db := s.db.With(ctx)
	var given int64
	// The lock lets a commit that has read the clock finish taking its dates.
	err = db.Raw(`SELECT (SELECT last_value FROM change_dates) FROM pg_advisory_xact_lock_shared(hashtextextended('take dates', 0))`).Scan(&given).Error
	if err != nil {
		return latest, fmt.Errorf("read the latest date given out: %w", err)
	}
	err = db.Exec(`
		SELECT pg_advisory_xact_lock_shared(classid::int, objid::int) FROM pg_locks
		WHERE locktype = 'advisory' AND classid = hashtext('dated commit')::oid AND objsubid = 2 AND mode = 'ExclusiveLock'`).Error
	if err != nil {
		return latest, fmt.Errorf("wait for changes to commit: %w", err)
	}
	err = db.Raw(`SELECT COALESCE(max(last_at), @given) FROM subscriber_changes WHERE bot_id = @bot AND last_at <= @given`,
		map[string]any{"bot": botID, "given": time.UnixMicro(given)}).Scan(&latest).Error
	if err != nil {
		return latest, fmt.Errorf("read the latest change: %w", err)
	}
	return latest, nil
}

// changeChat commits a change, which returns the chat's present id, and only then reads the chat: it has no date before.
// One that stays erased has no row.
func (s *Store) changeChat(ctx context.Context, botID int64, change func(tx *gorm.DB) (chatID int64, err error)) (Subscriber, error) {
	var chatID int64
	err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
		chatID, err = change(tx)
		return err
	})
	if err != nil {
		return Subscriber{}, err
	}
	return subscriberOrStranger(s.db.With(ctx), botID, chatID)
}

// A "+" that was not escaped in a query arrives as a space.
var spacedOffset = regexp.MustCompile(` (\d\d:\d\d)$`)

func parseUpdatedSince(text string) (time.Time, error) {
	since, err := time.Parse(time.RFC3339, spacedOffset.ReplaceAllString(text, "+$1"))
	if err != nil {
		return since, models.Invalid("updated_since", "updated_since takes an RFC 3339 time with its zone, such as 2030-01-31T09:00:00Z, and %q is none.",
			models.Storable(text, MaxQuoted))
	}
	return since, nil
}

// PruneChanges forgets the ids of chats that were erased over 30 days ago, and the dates that no chat has any more.
func (s *Store) PruneChanges(ctx context.Context) error {
	// A transaction begins before its date, so the first test only narrows the search.
	err := s.db.With(ctx).Exec(`
		UPDATE erased_chats e SET sealed_chat_id = NULL, changed_in = NULL, change_number = NULL
		WHERE changed_in < now() - make_interval(secs => @kept) AND NOT EXISTS (
			SELECT FROM subscriber_changes WHERE began_at = e.changed_in AND bot_id = e.bot_id AND last_at >= now() - make_interval(secs => @kept))`,
		map[string]any{"kept": erasuresListedFor.Seconds()}).Error
	if err == nil {
		err = s.db.With(ctx).Exec(`
			DELETE FROM subscriber_changes c
			WHERE NOT EXISTS (SELECT FROM changed_chats WHERE changed_in = c.began_at AND bot_id = c.bot_id)`).Error
	}
	if err != nil {
		return fmt.Errorf("prune the changes of subscribers: %w", err)
	}
	return nil
}
