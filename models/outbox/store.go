package outbox

import (
	"strconv"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Limits are the settings that bound a delivery.
type Limits struct {
	// SendTimeout is the longest wait for one answer.
	SendTimeout time.Duration
	// A retry ends as failed after MaxAttempts, or once it is older than MaxRetryAge.
	MaxAttempts int
	MaxRetryAge time.Duration
}

// leaseMargin leaves time to settle a call that used its whole timeout.
const leaseMargin = 3 * time.Second

func (l Limits) lease() time.Duration { return l.SendTimeout + leaseMargin }

// Store holds the use cases on deliveries.
type Store struct {
	db      *models.DB
	chatKey installation.ChatKey
	limits  Limits
}

// NewStore returns a Store on db.
func NewStore(db *models.DB, chatKey installation.ChatKey, limits Limits) *Store {
	return &Store{db: db, chatKey: chatKey, limits: limits}
}

const pinPlansSQL = `
	SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
	       set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
	       set_config('enable_sort', 'off', true), set_config('enable_material', 'off', true),
	       set_config('enable_memoize', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)`

// pinQueryPlans leaves the planner nothing but index lookups until tx ends. Its
// statistics are at their most wrong just after a launch has added a million
// rows, and one query plan that scans them takes a lane from 1,000 a second to 30.
func pinQueryPlans(tx *gorm.DB) error { return models.ExecLater(tx, "pin query plans", pinPlansSQL) }

// Every bot waits while a claim or a settle waits for a lock, so either fails once it has waited too long.
const (
	// usualLockWait is longer than Sluice's own work holds a row, and shorter than a pool lasts.
	usualLockWait = 500 * time.Millisecond
	// briefLockWait is for claims that are likely to meet the same lock again.
	briefLockWait = 50 * time.Millisecond
)

// beginForAllBots starts a claim or a settle: it pins the query plans, and limits each wait for a lock.
func beginForAllBots(tx *gorm.DB, lockWait time.Duration) error {
	return models.ExecLater(tx, "pin query plans and limit waits", pinPlansSQL+`, set_config('lock_timeout', ?, true)`,
		strconv.FormatInt(lockWait.Milliseconds(), 10))
}
