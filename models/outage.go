package models

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/pool"
)

// Outage is why the database cannot do its work, through no fault of a request. It is empty if there is none.
type Outage string

// The outages.
const (
	DiskFull    Outage = "disk_full"
	ReadOnly    Outage = "read_only"
	Unreachable Outage = "unreachable"
)

// writeOutageLasts outlasts the pause between two writes of an idle server.
const writeOutageLasts = 8 * time.Second

// OutageOf returns the outage that err shows, if it shows one.
func OutageOf(err error) Outage {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch code := refusal.Code; {
		case code == "53100":
			return DiskFull
		case code == "25006":
			return ReadOnly
		case strings.HasPrefix(code, "08"), strings.HasPrefix(code, "57P"), code == "53300":
			// A broken connection, a server that is stopping or starting, or no free connection.
			return Unreachable
		}
	}
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok || pool.Lost(err) {
		return Unreachable
	}
	return ""
}

// Explain says what is wrong, and what to do.
func (o Outage) Explain() i18n.Text {
	switch o {
	case DiskFull:
		return i18n.T("The database's disk is full, so nothing can be saved or sent. Free some space on it, and Sluice goes on by itself.")
	case ReadOnly:
		return i18n.T("The database is read-only, so nothing can be saved or sent. It may be a replica, or its host may have locked it because its disk is nearly full. Sluice goes on by itself once it can write.")
	case Unreachable:
		return i18n.T("Sluice cannot reach its database. Try again in a moment. If you were changing something, check first whether it took effect.")
	}
	return i18n.Text{}
}

// StillReads reports whether there is an outage in which the database can be read.
func (o Outage) StillReads() bool { return o == DiskFull || o == ReadOnly }

// writeWatch remembers, for all connections of a process, the last write that the database
// could not take. The database cannot keep that itself.
type writeWatch struct{ last atomic.Pointer[refusedWrite] }

type refusedWrite struct {
	outage Outage
	at     time.Time
}

// note says whether the connection that met an error is still of use.
func (w *writeWatch) note(refusal *pgconn.PgError) (usable bool) {
	outage := OutageOf(refusal)
	if outage.StillReads() {
		w.last.Store(&refusedWrite{outage: outage, at: time.Now()})
	}
	// A connection can stay read-only after its database is mended, or lead to a primary that was demoted.
	return outage != ReadOnly
}

// WriteOutage returns DiskFull or ReadOnly if a write of this process has just failed for that reason.
func (db *DB) WriteOutage() Outage {
	if last := db.writes.last.Load(); last != nil && time.Since(last.at) < writeOutageLasts {
		return last.outage
	}
	return ""
}

// RetryDisk tries a write that needs room while the disk is known to be full. A server with
// nothing to send needs none, and would otherwise forget the outage before it has ended.
func (db *DB) RetryDisk(ctx context.Context) error {
	if db.WriteOutage() != DiskFull {
		return nil
	}
	// A temporary table, since PostgreSQL stops altogether when its log finds no room.
	return db.With(ctx).Exec(`CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT generate_series(1, 25000)`).Error
}
