// Package pool opens a process's connections to PostgreSQL, and shares them out
// so that no kind of work can take those that another needs.
package pool

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

// connectTimeout is for each host of the URL.
const connectTimeout = 5 * time.Second

// Pool is every connection of one process.
type Pool struct {
	config *pgxpool.Config
	hosts  *hosts
	shares shares
	pgx    *pgxpool.Pool
	sql    *sql.DB
}

// Open checks that the URL leads to a database that answers, and that gives each connection a session of its own.
// onError hears every error that the server reports, and says whether the connection is still of use.
func Open(ctx context.Context, url string, onError func(*pgconn.PgError) (usable bool)) (*Pool, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	survives := config.ConnConfig.OnPgError
	config.ConnConfig.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool { return onError(err) && survives(conn, err) }
	p := &Pool{config: config, hosts: newHosts(config.ConnConfig), shares: newShares(int(config.MaxConns))}
	if err := p.requireOwnSessions(ctx); err != nil {
		return nil, err
	}
	config.BeforeConnect = func(_ context.Context, attempt *pgx.ConnConfig) error {
		p.prepare(attempt)
		return nil
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error { return applySettings(ctx, conn, 0) }
	config.ShouldPing = p.foundDead
	config.BeforeClose = abandonIfBroken
	if p.pgx, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("open database: %w", err)
	}
	p.sql = sql.OpenDB(connector{Connector: stdlib.GetPoolConnector(p.pgx), shares: p.shares})
	// Idle connections are pgxpool's to keep.
	p.sql.SetMaxIdleConns(0)
	return p, nil
}

func parse(url string) (*pgxpool.Config, error) {
	config, poolErr := pgxpool.ParseConfig(url)
	// pgxpool does not tell a size that the URL gives from its default, which is the number of cores.
	plain, err := pgconn.ParseConfig(url)
	if poolErr != nil || err != nil {
		// pgx's own error can quote the password.
		return nil, errors.New("not a PostgreSQL URL such as postgres://user:password@host:5432/sluice")
	}
	if _, given := plain.RuntimeParams["pool_max_conns"]; !given {
		config.MaxConns = DefaultConnections
	}
	if config.MaxConns < leastConnections {
		return nil, fmt.Errorf("pool_max_conns is %d, and Sluice needs at least %d", config.MaxConns, leastConnections)
	}
	config.MaxConns -= heldSessions
	config.PingTimeout = cmp.Or(config.PingTimeout, pingTimeout)
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	config.ConnConfig.DialFunc = markSocketErrors(config.ConnConfig.DialFunc)
	return config, nil
}

// SQL is the pool as database/sql sees it. A statement waits for a connection of its context's share.
func (p *Pool) SQL() *sql.DB { return p.sql }

// Max is the most connections that the process opens, its held sessions included.
func (p *Pool) Max() int { return int(p.config.MaxConns) + heldSessions }

// Close waits for the connections in use and closes them all, except held sessions.
func (p *Pool) Close() {
	_ = p.sql.Close() // It only hands connections back to pgxpool.
	p.pgx.Close()
}

// HoldSession opens a connection for state that lasts as long as one does: LISTEN, or an
// advisory lock. The server ends it once it has been idle for idleLimit, so that a process
// which is cut off holds nothing for long. The caller closes it. See heldSessions.
//
// It limits its own time. A deadline in ctx could end it before it has tried the URL's last host.
func (p *Pool) HoldSession(ctx context.Context, idleLimit time.Duration) (*pgx.Conn, error) {
	conn, err := p.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err := applySettings(ctx, conn, idleLimit); err != nil {
		_ = conn.Close(ctx) // The socket is closed whatever it returns.
		return nil, err
	}
	return conn, nil
}

func (p *Pool) connect(ctx context.Context) (*pgx.Conn, error) {
	attempt := p.config.ConnConfig.Copy()
	p.prepare(attempt)
	return pgx.ConnectConfig(ctx, attempt)
}

// prepare adjusts the copy of the configuration that one connection is made with.
func (p *Pool) prepare(attempt *pgx.ConnConfig) {
	p.hosts.putCurrentFirst(attempt)
	limitCancelRequests(attempt)
}

// connector lends pgxpool's connections to database/sql, each against a place in a share.
type connector struct {
	driver.Connector
	shares shares
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	giveBack, err := c.shares.take(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		giveBack()
		return nil, err
	}
	return lentConn{pooledConn: conn.(*stdlib.Conn), giveBack: giveBack}, nil
}

// pooledConn renames the embedded field, which would otherwise hide the method Conn.
type pooledConn = stdlib.Conn

type lentConn struct {
	*pooledConn
	giveBack func()
}

func (c lentConn) Close() error {
	defer c.giveBack()
	return c.pooledConn.Close()
}
