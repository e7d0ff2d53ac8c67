package main

import (
	"context"
	"fmt"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/backup"
	"example.com/sluice/web"
)

const restoreReport = `Restored %d rows, as of %s.

    broadcasts paused         %d
    calls in flight, unknown  %d

The installation is on standby: it can be started and looked at, and calls Telegram for nothing.
To make it the live one, stop the old one and run "sluice go-live", with the secret key of that time.
`

type restoreCommand struct {
	File    string      `arg:"" help:"A file that sluice backup wrote."`
	Check   bool        `help:"Only verify the file. No database is opened."`
	Storage web.Storage `embed:""`
}

func (restoreCommand) Help() string {
	return "The database must be empty: a new one, or a new data directory. If the restore fails, it stays empty."
}

func (c restoreCommand) Run(ctx context.Context) error {
	archive, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer archive.Close()
	rows, asOf := archive.Manifest.TotalRows(), archive.Manifest.TakenAt.Format(time.DateTime+" -0700")
	if c.Check {
		if err := archive.Check(); err != nil {
			return fmt.Errorf("%s cannot be restored: %w", c.File, err)
		}
		_, err := fmt.Printf("The backup is whole: %d rows, as of %s. Nothing was changed.\n", rows, asOf)
		return err
	}
	return c.Storage.Open(ctx, quietLog(), func(db *models.DB) error {
		stopped, err := archive.Restore(ctx, db, account.Shell(), c.Storage.JournalDir())
		if err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		_, err = fmt.Printf(restoreReport, rows, asOf, stopped.Broadcasts, stopped.CallsInFlight)
		return err
	})
}
