package pool

import (
	"context"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// A connection that has been idle for pingAfter must answer within pingTimeout, or is replaced.
	pingAfter   = time.Second
	pingTimeout = time.Second
	// cancelTimeout is how long the server may take to hear that a statement is cancelled.
	cancelTimeout = 2 * time.Second
)

// foundDead pings a connection that has been idle. If it fails pgxpool pings it again, which
// fails at once and drops it. The first ping is done here so that one silence drops every idle
// connection: what cut one has usually cut the rest, and a caller would wait for each in turn.
func (p *Pool) foundDead(ctx context.Context, idle pgxpool.ShouldPingParams) bool {
	if idle.IdleDuration < pingAfter {
		return false
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.config.PingTimeout)
	defer cancel()
	err := idle.Conn.Ping(ctx)
	if pgconn.Timeout(err) {
		p.pgx.Reset()
	}
	return err != nil
}

// abandonIfBroken frees a broken connection's place, where pgx would wait 15 s for a silent server's goodbye.
func abandonIfBroken(conn *pgx.Conn) {
	if conn.IsClosed() {
		_ = conn.PgConn().Conn().Close() // It may be closed already.
	}
}

// limitCancelRequests does the same for the request to cancel, which pgx sends over a new socket
// when a connection breaks. Any socket that is dialled once the connection is open is for that.
func limitCancelRequests(attempt *pgx.ConnConfig) {
	var open atomic.Bool
	dial, afterConnect := attempt.DialFunc, attempt.AfterConnect
	attempt.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		open.Store(true)
		if afterConnect == nil {
			return nil
		}
		return afterConnect(ctx, conn)
	}
	attempt.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if !open.Load() {
			return dial(ctx, network, address)
		}
		ctx, cancel := context.WithTimeout(ctx, cancelTimeout)
		defer cancel()
		socket, err := dial(ctx, network, address)
		if err == nil {
			time.AfterFunc(cancelTimeout, func() { _ = socket.Close() }) // It may be closed already.
		}
		return socket, err
	}
}
