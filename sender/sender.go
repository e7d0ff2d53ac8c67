// Package sender carries out what the console has written to the database: it
// claims deliveries, makes their calls in a pool of goroutines, writes the
// results back, and does the background chores.
package sender

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/pool"
	"example.com/sluice/sender/telegram"
)

const (
	// statementTimeout ends a wait for a database that has gone silent.
	statementTimeout = 15 * time.Second
	// faultPause keeps a failing database from being asked in a tight loop.
	faultPause = 500 * time.Millisecond
)

// Config is what a Sender works with.
type Config struct {
	DB          *models.DB
	Bots        *bot.Store
	Connections *connection.Store
	Imports     *importer.Store
	Outbox      *outbox.Store
	Lanes       *lane.Store
	Broadcasts  *broadcast.Store
	Client      *telegram.Client
	Log         *slog.Logger
	// Chores run beside those that sending itself needs.
	Chores []Chore
	// OnStandby, if set, says when to stay idle. The claim itself refuses on standby, whatever this says.
	OnStandby func() bool
	// Observe, if set, hears of each call once it has ended. It must not block.
	Observe func(call outbox.Call, outcome outbox.Outcome, took time.Duration)
}

// Sender is one process's part in sending. Any number may share a database.
type Sender struct {
	config     Config
	dispatcher *dispatcher
	settler    *settler
	chores     []Chore
}

// New returns a Sender that does nothing until Run.
func New(config Config) *Sender {
	if config.OnStandby == nil {
		config.OnStandby = func() bool { return false }
	}
	settler := newSettler(config)
	return &Sender{config: config, settler: settler, dispatcher: newDispatcher(config, settler), chores: newChores(config)}
}

// Run sends until ctx ends. It then stops claiming, and returns once the calls
// in flight are answered and settled.
func (s *Sender) Run(ctx context.Context) {
	ctx = pool.For(ctx, pool.Sending)
	var services sync.WaitGroup
	services.Go(func() { s.listen(ctx) })
	for _, c := range s.chores {
		services.Go(func() { c.run(pool.For(ctx, pool.Chores), s.config) })
	}
	callsDone := make(chan struct{})
	services.Go(func() { s.settler.run(context.WithoutCancel(ctx), callsDone) })

	s.dispatcher.run(ctx)
	close(callsDone)
	services.Wait()
}

// listen turns the database's signals into wake-ups.
func (s *Sender) listen(ctx context.Context) {
	faults := faultLog{log: s.config.Log, what: "listen for signals"}
	for ctx.Err() == nil {
		err := s.config.DB.Listen(ctx, func(signal models.Signal) {
			faults.note(nil)
			if signal.Subject != models.ChoreWaiting {
				s.dispatcher.wake(signal.BotID)
				return
			}
			for _, c := range s.chores {
				c.waker.wake()
			}
		})
		if ctx.Err() == nil {
			faults.note(err)
			sleep(ctx, faultPause, nil)
		}
	}
}
