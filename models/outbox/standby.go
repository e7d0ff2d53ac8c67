package outbox

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// DoubtCallsInFlight makes unknown the calls whose answers went to another database.
func DoubtCallsInFlight(tx *gorm.DB) (int64, error) {
	return markRestored(tx.Where(`status = 'sending'`), Unknown)
}

// Doubted counts the deliveries that DoubtWaiting left to people.
type Doubted struct {
	// Unknown are copies and direct messages; Held, all other kinds.
	Unknown int64 `json:"unknown"`
	Held    int64 `json:"held"`
}

// DoubtWaiting stops whatever another installation may have sent from the same
// queue: every waiting copy, and whatever else was waiting when standby began.
// Nothing is claimed on standby, so it takes no lane.
func DoubtWaiting(tx *gorm.DB, standbySince time.Time) (doubted Doubted, err error) {
	waiting := func() *gorm.DB { return tx.Where(`status IN ('pending', 'retry')`) }
	// Someone may have sent these again, from Review or by resuming a halt.
	err = tx.Exec(`
		UPDATE deliveries SET may_have_arrived = true
		WHERE status = 'held' OR status = 'failed' AND `+duplicableSQL+` AND reason = ANY (?)`, models.Array(retriableReasons())).Error
	if err != nil {
		return doubted, fmt.Errorf("doubt held and failed deliveries: %w", err)
	}
	if doubted.Unknown, err = markRestored(waiting().Where(withItsBroadcastSQL+` OR `+reviewedSingleSQL+` AND changed_at < ?`, standbySince), Unknown); err != nil {
		return doubted, err
	}
	// An edit could undo a later correction.
	doubted.Held, err = markRestored(waiting().Where(`copy_id IS NOT NULL OR changed_at < ?`, standbySince), Held)
	return doubted, err
}

func retriableReasons() (reasons []string) {
	for reason, explanation := range explanations {
		if explanation.RetryHelps {
			reasons = append(reasons, string(reason))
		}
	}
	return reasons
}

func markRestored(rows *gorm.DB, status Status) (int64, error) {
	marked := rows.Table("deliveries").Updates(map[string]any{
		"status": status, "reason": ReasonRestored, "detail": "", "may_have_arrived": true,
		"lease_until": nil, "changed_at": gorm.Expr("clock_timestamp()"),
	})
	if marked.Error != nil {
		return 0, fmt.Errorf("mark restored deliveries %s: %w", status, marked.Error)
	}
	return marked.RowsAffected, nil
}
