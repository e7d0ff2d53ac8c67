package outbox

import (
	"context"
	"fmt"
	"time"
)

// Reaper ends the leases of workers that died. It is not safe for concurrent use.
type Reaper struct {
	store *Store
	// from is where the next pass starts, which skips the index entries that old leases left dead.
	from, rewoundAt time.Time
}

// NewReaper returns a Reaper that starts with the oldest lease.
func (s *Store) NewReaper() *Reaper { return &Reaper{store: s} }

// Reap makes each delivery whose lease has run out unknown: its call may have
// been made, so it must not be made again. Edits and deletions, a carrier's
// too, can be repeated safely, and are retried.
func (r *Reaper) Reap(ctx context.Context) (reaped int64, err error) {
	var pass struct {
		Now    time.Time
		Reaped int64
	}
	err = r.store.db.With(ctx).Raw(`
		WITH ended AS (
			UPDATE deliveries
			SET status = CASE WHEN NOT (`+repeatableSQL+` OR `+deletesCarrierSQL+`) THEN 'unknown' WHEN attempts + 1 < ? THEN 'retry' ELSE 'failed' END,
			    reason = ?, attempts = attempts + 1, lease_until = NULL, due_at = clock_timestamp(), changed_at = clock_timestamp()
			WHERE id = ANY (ARRAY(
				SELECT id FROM deliveries
				WHERE status = 'sending' AND lease_until BETWEEN ? AND now()
				ORDER BY lease_until
				FOR NO KEY UPDATE SKIP LOCKED))
			RETURNING id, claimed_at, reason
		), noted AS (
			INSERT INTO attempts (delivery_id, claimed_at, reason) SELECT * FROM ended ON CONFLICT DO NOTHING
		)
		SELECT now() AS now, count(*) AS reaped FROM ended`,
		r.store.limits.MaxAttempts, ReasonSenderDied, r.from).Scan(&pass).Error
	if err != nil {
		return 0, fmt.Errorf("end leases: %w", err)
	}
	r.from = pass.Now.Add(-commitLag)
	if pass.Now.Sub(r.rewoundAt) > rewindEvery {
		r.from, r.rewoundAt = time.Time{}, pass.Now
	}
	return pass.Reaped, nil
}

// RenewLease gives a job that is still under way a whole lease from now. An upload can
// take any time, yet a lease that allowed for it would hide a crash for as long.
func (s *Store) RenewLease(ctx context.Context, job Job) error {
	err := s.db.With(ctx).Exec(`
		UPDATE deliveries SET lease_until = clock_timestamp() + make_interval(secs => ?)
		WHERE id = ? AND status = 'sending' AND claimed_at = ?`, s.limits.lease().Seconds(), job.id, job.claimedAt).Error
	if err != nil {
		return fmt.Errorf("renew the lease of delivery %d: %w", job.id, err)
	}
	return nil
}
