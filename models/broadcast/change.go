package broadcast

import (
	"context"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// lock takes a broadcast's row until tx ends, and returns it as it then stands.
func lock(tx *gorm.DB, id int64) (Broadcast, error) {
	var locked []int64
	err := tx.Table("broadcasts").Where("id = ?", id).Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Pluck("id", &locked).Error
	if err != nil {
		return Broadcast{}, fmt.Errorf("lock broadcast %d: %w", id, err)
	}
	return find(tx, id)
}

// scope is how much a change must lock.
type scope int

const (
	rowOnly scope = iota
	// withLane is for changes that a claim must not miss: once they commit, no
	// new recipient starts under the old state.
	withLane
	// withChats is for changes that write chats' ids into new rows, which an erasure would miss.
	withChats
	// withMoves is for attaching a sheet, which a group's move would miss.
	withMoves
)

// lockAs locks a broadcast for an actor with the permission, if it still is as they saw it.
func lockAs(tx *gorm.DB, actor account.Actor, permission account.Permission, id int64, locks scope) (Broadcast, error) {
	b, err := findAs(tx, actor, permission, id)
	if err != nil {
		return Broadcast{}, err
	}
	switch locks {
	case withLane:
		err = lane.Lock(tx, b.BotID)
	case withChats:
		err = subscriber.BlockErasures(tx, b.BotID)
	case withMoves:
		err = datasheet.BlockMoves(tx, b.BotID)
	case rowOnly:
	}
	if err != nil {
		return Broadcast{}, err
	}
	if b, err = lock(tx, id); err != nil {
		return Broadcast{}, err
	}
	return b, actor.Seen.Require(b.Facts())
}

// change runs a use case on a locked broadcast, and returns the
// broadcast as the use case left it.
func (s *Store) change(ctx context.Context, actor account.Actor, permission account.Permission, id int64, locks scope, apply func(tx *gorm.DB, b Broadcast) error) (Broadcast, error) {
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		b, err := lockAs(tx, actor, permission, id, locks)
		if err != nil {
			return err
		}
		return apply(tx, b)
	})
	if err != nil {
		return Broadcast{}, err
	}
	return find(s.db.With(ctx), id)
}

// changeStatus makes a change that the caller has found to be allowed.
func (b Broadcast) changeStatus(tx *gorm.DB, update outbox.StatusUpdate) error {
	changed, err := outbox.ChangeStatus(tx, b.ID, update)
	if err == nil && !changed {
		return fmt.Errorf("the status of broadcast %d does not allow the change %q", b.ID, update.Change)
	}
	if err == nil && (update.Change == outbox.ChangePause || update.Change == outbox.ChangeCancel) {
		return models.Notify(tx, models.LaneStopped, b.BotID)
	}
	return err
}

// columns are new values, by the names of their columns.
type columns = map[string]any

// set updates a broadcast's row. The status is changed only by changeStatus.
func (b Broadcast) set(tx *gorm.DB, values columns) error {
	if err := tx.Table("broadcasts").Where("id = ?", b.ID).Updates(values).Error; err != nil {
		return fmt.Errorf("update broadcast %d: %w", b.ID, err)
	}
	return nil
}

// wake tells the senders and the chores to look at the broadcast.
func (b Broadcast) wake(tx *gorm.DB) error {
	if err := models.Notify(tx, models.ChoreWaiting, b.BotID); err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, b.BotID)
}
