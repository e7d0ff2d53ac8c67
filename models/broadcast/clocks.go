package broadcast

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
)

const (
	// A schedule's audience is counted again after recountAfter, or after
	// recountShare times as long as the count took, if that is longer.
	recountAfter = 2 * time.Second
	recountShare = 100
)

// FollowClocks takes one short step for each broadcast whose chats have changed their zone or
// quiet hours. Call it again at once if it worked. Any number of processes may call it.
func (s *Store) FollowClocks(ctx context.Context) (worked bool, err error) {
	errs := []error{s.recountWaves(ctx)}
	var ids []int64
	// This skips from one broadcast to the next, since an import can leave a million rows.
	err = s.db.With(ctx).Raw(`
		WITH RECURSIVE found(id) AS (
			SELECT min(broadcast_id) FROM retimings
			UNION ALL
			SELECT (SELECT min(broadcast_id) FROM retimings WHERE broadcast_id > found.id) FROM found WHERE id IS NOT NULL
		)
		SELECT id FROM found WHERE id IS NOT NULL`).Scan(&ids).Error
	if err != nil {
		return false, fmt.Errorf("look for changed clocks: %w", err)
	}
	for _, id := range ids {
		var did bool
		err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			did, err = retimeChunk(tx, id)
			return err
		})
		if worked = worked || (did && err == nil); err != nil {
			errs = append(errs, fmt.Errorf("follow the clocks of broadcast %d: %w", id, err))
		}
	}
	return worked, errors.Join(errs...)
}

// retimeChunk moves some of the copies whose chats' clocks have changed.
func retimeChunk(tx *gorm.DB, id int64) (bool, error) {
	changed, err := takeRetimings(tx, id)
	if err != nil || len(changed) == 0 {
		return false, err
	}
	b, err := find(tx, id)
	if models.CodeOf(err) == models.CodeNotFound {
		return true, nil
	}
	// A launch that is still to come will read the new clocks.
	if err != nil || b.LaunchedAt == nil || b.Status.Ended() {
		return true, err
	}
	var subscriberIDs []int64
	for _, change := range changed {
		if !change.Onward {
			subscriberIDs = append(subscriberIDs, change.Position)
		} else if subscriberIDs, err = b.nextSubscribers(tx, change.Position); err != nil {
			return false, err
		}
	}
	if err := b.waitForOldClockReaders(tx); err != nil {
		return false, err
	}
	return true, outbox.Retime(tx, id, subscriberIDs)
}

// retiming is a row of retimings. Position is a subscriber's id, and Onward adds all with a higher one.
type retiming struct {
	Onward   bool
	Position int64
}

// takeRetimings returns a chunk of single subscribers or, if there is none, the
// id from which all subscribers need retiming. So one person's change never waits behind a whole bot's.
func takeRetimings(tx *gorm.DB, id int64) (taken []retiming, err error) {
	err = tx.Raw(`
		DELETE FROM retimings WHERE broadcast_id = ? AND NOT onward AND id = ANY (ARRAY(
			SELECT id FROM retimings WHERE broadcast_id = ? AND NOT onward ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED))
		RETURNING onward, position`, id, id, chunkSize).Scan(&taken).Error
	if err == nil && len(taken) == 0 {
		err = tx.Raw(`
			WITH walks AS (
				DELETE FROM retimings WHERE broadcast_id = ? AND onward AND id = ANY (ARRAY(
					SELECT id FROM retimings WHERE broadcast_id = ? AND onward FOR UPDATE SKIP LOCKED))
				RETURNING onward, position)
			SELECT onward, min(position) AS position FROM walks GROUP BY onward`, id, id).Scan(&taken).Error
	}
	if err != nil {
		return nil, fmt.Errorf("take changed clocks: %w", err)
	}
	return taken, nil
}

// nextSubscribers returns a chunk of the topic's subscribers from an id on, and stores a retiming for those after it.
func (b Broadcast) nextSubscribers(tx *gorm.DB, from int64) (ids []int64, err error) {
	err = tx.Raw(`SELECT subscriber_id FROM subscriptions WHERE topic_id = ? AND subscriber_id >= ? ORDER BY subscriber_id LIMIT ?`,
		b.TopicID, from, chunkSize).Scan(&ids).Error
	if err == nil && len(ids) == chunkSize {
		err = tx.Exec(`INSERT INTO retimings (broadcast_id, onward, position) VALUES (?, true, ?)`, b.ID, ids[chunkSize-1]+1).Error
	}
	if err != nil {
		return nil, fmt.Errorf("walk the topic's subscribers: %w", err)
	}
	return ids, nil
}

// waitForOldClockReaders lets a chunk of the audience or a claim that is under way commit first: either may have read
// the old clock, and be about to store a due time by it. Their locks are let go at once, so the lane does not stall.
func (b Broadcast) waitForOldClockReaders(tx *gorm.DB) error {
	const savepoint = "before_locks"
	if err := tx.SavePoint(savepoint).Error; err != nil {
		return fmt.Errorf("set a savepoint: %w", err)
	}
	if b.CopyCursor != nil {
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(`+advanceLock+`)`, b.ID).Error; err != nil {
			return fmt.Errorf("wait for the enqueueing of the audience: %w", err)
		}
	}
	if err := lane.Lock(tx, b.BotID); err != nil {
		return err
	}
	if err := tx.RollbackTo(savepoint).Error; err != nil {
		return fmt.Errorf("let the lane go: %w", err)
	}
	return nil
}

// recountWaves moves the start of each local-time schedule to its first wave. It polls, because
// any change to a zone or to the audience can move that wave, and no one trigger sees them all.
func (s *Store) recountWaves(ctx context.Context) error {
	var due []struct {
		ID             int64
		WavesCountedAt *time.Time
	}
	err := s.db.With(ctx).Raw(`
		UPDATE broadcasts SET waves_recount_at = clock_timestamp() + make_interval(secs => ?)
		WHERE id IN (
			SELECT id FROM broadcasts
			WHERE status <> 'draft' AND finished_at IS NULL AND launched_at IS NULL AND send_zone = ? AND starts_at > now() AND waves_recount_at <= now()
			FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING id, waves_counted_at`, recountAfter.Seconds(), SubscriberZone).Scan(&due).Error
	if err != nil {
		return fmt.Errorf("look for schedules to count: %w", err)
	}
	var errs []error
	for _, schedule := range due {
		if err := moveStart(s.db.With(ctx), schedule.ID, schedule.WavesCountedAt); err != nil {
			errs = append(errs, fmt.Errorf("count the waves of broadcast %d: %w", schedule.ID, err))
		}
	}
	return errors.Join(errs...)
}

// moveStart sets a schedule's start to its first wave. A wave whose time came
// since the last count still goes, late, and is not put off to the next day.
func moveStart(tx *gorm.DB, id int64, lastCounted *time.Time) error {
	b, err := find(tx, id)
	if err != nil {
		return err
	}
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return err
	}
	began := time.Now()
	counted, err := audience.Count(tx, b.BotID, b.Audience)
	if err != nil || counted.Recipients == 0 {
		return err
	}
	since := b
	since.StartsAt = lastCounted
	return tx.Exec(`
		UPDATE broadcasts SET starts_at = ?, waves_counted_at = ?, waves_recount_at = GREATEST(waves_recount_at, ?)
		WHERE id = ? AND launched_at IS NULL AND starts_at = ? AND starts_at > now()`,
		since.firstTurn(counted, sender), counted.At, counted.At.Add(recountShare*time.Since(began)), id, b.StartsAt).Error
}
