package main

import (
	"context"
	"os"

	"example.com/sluice/web"
)

type doctorCommand struct {
	Config web.Config `embed:""`
}

func (doctorCommand) Help() string {
	return "Run it with the server's settings. It exits with 1 if a check fails."
}

func (c doctorCommand) Run(ctx context.Context) error {
	return web.Doctor(ctx, c.Config, os.Stdout, quietLog())
}
