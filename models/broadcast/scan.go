package broadcast

import (
	"context"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/subscriber"
)

// scan runs a read of a whole audience or of all copies, for any role, when its turn comes. Those who ask
// for the same read of one broadcast share it, so name must tell apart whatever differs between actors.
func scan[T any](ctx context.Context, db *models.DB, actor account.Actor, id int64, name string, read func(Broadcast, *gorm.DB) (T, error)) (none T, err error) {
	b, err := findAs(db.With(ctx), actor, account.ReadReports, id)
	if err != nil {
		return none, err
	}
	line, err := subscriber.ScanLine(db.With(ctx), b.TopicID)
	if err != nil {
		return none, err
	}
	if b.hasLargeSheet() {
		line = heavy.Scans
	}
	return heavy.Share(ctx, line, heavy.KeyOf("broadcast's "+name, id), func(ctx context.Context) (T, error) {
		// It may have changed during the wait.
		b, err := find(db.With(ctx), id)
		if err != nil {
			return none, err
		}
		return read(b, db.With(ctx))
	})
}

// changeAfterCount is change for a deed that counts the audience. The count is its own, made under the broadcast's lock.
// Counting a million takes a moment, so this does not hold the lane.
func (s *Store) changeAfterCount(ctx context.Context, actor account.Actor, permission account.Permission, id int64, apply func(tx *gorm.DB, b Broadcast) error) (Broadcast, error) {
	b, err := findAs(s.db.With(ctx), actor, permission, id)
	if err != nil {
		return Broadcast{}, err
	}
	large, err := subscriber.TopicExceeds(s.db.With(ctx), b.TopicID, subscriber.QuickTopic)
	if err != nil {
		return Broadcast{}, err
	}
	change := func(ctx context.Context) (Broadcast, error) {
		return s.change(ctx, actor, permission, id, rowOnly, apply)
	}
	if !large && !b.hasLargeSheet() {
		return change(ctx)
	}
	return heavy.Do(ctx, heavy.Decisions, change)
}
