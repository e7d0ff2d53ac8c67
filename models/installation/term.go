package installation

import (
	"fmt"
	"time"

	"gorm.io/gorm"
)

// StandBy records that the installation stands by, with data that ends at asOf. The caller stops its work.
func StandBy(tx *gorm.DB, cause Cause, asOf time.Time) error {
	// A backup that was taken on standby knows no more than its source did.
	err := tx.Exec(`
		UPDATE installation
		SET data_as_of = COALESCE(data_as_of, ?), standby_since = clock_timestamp(), standby_cause = ?`, asOf, cause).Error
	if err != nil {
		return fmt.Errorf("begin standby: %w", err)
	}
	return nil
}

// BeginTerm ends the standby and starts a new term: a random id for one stretch of being
// live, so that no earlier pulse or journal is taken for this installation's.
func BeginTerm(tx *gorm.DB) error {
	err := tx.Exec(`
		UPDATE installation
		SET standby_since = NULL, standby_cause = '', data_as_of = NULL, term = gen_random_uuid(), pulsed_at = clock_timestamp()`).Error
	if err != nil {
		return fmt.Errorf("go live: %w", err)
	}
	return nil
}

// RecordPlace records which database this is and where it lies, so that a clone of it can be told apart.
func RecordPlace(tx *gorm.DB, directory string) error {
	err := tx.Exec(`
		UPDATE installation
		SET identity = database_identity(), timeline = database_timeline(), directory = ?, term = COALESCE(term, gen_random_uuid())`,
		directory).Error
	if err != nil {
		return fmt.Errorf("record the database's identity: %w", err)
	}
	return nil
}

// Pulse is a counter that servers raise every few seconds. If it is lower than before in the same term, data was lost.
type Pulse struct {
	Term  string
	Pulse int64
}

// Beat counts the pulse up. On standby it does nothing, and returns no term.
func Beat(tx *gorm.DB) (next Pulse, err error) {
	// An unprivileged role cannot see which replica is the synchronous one, but an only one must be.
	err = tx.Raw(`
		UPDATE installation
		SET pulse = pulse + 1, pulsed_at = clock_timestamp(),
		    synchronous = current_setting('synchronous_standby_names') <> ''
		        AND current_setting('synchronous_commit') NOT IN ('off', 'local')
		        AND (SELECT count(*) = 1 OR bool_and(sync_state = 'sync') FROM pg_stat_replication) IS TRUE
		WHERE installation_is_live()
		RETURNING term, pulse`).Scan(&next).Error
	if err != nil {
		return next, fmt.Errorf("record that the installation is live: %w", err)
	}
	return next, nil
}
