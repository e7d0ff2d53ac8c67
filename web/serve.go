package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Serve runs Sluice until ctx ends, then waits for the calls in flight and
// records their results. What a person must read goes to out, the log to logOut.
func Serve(ctx context.Context, config Config, out, logOut io.Writer) error {
	log, logErr := config.Logging.newLogger(logOut)
	config, err := config.checked()
	if err := errors.Join(err, logErr); err != nil {
		return err
	}

	// A taken port should stop the start before anything is created or migrated.
	listener, err := listen(ctx, config.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if config.SecretKey, err = config.secretKey(); err != nil {
		return err
	}

	err = config.Storage.Use(ctx, log, func(db *models.DB) error {
		app, err := wire(ctx, db, config, log)
		if err != nil {
			return err
		}
		defer app.close()
		if err := greet(ctx, out, app, listener, config.PublicURL); err != nil {
			return err
		}

		// If the listener fails the workers stop too, so that the process exits and is restarted whole.
		parts, ctx := errgroup.WithContext(ctx)
		parts.Go(func() error { return serveHTTP(ctx, listener, app.handler, log) })
		for _, run := range app.workers {
			parts.Go(func() error {
				run(ctx)
				return nil
			})
		}
		<-ctx.Done()
		log.InfoContext(ctx, "stopping once the calls in flight are answered; a second signal stops at once")
		return parts.Wait()
	})
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // Being stopped while starting is no failure.
	}
	return err
}

// greet keeps the set-up link out of the log, which is often shipped elsewhere.
func greet(ctx context.Context, out io.Writer, app app, listener net.Listener, publicURL string) error {
	token, err := app.accounts.SetupToken(ctx)
	if err != nil {
		return err
	}
	setup, err := app.accounts.Setup(ctx)
	if err != nil {
		return err
	}
	standby, err := app.standbys.Current(ctx)
	if err != nil {
		return err
	}
	greeting := fmt.Sprintf("Sluice is listening on %s\n", localURL(listener))
	if token != "" {
		greeting += fmt.Sprintf("\nOpen this one-time link to create the admin:\n\n    %s/setup/%s\n\n", cmp.Or(publicURL, localURL(listener)), token)
	} else if setup == account.SetupByShell {
		greeting += "\nNobody can sign in to the console yet. To make an admin, run:\n\n    sluice user create --username NAME --role admin\n\n"
	}
	if standby != nil {
		greeting += "\nThis installation is on standby, and calls Telegram for nothing. " + standby.Cause.Explain().String() +
			"\nTo make it the live one, follow the console's banner, or run:\n\n    sluice go-live\n\n"
	}
	_, err = io.WriteString(out, greeting)
	return err
}
