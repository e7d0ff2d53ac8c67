package pool

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// probeRounds makes it unlikely that other clients' traffic hides a pooler's sharing.
const probeRounds = 4

var errSharedSessions = errors.New("it leads to a pooler in transaction or statement mode, and Sluice needs sessions of its own for LISTEN and locks: " +
	"set pool_mode = session for this database in PgBouncer, or connect to PostgreSQL directly")

// requireOwnSessions refuses a pooler that passes the server's sessions from one client to the next.
// It changes no setting, since that would stay behind for the pooler's other clients.
func (p *Pool) requireOwnSessions(ctx context.Context) error {
	first, err := p.connect(ctx)
	if err != nil {
		return fmt.Errorf("reach database: %w", err)
	}
	defer func() { _ = first.Close(ctx) }()
	session, err := sessionOf(ctx, first)
	// A pooler makes up the process id that it greets a client with.
	if err != nil || session == first.PgConn().PID() {
		return err
	}
	second, err := p.connect(ctx)
	if err != nil {
		return fmt.Errorf("reach database: %w", err)
	}
	defer func() { _ = second.Close(ctx) }()

	// A pooler that reuses its latest session gives both the same. One that takes its sessions in turn gives one of them two.
	sessions := map[*pgx.Conn]uint32{first: session}
	for range probeRounds {
		for _, conn := range []*pgx.Conn{first, second, second, first} {
			if session, err = sessionOf(ctx, conn); err != nil {
				return err
			}
			before, seen := sessions[conn]
			sessions[conn] = session
			if seen && session != before || sessions[first] == sessions[second] {
				return errSharedSessions
			}
		}
	}
	return nil
}

// sessionOf returns the id of the server's process that answers conn.
func sessionOf(ctx context.Context, conn *pgx.Conn) (pid uint32, err error) {
	ctx, cancel := context.WithTimeout(ctx, conn.Config().ConnectTimeout)
	defer cancel()
	// The simple protocol prepares nothing, and so works through any pooler.
	results, err := conn.PgConn().Exec(ctx, `SELECT pg_backend_pid()`).ReadAll()
	if err != nil {
		return 0, fmt.Errorf("reach database: %w", explainWait(err))
	}
	_, err = fmt.Sscan(string(results[0].Rows[0][0]), &pid)
	return pid, err
}

// explainWait names the usual reason why a connection opens and then does not answer.
func explainWait(err error) error {
	if pgconn.Timeout(err) {
		return fmt.Errorf("%w; a pooler must have a session for every connection of every Sluice process", err)
	}
	return err
}
