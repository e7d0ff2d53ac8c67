package web

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"example.com/sluice/models"
	"example.com/sluice/web/localdb"
)

// Storage holds the settings that say where the data is. Every command that reads it has them.
type Storage struct {
	DatabaseURL string `env:"SLUICE_DATABASE_URL" placeholder:"URL" help:"PostgreSQL URL. Without it Sluice runs its own PostgreSQL in the data directory."`
	DataDir     string `env:"SLUICE_DATA_DIR" placeholder:"DIR" help:"Home of the journal, the managed database and the generated key. By default the user's data directory, or /var/lib/sluice for root."`
}

// Use runs work on the migrated database, which is on standby by then if it is a copy.
func (s Storage) Use(ctx context.Context, log *slog.Logger, work func(*models.DB) error) error {
	return s.Open(ctx, log, func(db *models.DB) error {
		if _, err := models.CheckServer(db.With(ctx)); err != nil {
			return badSetting("SLUICE_DATABASE_URL", err)
		}
		if err := db.Migrate(ctx); err != nil {
			return err
		}
		if err := s.newWatch(db).Look(ctx); err != nil {
			return err
		}
		return work(db)
	})
}

// Open runs work on the database as it stands. A managed PostgreSQL is kept alive until work returns.
func (s Storage) Open(ctx context.Context, log *slog.Logger, work func(*models.DB) error) (err error) {
	if s.DatabaseURL != "" {
		db, err := models.Open(ctx, s.DatabaseURL)
		if err != nil {
			return badSetting("SLUICE_DATABASE_URL", fmt.Errorf("%w; correct it, or leave it out to let Sluice run its own PostgreSQL", err))
		}
		defer db.Close()
		err = work(db)
		if models.OutageOf(err) == models.ReadOnly {
			return badSetting("SLUICE_DATABASE_URL", fmt.Errorf("%w; if this is a replica give the primary's address, or else make the database writable", err))
		}
		return err
	}

	dir, err := s.makeDataDir()
	if err != nil {
		return err
	}
	server, err := localdb.Start(ctx, dir)
	if err != nil {
		return badSetting("SLUICE_DATA_DIR", localdb.ExplainOwner(dir, err))
	}
	// The end of ctx only begins the shutdown, and the last results still need the database.
	keeping, stopKeeping := context.WithCancel(context.WithoutCancel(ctx))
	var keeper sync.WaitGroup
	keeper.Go(func() { server.KeepAlive(keeping, log) })
	defer func() {
		stopKeeping()
		keeper.Wait()
		err = errors.Join(err, server.Close())
	}()

	log.InfoContext(ctx, "using the managed PostgreSQL", "data_dir", dir)
	db, err := models.Open(ctx, server.URL())
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
}

// RequireData keeps a command that needs data from creating a managed database, as after a mistyped directory.
func (s Storage) RequireData() error {
	if dir, empty := s.emptyDataDir(); empty {
		return badSetting("SLUICE_DATA_DIR", fmt.Errorf("%s holds no database; give the server's data directory, or its SLUICE_DATABASE_URL", dir))
	}
	return nil
}

// emptyDataDir returns the data directory, if Open would create a database there.
func (s Storage) emptyDataDir() (dir string, empty bool) {
	dir, err := s.dataDir()
	if err != nil || s.DatabaseURL != "" {
		return "", false
	}
	_, err = os.Stat(localdb.ClusterDir(dir))
	return dir, errors.Is(err, fs.ErrNotExist)
}

func (s Storage) makeDataDir() (string, error) {
	dir, err := s.dataDir()
	if err == nil {
		// Under root, PostgreSQL runs as another user, who must be able to pass through.
		err = os.MkdirAll(dir, 0o711) //nolint:gosec // Everything inside is private.
	}
	if err != nil {
		return "", badSetting("SLUICE_DATA_DIR", fmt.Errorf("%w; give a directory that this user may write to", err))
	}
	return dir, nil
}

func (s Storage) dataDir() (string, error) {
	if s.DataDir != "" {
		return s.DataDir, nil
	}
	if os.Geteuid() == 0 {
		return "/var/lib/sluice", nil
	}
	if shared := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(shared) {
		return filepath.Join(shared, "sluice"), nil
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "sluice"), err
	}
	return filepath.Join(home, ".local", "share", "sluice"), err
}
