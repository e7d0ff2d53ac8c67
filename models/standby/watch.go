// Package standby notices that the database may not be the live one, or may
// have lost its latest data, and takes the installation live again.
package standby

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// queryTimeout ends the wait for a primary that no longer answers, so that the next query reaches its successor.
const queryTimeout = 15 * time.Second

// Place is where a process keeps its files.
type Place struct {
	// JournalDir holds what must outlive the database.
	JournalDir string
	// ClusterDir is the managed PostgreSQL's directory, and empty for any other.
	ClusterDir string
}

// Watch compares the database with what it has stored about itself, and with
// what this process has seen of it. It is safe for concurrent use.
type Watch struct {
	db    *models.DB
	place Place
	state atomic.Pointer[state]

	mu     sync.Mutex
	pulses pulseMemory
}

// state is what a Beat found.
type state struct {
	live bool
	// ended is closed once a Beat finds otherwise.
	ended chan struct{}
}

// NewWatch returns a Watch that is not live before its first Beat.
func NewWatch(db *models.DB, place Place) *Watch {
	w := &Watch{db: db, place: place, pulses: pulseMemory{dir: place.JournalDir}}
	w.state.Store(&state{ended: make(chan struct{})})
	return w
}

// Live is what the last Beat found. It may be seconds old, so whatever calls
// Telegram asks the database itself.
func (w *Watch) Live() bool { return w.state.Load().live }

// Await waits until Live equals live. It reports false if ctx ends first.
func (w *Watch) Await(ctx context.Context, live bool) bool {
	for ctx.Err() == nil {
		now := w.state.Load()
		if now.live == live {
			return true
		}
		select {
		case <-ctx.Done():
		case <-now.ended:
		}
	}
	return false
}

// Look puts the installation on standby if it has cause to.
func (w *Watch) Look(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	brief, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	seen, err := w.observe(w.db.With(brief), "")
	if err != nil || seen.unchanged() && seen.newCause() == "" {
		return err
	}
	return w.db.Tx(ctx, w.reconcile)
}

// Beat is a server's Look. It also records that the installation is still live, if it is.
func (w *Watch) Beat(ctx context.Context) error {
	if err := w.Look(ctx); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	brief, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	pulse, err := installation.Beat(w.db.With(brief))
	if err != nil {
		return err
	}
	if live := pulse.Term != ""; live != w.Live() {
		was := w.state.Swap(&state{live: live, ended: make(chan struct{})})
		close(was.ended)
	}
	if w.Live() {
		w.pulses.remember(pulse)
	}
	return nil
}

// Inspect returns why the installation is on standby, or would be after a Look. It changes nothing.
func (w *Watch) Inspect(ctx context.Context) (installation.Cause, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen, err := w.observe(w.db.With(ctx), "")
	if err != nil || seen.StandbyCause != "" {
		return seen.StandbyCause, err
	}
	return seen.newCause(), nil
}

// reconcile begins a standby if there is cause, and records the database as it is now.
func (w *Watch) reconcile(tx *gorm.DB) error {
	seen, err := w.observe(tx, "FOR UPDATE")
	if err != nil {
		return err
	}
	if cause := seen.newCause(); cause != "" {
		if _, err := Begin(tx, cause, seen.PulsedAt, w.place.JournalDir); err != nil {
			return err
		}
	}
	return installation.RecordPlace(tx, seen.DirectoryNow)
}
