package pool

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/jackc/pgx/v5/pgconn"
)

var errSocket = errors.New("the connection to the database broke")

// Lost reports whether err comes from a connection to the database that broke while it was in use.
func Lost(err error) bool {
	return errors.Is(err, errSocket) || errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
}

// markSocketErrors lets Lost tell the database's sockets from a browser's or Telegram's, whose errors look the same.
func markSocketErrors(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		socket, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return markedSocket{socket}, nil
	}
}

type markedSocket struct{ net.Conn }

func (s markedSocket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	return n, mark(err)
}

func (s markedSocket) Write(p []byte) (int, error) {
	n, err := s.Conn.Write(p)
	return n, mark(err)
}

// mark leaves a deadline as it is: pgx sets one to end a wait, and may go on using the connection.
func mark(err error) error {
	if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	return fmt.Errorf("%w: %w", errSocket, err)
}
