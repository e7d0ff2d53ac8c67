package subscriber

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// pollLockSpace sets these advisory locks apart from any others.
	pollLockSpace      = 0x506f6c6c
	pollLocksIdleLimit = 15 * time.Second
)

// PollLocks is a process's right to poll for bots' updates. The locks all live
// on one connection, and end with it: after any error, close it and stop polling.
type PollLocks struct{ conn *pgx.Conn }

// OpenPollLocks connects, holding nothing yet. Call Take at least every ten
// seconds: PostgreSQL frees the locks of a process that has gone silent.
// Give ctx no deadline, which could end before a URL's second host is tried.
func (s *Store) OpenPollLocks(ctx context.Context) (*PollLocks, error) {
	conn, err := s.db.HoldSession(ctx, pollLocksIdleLimit)
	if err != nil {
		return nil, err
	}
	return &PollLocks{conn: conn}, nil
}

// Take locks those of the bots that no process has, and returns them. With no
// bots it still proves that the connection, and so every lock on it, is alive.
func (l *PollLocks) Take(ctx context.Context, botIDs []int64) ([]int64, error) {
	var taken []int64
	err := l.conn.QueryRow(ctx, `SELECT ARRAY(SELECT id FROM unnest($2::bigint[]) id WHERE pg_try_advisory_lock($1, id::integer))`, pollLockSpace, botIDs).Scan(&taken)
	if err != nil {
		return nil, fmt.Errorf("take poll locks: %w", err)
	}
	return taken, nil
}

// Release gives up one bot.
func (l *PollLocks) Release(ctx context.Context, botID int64) error {
	if _, err := l.conn.Exec(ctx, `SELECT pg_advisory_unlock($1, $2)`, pollLockSpace, botID); err != nil {
		return fmt.Errorf("release the poll lock of bot %d: %w", botID, err)
	}
	return nil
}

// Close gives up every bot.
func (l *PollLocks) Close(ctx context.Context) {
	_ = l.conn.Close(ctx) // The socket is closed whatever it returns.
}
