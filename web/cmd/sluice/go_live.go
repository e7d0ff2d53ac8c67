package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/sluice/models/account"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/standby"
	"example.com/sluice/web"
)

const ranOnQuestion = `This installation is on standby. %s Its data ends at %s.
Stop the old installation first, or both will send.

Did the old installation run on after that time? Say no only if it has sent and heard nothing since. [yes/no] `

type goLiveCommand struct {
	RanOn     string      `enum:",yes,no" default:"" placeholder:"yes|no" help:"Whether the old installation ran on after this data was taken. Without it, the question is asked."`
	Journal   []string    `sep:"none" placeholder:"PATH" help:"A journal of the old installation, or its data directory. Those in this data directory are read anyway."`
	Storage   web.Storage `embed:""`
	SecretKey string      `env:"SLUICE_SECRET_KEY" placeholder:"KEY" help:"The server's key, unless it is the data directory's."`
	KeyLost   bool        `env:"SLUICE_KEY_LOST" help:"Go on even if the secret key is not the database's."`
}

func (goLiveCommand) Help() string {
	return "Servers may be running. Any answer but no counts as yes, which sends nothing twice."
}

func (c goLiveCommand) Run(ctx context.Context) error {
	var answer standby.Answer
	for _, path := range c.Journal {
		journals, err := journal.ReadGiven(path)
		if err != nil {
			return fmt.Errorf("--journal: %w", err)
		}
		answer.Journals = append(answer.Journals, journals...)
	}
	err := c.Storage.UseStandby(ctx, c.SecretKey, c.KeyLost, quietLog(), func(store *standby.Store) error {
		current, err := store.Current(ctx)
		if err != nil || current == nil {
			return cmp.Or(err, standby.ErrLive)
		}
		answer.Since = current.Since
		if answer.StoppedInTime, err = c.stoppedInTime(ctx, *current); err != nil {
			return err
		}
		report, err := store.GoLive(ctx, account.Shell(), answer)
		if err != nil {
			return err
		}
		_, err = fmt.Println(strings.Join(report.Explain(), "\n"))
		return err
	})
	if errors.Is(err, standby.ErrLive) {
		_, err = fmt.Println(err)
	}
	return err
}

func (c goLiveCommand) stoppedInTime(ctx context.Context, current installation.Standby) (bool, error) {
	if c.RanOn != "" {
		return c.RanOn == "no", nil
	}
	fmt.Fprintf(os.Stderr, ranOnQuestion, current.Cause.Explain(), current.DataAsOf.Format(time.DateTime+" -0700"))
	defer fmt.Fprintln(os.Stderr)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-typed:
		return line == "no" || line == "n", nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
