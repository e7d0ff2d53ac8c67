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
