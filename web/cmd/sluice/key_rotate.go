package main

import (
	"context"
	"os"

	"example.com/sluice/web"
)

type keyRotateCommand struct {
	Rotation web.Rotation `embed:""`
}

func (keyRotateCommand) Help() string {
	return "Stop every server first. If the command is interrupted, run it again."
}

func (c keyRotateCommand) Run(ctx context.Context) error {
	return c.Rotation.Run(ctx, os.Stdout, quietLog())
}
