package web

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/standby"
	"example.com/sluice/sender"
	"example.com/sluice/web/localdb"
)

const (
	beatEvery    = 3 * time.Second
	flushTimeout = 2 * time.Second
)

// JournalDir is where this process keeps its journal. It is empty if there is no data directory to be found.
func (s Storage) JournalDir() string {
	dir, err := s.dataDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, journal.DirName)
}

func (s Storage) newWatch(db *models.DB) *standby.Watch {
	place := standby.Place{JournalDir: s.JournalDir()}
	if dir, err := s.dataDir(); err == nil && s.DatabaseURL == "" {
		place.ClusterDir = localdb.ClusterDir(dir)
	}
	return standby.NewWatch(db, place)
}

// UseStandby runs work on the migrated database, for a command that needs the server's secret key.
func (s Storage) UseStandby(ctx context.Context, secretKey string, keyLost bool, log *slog.Logger, work func(*standby.Store) error) error {
	if err := s.RequireData(); err != nil {
		return err
	}
	secretKey, err := s.existingKey(secretKey)
	if err != nil {
		return err
	}
	return s.Use(ctx, log, func(db *models.DB) error {
		chatKey, err := unlock(ctx, db, secretKey, keyLost)
		if err != nil {
			return err
		}
		return work(standby.NewStore(db, chatKey, s.JournalDir()))
	})
}

// flushOrMoveOn lets an answer wait for the journal, but not for long. The chore reports what fails.
func flushOrMoveOn(writer *journal.Writer) func(context.Context) {
	return func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		_ = writer.Flush(ctx)
	}
}

// standbyChores notice a failover under a running server, and keep its journal.
func standbyChores(watch *standby.Watch, writer *journal.Writer, log *slog.Logger) []sender.Chore {
	beat := func(ctx context.Context) error {
		wasLive := watch.Live()
		err := watch.Beat(ctx)
		switch {
		case wasLive && !watch.Live():
			log.ErrorContext(ctx, "the installation is on standby, and calls Telegram for nothing; see the console, or run `sluice go-live`")
		case !wasLive && watch.Live():
			log.InfoContext(ctx, "the installation is live")
		}
		return err
	}
	return []sender.Chore{
		{Name: "watch the database", Every: beatEvery, Step: sender.Once(beat), OnStandby: true},
		{Name: "write the journal", Every: 5 * time.Second, Step: sender.Once(writer.Flush)},
	}
}

// whileLive runs work whenever the installation is live, and ends its context when that ends.
func whileLive(watch *standby.Watch, work func(context.Context)) func(context.Context) {
	return func(ctx context.Context) {
		for watch.Await(ctx, true) {
			live, stop := context.WithCancel(ctx)
			go func() {
				watch.Await(live, false)
				stop()
			}()
			work(live)
			stop()
		}
	}
}
