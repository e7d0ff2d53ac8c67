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
	"example.com/sluice/models/journal"
	"example.com/sluice/models/standby"
	"example.com/sluice/web"
)

const ranOnQuestion = `This installation is on standby. %s Its data ends at %s.
%s
Stop the old installation first, or both will send.

Did the old installation run on after this data was taken? Say no only if it has sent and heard nothing since. [yes/no] `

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
		status, err := store.Status(ctx, account.Shell(), answer.Journals...)
		if err != nil || status.Standby == nil {
			return cmp.Or(err, standby.ErrLive)
		}
		shell := account.Shell()
		shell.Seen = status.Facts().Seen()
		if answer.StoppedInTime, err = c.stoppedInTime(ctx, status); err != nil {
			return err
		}
		report, err := store.GoLive(ctx, shell, answer)
		if err != nil {
			return err
		}
		for _, sentence := range report.Explain() {
			if _, err := fmt.Println(sentence); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, standby.ErrLive) {
		_, err = fmt.Println(err)
	}
	return err
}

func (c goLiveCommand) stoppedInTime(ctx context.Context, status standby.Status) (bool, error) {
	if c.RanOn != "" {
		return c.RanOn == "no", nil
	}
	const layout = time.DateTime + " -0700"
	journals := "No journal here is known to hold what followed. If you have the old installation's, press Ctrl+C and name it with --journal."
	if status.JournalUntil != nil {
		journals = "The old installation's journal ends at " + status.JournalUntil.Local().Format(layout) + "."
	}
	fmt.Fprintf(os.Stderr, ranOnQuestion, status.Standby.Cause.Explain(), status.Standby.DataAsOf.Local().Format(layout), journals)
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
