package models

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

// Deadlocked reports whether PostgreSQL ended a transaction to break a deadlock. It can then be tried again.
func Deadlocked(err error) bool {
	const deadlockDetected = "40P01"
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == deadlockDetected
}

// LockTimedOut reports whether a statement gave up waiting for a lock.
func LockTimedOut(err error) bool {
	const lockNotAvailable = "55P03"
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == lockNotAvailable
}
