// Package localdb runs the PostgreSQL that Sluice uses when it is given no other.
//
// Any number of processes may share one directory. The first to come starts
// the server, and it stops when the last has gone, even by kill -9. No process
// owns it, so stopping one replica or finishing one command disturbs no other.
package localdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	superuser = "sluice"
	port      = "5432" // It only names the socket: the server opens no TCP port.

	// Long enough to replay the log after a crash in the middle of a large import.
	startTimeout = 5 * time.Minute
	stopTimeout  = time.Minute
	watchEvery   = 500 * time.Millisecond
)

// Server is one process's use of the PostgreSQL of a directory.
type Server struct {
	layout
	settings []string
	password string

	// Each process keeps both open while it needs the server. The server stops once no process
	// has the pipe open; the lock tells a process that leaves whether it is the last.
	lifeline *os.File
	presence *fileLock

	closeOnce func() error
}

// Start joins the server that runs in dir, or creates and starts it, and
// returns once it takes connections. Each setting reads "name=value" and
// applies if this process is the one that starts the server.
func Start(ctx context.Context, dir string, settings ...string) (*Server, error) {
	layout, err := newLayout(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{layout: layout, settings: settings}
	if s.password, err = layout.readOrMakePassword(); err != nil {
		return nil, err
	}
	if err := s.join(ctx); err != nil {
		return nil, err
	}
	s.closeOnce = sync.OnceValue(s.leave)
	if err := s.Revive(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// URL is the address of the server's database, with its password. It outlasts restarts.
func (s *Server) URL() string { return s.DatabaseURL("postgres") }

// DatabaseURL is the address of another database on the server.
func (s *Server) DatabaseURL(name string) string {
	query := url.Values{"host": {s.socketDir}, "port": {port}, "sslmode": {"disable"}}
	address := url.URL{Scheme: "postgres", User: url.UserPassword(superuser, s.password), Path: "/" + name, RawQuery: query.Encode()}
	return address.String()
}

// Revive starts the server unless it runs, and waits until it takes connections.
func (s *Server) Revive(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()

	var launched *launch
	err := poll(ctx, func() (bool, error) {
		if launched != nil {
			if err := launched.failure(); err != nil {
				return false, err
			}
		} else {
			var err error
			if launched, err = s.launchIfDown(ctx); err != nil {
				return false, err
			}
		}
		return s.answers(ctx)
	})
	if err != nil {
		return fmt.Errorf("start PostgreSQL (its log is %s): %w", s.logFile(), err)
	}
	return nil
}

// KeepAlive brings the server back whenever it dies, until ctx ends.
func (s *Server) KeepAlive(ctx context.Context, log *slog.Logger) {
	for pause := watchEvery; sleep(ctx, pause) == nil; {
		pause = watchEvery
		if down, err := s.isDown(); err == nil && !down {
			continue
		}
		log.WarnContext(ctx, "the managed PostgreSQL has stopped; starting it again")
		if err := s.Revive(ctx); err != nil && ctx.Err() == nil {
			log.ErrorContext(ctx, "the managed PostgreSQL did not start", "error", err)
			pause = 10 * watchEvery
		}
	}
}

// Close lets go of the server and, if no other process needs it, waits for it to stop.
func (s *Server) Close() error { return s.closeOnce() }

func (s *Server) join(ctx context.Context) error {
	// Nobody joins a server that the last process to leave has already told to stop.
	joining, err := waitForLock(ctx, s.path(joinLock), syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer joining.release()

	if err := syscall.Mkfifo(s.path(lifelinePipe), 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("create %s: %w", s.path(lifelinePipe), err)
	}
	// Opening for writing alone would block until a server reads the pipe.
	if s.lifeline, err = os.OpenFile(s.path(lifelinePipe), os.O_RDWR, 0); err != nil {
		return err
	}
	if s.presence, err = waitForLock(ctx, s.path(presenceLock), syscall.LOCK_SH); err != nil {
		return errors.Join(err, s.lifeline.Close())
	}
	return nil
}

func (s *Server) leave() error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()

	joining, err := waitForLock(ctx, s.path(joinLock), syscall.LOCK_EX)
	s.presence.release()
	if err := errors.Join(err, s.lifeline.Close()); err != nil {
		joining.release()
		return err
	}
	defer joining.release()

	if last, err := isUnlocked(s.path(presenceLock)); err != nil || !last {
		return err
	}
	if err := poll(ctx, s.isDown); err != nil {
		return fmt.Errorf("wait for PostgreSQL to stop: %w", err)
	}
	return s.removeBorrowedSocketDir()
}

func (s *Server) isDown() (bool, error) { return isUnlocked(s.path(runningLock)) }

// answers trusts only a connection: after a crash postmaster.pid still says "ready".
func (s *Server) answers(ctx context.Context) (bool, error) {
	conn, err := pgconn.Connect(ctx, s.URL())
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == invalidPassword {
		return false, fmt.Errorf("it runs with another password than the one in %s: stop every Sluice process, and the next start sets that one", s.path(passwordFile))
	}
	return err == nil && conn.Close(ctx) == nil, nil
}
