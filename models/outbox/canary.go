package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

// canary is the first copies of a broadcast, after which it waits for a person.
// It is counted from the rows, so a copy that turns out not to have gone frees its place.
type canary struct {
	// Size is zero if there is none, or if a person has gone on from it.
	Size int64 `gorm:"column:canary"`
	// Paused says that the broadcast waits for a person, and sends only what was queued again meanwhile.
	Paused bool `gorm:"column:paused_at_canary"`
	// out counts the copies that are in a chat, or may be.
	out int64
	// retrying counts the copies that were tried and wait again. They keep their places.
	retrying int64
}

const countAhead = `SELECT count(*) FROM deliveries WHERE bot_id = ? AND ` + queueSQL + ` = ? AND status IN ('pending', 'retry')`

// countCanary must follow the lane's lock, so that no copy starts meanwhile.
func (r *run) countCanary(tx *gorm.DB) error {
	if r.Canary.Size == 0 {
		return nil
	}
	// One statement, or a copy that is settled between two would be in neither count.
	err := tx.Raw(`
		SELECT (SELECT COALESCE(sum(n), 0)::bigint FROM tallies
		        WHERE broadcast_id = ? AND kind = 'copy' AND (status IN ('sent', 'sending') OR unfound_version IS NOT NULL AND status NOT IN ('pending', 'retry'))),
		       (`+countAhead+`)`,
		r.ID, r.BotID, aheadQueue(r.ID)).Row().Scan(&r.Canary.out, &r.Canary.retrying)
	if err != nil {
		return fmt.Errorf("count the canary of broadcast %d: %w", r.ID, err)
	}
	return nil
}

// full reports whether no fresh copy may start.
func (c canary) full() bool { return c.Paused || c.Size > 0 && c.out+c.retrying >= c.Size }

// goneOut reports whether the canary has nothing left to send.
func (c canary) goneOut() bool { return c.full() && c.retrying == 0 }

// SentAgain counts the copies that a canary's pause lets go: a person queued them again meanwhile.
func SentAgain(tx *gorm.DB, botID, broadcastID int64) (count int64, err error) {
	if err := tx.Raw(countAhead, botID, aheadQueue(broadcastID)).Scan(&count).Error; err != nil {
		return 0, fmt.Errorf("count what broadcast %d sends again: %w", broadcastID, err)
	}
	return count, nil
}

// EndCanary lets the rest of a broadcast go. The caller holds the lane.
func EndCanary(tx *gorm.DB, broadcastID int64) error {
	if err := tx.Table("meters").Where("broadcast_id = ?", broadcastID).Update("canary", nil).Error; err != nil {
		return fmt.Errorf("end the canary of broadcast %d: %w", broadcastID, err)
	}
	return nil
}
