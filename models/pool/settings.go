package pool

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// settingsSQL overrides what a server, a database or a role may have as its defaults. These
// are statements, since a pooler refuses most settings in the message that opens a connection.
const settingsSQL = `
	-- Each piece of work has a deadline of its own, and a migration or a backup may take minutes.
	SET statement_timeout = 0;
	SET lock_timeout = 0;
	SET idle_session_timeout = %d;
	-- A replica that froze inside a transaction must not keep a lane locked.
	SET idle_in_transaction_session_timeout = '30s';
	-- A transaction that has waited for a lock must see what the holder wrote.
	SET default_transaction_isolation = 'read committed';
	-- Compiling a query plan takes longer than any of Sluice's queries saves by it.
	SET jit = off;
	-- One count would take every core of a small server from the sender.
	SET max_parallel_workers_per_gather = 0;
	-- These decide how values are written and read.
	SET client_encoding = 'UTF8';
	SET TimeZone = 'UTC';
	SET DateStyle = 'ISO, MDY';
	SET IntervalStyle = 'postgres';
	SET extra_float_digits = 1;
	SET standard_conforming_strings = on;
	SET array_nulls = on;
	-- PostgreSQL has this one since version 17.
	SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('transaction_timeout', true) IS NOT NULL;
	-- A server that answers before a commit is on disk would forget, in a crash, that a message was sent.
	SELECT set_config('synchronous_commit', 'local', false) WHERE current_setting('synchronous_commit') = 'off'`

// applySettings prepares a new connection, in one round trip. An idleLimit of zero is none.
func applySettings(ctx context.Context, conn *pgx.Conn, idleLimit time.Duration) error {
	// A pooler with no session left accepts the connection, and then keeps its first statement waiting.
	ctx, cancel := context.WithTimeout(ctx, conn.Config().ConnectTimeout)
	defer cancel()
	if err := conn.PgConn().Exec(ctx, fmt.Sprintf(settingsSQL, idleLimit.Milliseconds())).Close(); err != nil {
		return fmt.Errorf("prepare a new connection: %w", explainWait(err))
	}
	return nil
}
