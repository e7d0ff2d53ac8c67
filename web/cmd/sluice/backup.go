package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/sluice/models"
	"example.com/sluice/models/backup"
	"example.com/sluice/models/scratch"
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
	if err := c.Storage.RequireData(); err != nil {
		return err
	}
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
	taken := fmt.Errorf("%s exists, and a backup replaces nothing: give a new name", c.File)
	// Publish would refuse it too, but only after all the work.
	if _, err := os.Lstat(c.File); err == nil {
		return taken
	}
	err := scratch.Publish(c.File, write)
	if errors.Is(err, os.ErrExist) {
		return taken
	}
	return err
}
