package tagging

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// Progress is what a step came to.
type Progress int

// The kinds of progress.
const (
	// Idle says that no tagging is running.
	Idle Progress = iota
	// Worked says that a part was done.
	Worked
	// HeldUp says that one is running, and could not go on just now.
	HeldUp
)

// KeptDays is how long a tagging is listed after its end, and can be undone.
const KeptDays = 30

var errHeldUp = errors.New("no tagging can go on now")

// Step does the next part of some tagging. It holds the tagging's row, and commits
// the part with its chats, so neither a crash nor a second process repeats any.
func (s *Store) Step(ctx context.Context) (Progress, error) {
	// Nearly always there is none, and a transaction would make three statements of this one.
	var running bool
	if err := s.db.With(ctx).Raw(`SELECT EXISTS (SELECT FROM taggings WHERE status = 'running')`).Scan(&running).Error; err != nil {
		return Idle, fmt.Errorf("look for tags to change: %w", err)
	}
	if !running {
		return Idle, nil
	}
	switch err := s.db.Tx(ctx, s.step); {
	case err == nil:
		return Worked, nil
	case errors.Is(err, errHeldUp), models.LockTimedOut(err), models.Deadlocked(err):
		return HeldUp, nil
	default:
		return HeldUp, fmt.Errorf("change tags in bulk: %w", err)
	}
}

// turn is a tagging that a step holds.
type turn struct {
	ID, BotID int64
	StartedBy string
}

// part is a row of tagging_parts that is not done.
type part struct {
	subscriber.TagChange
	SubscriberIDs []int64 `gorm:"column:subscriber_ids;serializer:json"`
	ChangedAt     *time.Time
}

func (s *Store) step(tx *gorm.DB) error {
	// While a step waits for one chat it holds others, for which a claim or a /stop may wait. So it soon gives up.
	// By chance, each bot gets its share of the steps.
	t, found, err := models.ReadOne[turn](tx.Raw(`
		SELECT id, bot_id, started_by FROM taggings t, set_config('lock_timeout', '50ms', true)
		WHERE status = 'running' AND NOT ` + waitsSQL + ` ORDER BY random() LIMIT 1 FOR UPDATE OF t SKIP LOCKED`))
	if err != nil {
		return err
	}
	if !found {
		return errHeldUp
	}
	next, _, err := models.ReadOne[part](tx.Raw(`
		DELETE FROM tagging_parts WHERE id = (SELECT id FROM tagging_parts WHERE tagging_id = ? AND NOT done ORDER BY tagging_id, done, id LIMIT 1)
		RETURNING add_tags, remove_tags, to_json(subscriber_ids) AS subscriber_ids, changed_at`, t.ID))
	if err != nil {
		return err
	}
	done, err := s.subscribers.Retag(tx, t.BotID, subscriber.Retagging{
		TagChange: next.TagChange, IDs: next.SubscriberIDs, TaggingID: t.ID, By: t.StartedBy, TakesBack: next.ChangedAt,
	})
	if err != nil {
		return err
	}
	return t.record(tx, len(next.SubscriberIDs), done)
}

func (t turn) record(tx *gorm.DB, processed int, done subscriber.Retagged) error {
	var changed int
	for _, chats := range done.Changes {
		changed += len(chats.IDs)
	}
	return tx.Exec(`
		WITH kept AS (
			INSERT INTO tagging_parts (tagging_id, done, add_tags, remove_tags, subscriber_ids, changed_at)
			SELECT @id, true, COALESCE(add_tags, '[]'), COALESCE(remove_tags, '[]'), ids, clock_timestamp()
			FROM jsonb_to_recordset(NULLIF(@changes ::jsonb, 'null')) AS c(add_tags jsonb, remove_tags jsonb, ids bigint[])
		)
		UPDATE taggings t SET processed = processed + @processed, changed = changed + @changed, no_room = no_room + @no_room,
			status = CASE WHEN processed + @processed < subscribers THEN 'running' ELSE 'done' END,
			finished_at = CASE WHEN processed + @processed >= subscribers THEN clock_timestamp() END
		WHERE id = @id`,
		map[string]any{"id": t.ID, "changes": models.JSON(done.Changes), "processed": processed, "changed": changed, "no_room": done.Full}).Error
}

// Prune deletes some of the taggings that ended over KeptDays ago, and reports whether there may be more.
func (s *Store) Prune(ctx context.Context) (more bool, err error) {
	deleted := s.db.With(ctx).Exec(`
		DELETE FROM taggings WHERE id IN (SELECT id FROM taggings WHERE finished_at < now() - make_interval(days => ?) LIMIT 10 FOR UPDATE SKIP LOCKED)`, KeptDays)
	if deleted.Error != nil {
		return false, fmt.Errorf("delete old taggings: %w", deleted.Error)
	}
	return deleted.RowsAffected > 0, nil
}
