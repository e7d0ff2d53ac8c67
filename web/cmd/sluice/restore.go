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
Sluice does not know what was sent, or who opted out, after that moment. So it has stopped whatever was under way:

    broadcasts paused         %d
    calls in flight, unknown  %d
    other messages held       %d

Start Sluice with the secret key of that time. Resume broadcasts on their pages, and decide on the rest under Review.
`

type restoreCommand struct {
	File    string      `arg:"" help:"A file that sluice backup wrote."`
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
	return c.Storage.Open(ctx, quietLog(), func(db *models.DB) error {
		held, err := archive.Restore(ctx, db, account.Shell())
		if err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		_, err = fmt.Printf(restoreReport, archive.Manifest.TotalRows(), archive.Manifest.TakenAt.Format(time.DateTime+" -0700"), held.Paused, held.Unknown, held.Held)
		return err
	})
}
