package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"example.com/sluice/models"
	"example.com/sluice/models/backup"
	"example.com/sluice/web"
)

type backupCommand struct {
	File    string      `arg:"" help:"The file to create, such as sluice.zip, or - for standard output."`
	Storage web.Storage `embed:""`
}

func (backupCommand) Help() string {
	return "Servers may go on running. The secret key is not in the backup: keep a copy of it elsewhere."
}

func (c backupCommand) Run(ctx context.Context) error {
	var manifest backup.Manifest
	err := c.output(func(out io.Writer) error {
		return c.Storage.Open(ctx, quietLog(), func(db *models.DB) (err error) {
			manifest, err = backup.Write(ctx, db, out)
			return err
		})
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(os.Stderr, "Backed up %d rows. The secret key is not in the backup, and its bot tokens need that key.\n", manifest.TotalRows())
	return err
}

// output gives the file its name only once it is whole. Only its owner may read it.
func (c backupCommand) output(write func(io.Writer) error) error {
	if c.File == "-" {
		return write(os.Stdout)
	}
	if _, err := os.Lstat(c.File); err == nil {
		return fmt.Errorf("%s exists, and a backup replaces nothing: give a new name", c.File)
	}
	draft, err := os.CreateTemp(filepath.Dir(c.File), "."+filepath.Base(c.File)+".*")
	if err != nil {
		return fmt.Errorf("create %s: %w", c.File, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), c.File)
}
