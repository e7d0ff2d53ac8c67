package main

import (
	"context"
	"os"

	"example.com/sluice/web"
)

type serveCommand struct {
	Config web.Config `embed:""`
}

func (c serveCommand) Run(ctx context.Context) error {
	return web.Serve(ctx, c.Config, os.Stdout, os.Stderr)
}
