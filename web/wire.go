package web

import (
	"context"
	"log/slog"
	"net/http"

	"example.com/sluice/handlers"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/sender"
	"example.com/sluice/sender/inbox"
	"example.com/sluice/sender/sandbox"
	"example.com/sluice/sender/telegram"
)

// app is the parts of a server, put together.
type app struct {
	accounts *account.Store
	handler  http.Handler
	// workers run until their context ends, and return once their work in hand is recorded.
	workers []func(context.Context)
	// close frees what the workers need to the last.
	close func()
}

func wire(_ context.Context, db *models.DB, config Config, log *slog.Logger) (app, error) {
	accounts := account.NewStore(db)
	simulation, err := sandbox.Simulate()
	if err != nil {
		return app{}, err
	}
	client := telegram.NewClient(telegram.Config{APIURL: config.TelegramAPIURL, SandboxURL: simulation.URL(), SendTimeout: config.SendTimeout})
	bots := bot.NewStore(db, bot.Config{
		SecretKey:    config.SecretKey,
		PublicURL:    config.PublicURL,
		Telegram:     client,
		Menus:        inbox.Menus(),
		CheckWelcome: func(html string) error { return content.Message{Text: html}.Validate() },
	})
	audiences := audience.NewStore(db)
	broadcasts := broadcast.NewStore(db)
	deliveries := outbox.NewStore(db, outbox.Limits{
		SendTimeout: config.SendTimeout,
		MaxAttempts: config.MaxAttempts,
		MaxRetryAge: config.MaxRetryAge,
	})

	sending := sender.New(sender.Config{
		DB:         db,
		Bots:       bots,
		Audience:   audiences,
		Outbox:     deliveries,
		Broadcasts: broadcasts,
		Client:     client,
		Log:        log,
	})
	intake := inbox.New(inbox.Config{Bots: bots, Audience: audiences, Client: client, Log: log})
	handler := handlers.New(handlers.Config{
		DB:         db,
		Accounts:   accounts,
		Bots:       bots,
		Audience:   audiences,
		Contents:   content.NewStore(db),
		Outbox:     deliveries,
		Broadcasts: broadcasts,
		Inbox:      intake,
		Sandbox:    sandbox.New(simulation, bots, audiences),
		PublicURL:  config.PublicURL,
		Log:        log,
	})
	return app{accounts: accounts, handler: handler, workers: []func(context.Context){sending.Run, intake.Run}, close: simulation.Close}, nil
}
