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
	"example.com/sluice/models/tagging"
	"example.com/sluice/sender/telegram"
)

const (
	// statementTimeout ends a wait for a database that has gone silent.
	statementTimeout = 15 * time.Second
	// faultPause keeps a failing database from being asked in a tight loop.
	faultPause = 500 * time.Millisecond
	// A stopping process waits for a database that is down for what is left of
	// the send timeout, but no less than leastGrace and no more than mostGrace.
	leastGrace, mostGrace = 3 * time.Second, 30 * time.Second
)

// Config is what a Sender works with.
type Config struct {
	DB          *models.DB
	Bots        *bot.Store
	Connections *connection.Store
	Imports     *importer.Store
	Taggings    *tagging.Store
	Outbox      *outbox.Store
	Lanes       *lane.Store
	Broadcasts  *broadcast.Store
	Client      *telegram.Client
	Log         *slog.Logger
	// SendTimeout is the longest wait for one answer, and so about the longest that stopping takes.
	SendTimeout time.Duration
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
	dispatcher := newDispatcher(config, settler)
	return &Sender{config: config, settler: settler, dispatcher: dispatcher, chores: append(newChores(config, &dispatcher.rush, dispatcher.sweeper), dispatcher.dragChore())}
}

// Run sends until ctx ends. It then stops claiming, and returns once the calls
// in flight are answered and settled, or the database has had its time to take them.
func (s *Sender) Run(ctx context.Context) {
	ctx = pool.For(ctx, pool.Sending)
	var services sync.WaitGroup
	services.Go(func() { s.listen(ctx) })
	for _, c := range s.chores {
		services.Go(func() { c.run(pool.For(ctx, pool.Chores), s.config) })
	}
	// A call that has begun is finished and written down, or its row would be left in doubt.
	work, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	answered, resultsIn := make(chan struct{}), make(chan struct{})
	services.Go(func() { s.settler.run(work, resultsIn) })
	services.Go(func() {
		s.dispatcher.run(ctx, work)
		close(answered)
		s.dispatcher.writes.Wait()
		close(resultsIn)
	})

	<-ctx.Done()
	stopBy := time.Now().Add(s.config.SendTimeout)
	<-answered
	grace := time.AfterFunc(min(max(time.Until(stopBy), leastGrace), mostGrace), giveUp)
	defer grace.Stop()
	services.Wait()
}

// SendsFast reports whether sending needs so much of the processor just now that bulk work should give way.
func (s *Sender) SendsFast() bool { return s.dispatcher.rush.isOn() }

// listen turns the database's signals into wake-ups.
func (s *Sender) listen(ctx context.Context) {
	faults := faultLog{log: s.config.Log, what: "listen for signals"}
	for ctx.Err() == nil {
		err := s.config.DB.Listen(ctx, func(signal models.Signal) {
			faults.note(nil)
			if signal.Subject == models.LaneStopped {
				s.dispatcher.lane(signal.BotID).hearOfStop()
			}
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
