// Command sluice broadcasts to the subscribers of Telegram bots.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	_ "time/tzdata" // Schedules and quiet hours need zones on machines that have none.

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve serveCommand `cmd:"" help:"Run the console, the API and the senders."`
	Token struct {
		Create tokenCreateCommand `cmd:"" help:"Print a new API token."`
	} `cmd:"" help:"Manage API tokens."`
	User struct {
		Create        userCreateCommand        `cmd:"" help:"Add a console account."`
		ResetPassword userResetPasswordCommand `cmd:"" help:"Give an account a new password, and end its sign-ins."`
	} `cmd:"" help:"Manage console accounts."`
	Key struct {
		Rotate keyRotateCommand `cmd:"" help:"Encrypt the bot tokens under a new secret key."`
	} `cmd:"" help:"Manage the secret key."`
	Doctor   doctorCommand   `cmd:"" help:"Check the database, the key, the public URL and each bot."`
	Backup   backupCommand   `cmd:"" help:"Copy the database to a file."`
	Restore  restoreCommand  `cmd:"" help:"Fill an empty database from a backup."`
	GoLive   goLiveCommand   `cmd:"" help:"End the standby of a restored, copied or failed-over installation."`
	Simulate simulateCommand `cmd:"" help:"Run the Telegram simulator alone."`
	Version  versionCommand  `cmd:"" help:"Print the version."`
}

func main() {
	dropEmptySettings()
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	ctx := untilSignal()
	command := kong.Parse(&commands{},
		kong.Name("sluice"),
		kong.Description("Broadcast to the subscribers of Telegram bots, and account for every one."),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	err := command.Run()
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	command.FatalIfErrorf(err)
}

// quietLog reports only trouble, so that scripts get a quiet run.
func quietLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
}

// dropEmptySettings lets "SLUICE_LISTEN=" mean the default, as it would in an environment file.
func dropEmptySettings() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value == "" && strings.HasPrefix(name, "SLUICE_") {
			_ = os.Unsetenv(name)
		}
	}
}

// untilSignal ends its context at the first SIGINT, SIGTERM or SIGHUP, and the process at the second.
func untilSignal() context.Context {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// A terminal that closes may hang up twice, so a hangup is never the second signal. Under nohup it is none.
	hangups := make(chan os.Signal, 1)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(hangups, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		select {
		case <-signals:
		case <-hangups:
		}
		// Whatever read the log may have gone with the same signal, and the last results are still to be stored.
		signal.Ignore(syscall.SIGPIPE)
		cancel()
		<-signals
		fmt.Fprintln(os.Stderr, "sluice: stopped at once; any call in flight will be marked unknown")
		os.Exit(1)
	}()
	return ctx
}
