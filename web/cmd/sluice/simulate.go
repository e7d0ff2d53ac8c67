package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/sluice/sender/simulator"
)

type simulateCommand struct {
	// Not SLUICE_LISTEN: one environment may serve both commands.
	Listen  string        `env:"SLUICE_SIMULATE_LISTEN" default:"127.0.0.1:8081" help:"Address of the simulated Bot API."`
	Rate    float64       `env:"SLUICE_SIMULATE_RATE" default:"30" help:"Free messages a second that a bot may send; 0 lifts every limit."`
	Latency time.Duration `env:"SLUICE_SIMULATE_LATENCY" default:"100ms" help:"Time that each answer takes."`
	Stars   int64         `env:"SLUICE_SIMULATE_STARS" default:"0" help:"Stars that each bot starts with."`
}

func (c simulateCommand) Run(ctx context.Context) error {
	if c.Rate < 0 || c.Latency < 0 || c.Stars < 0 {
		return errors.New("--rate, --latency and --stars take 0 or more")
	}
	bots := simulator.BotConfig{Latency: c.Latency, Stars: c.Stars}
	if c.Rate > 0 {
		bots.Limits = simulator.TelegramLimits()
		bots.Limits.Free = simulator.PerSecond(c.Rate)
	}
	server, err := simulator.Listen(c.Listen, simulator.Options{AcceptAnyToken: true, Defaults: bots})
	if err != nil {
		return fmt.Errorf("SLUICE_SIMULATE_LISTEN (--listen): %w; give a free address, such as 127.0.0.1:8081", err)
	}
	defer server.Close()

	fmt.Printf("The simulator is listening on %s\nGive Sluice that as SLUICE_TELEGRAM_API_URL, and connect any well-formed token, such as %s\n",
		server.URL, server.AddBot(bots).Token())
	<-ctx.Done()
	return nil
}
