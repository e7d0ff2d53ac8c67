package models

import (
	"context"
	"fmt"
)

// InUse reports whether a server is running on the database. It knows one by
// its connection for signals, and sees only those of the same database user.
func (db *DB) InUse(ctx context.Context) (bool, error) {
	var inUse bool
	err := db.With(ctx).Raw(`SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND query = ?)`,
		"LISTEN "+signalChannel).Scan(&inUse).Error
	if err != nil {
		return false, fmt.Errorf("look for running servers: %w", err)
	}
	return inUse, nil
}
