// Package apptest serves the handlers to tests, on a database of their own.
package apptest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/usecases"
	"example.com/sluice/models/account"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/source"
	"example.com/sluice/models/standby"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
	"example.com/sluice/sender"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/sandbox"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
	"example.com/sluice/web/localdb/dbtest" //nolint:depguard // Only tests import this package.
)

// Password is that of every user whom SignIn makes.
const Password = "a made-up password" //nolint:gosec // It opens only a test's own database.

// App is the console and the API on a loopback port. No sender runs behind them until StartSender.
type App struct {
	handlers.Config
	URL string
	// Telegram is the Bot API that bots are connected through.
	Telegram *simulator.Server
	t        *testing.T
	client   *telegram.Client
	// succeeded holds the ids of the API operations that have answered with a success.
	succeeded sync.Map
}

// Start serves the handlers until the test ends. Each of adjust may change what they are given.
func Start(t *testing.T, adjust ...func(*handlers.Config)) *App {
	t.Helper()
	db := dbtest.New(t)
	botAPI := simulator.Start(t)
	simulation := sandbox.Simulate()
	t.Cleanup(simulation.Close)
	client := telegram.NewClient(telegram.Config{APIURL: botAPI.URL, SandboxURL: simulation.URL, SendTimeout: time.Minute})
	bots := bot.NewStore(db, bot.Config{
		SecretKey:    strings.Repeat("k", 32),
		Telegram:     client,
		CheckWelcome: func(html string) error { return content.Message{Text: html}.Validate() },
	})
	connections := connection.NewStore(db, bots)
	imports := importer.NewStore(db, installation.ChatKey{})
	config := handlers.Config{
		Stores: usecases.Stores{
			Accounts:    account.NewStore(db),
			Bots:        bots,
			Connections: connections,
			Subscribers: subscriber.NewStore(db, installation.ChatKey{}, imports),
			Imports:     imports,
			Taggings:    tagging.NewStore(db, subscriber.NewStore(db, installation.ChatKey{}, imports)),
			Audience:    audience.NewStore(db),
			Sources:     source.NewStore(db),
			Contents:    content.NewStore(db),
			Outbox:      outbox.NewStore(db, installation.ChatKey{}, outbox.Limits{}),
			Lanes:       lane.NewStore(db),
			Broadcasts:  broadcast.NewStore(db, installation.ChatKey{}),
			Inbox:       inbox.NewStore(db),
			InboxFiles:  inbox.NewFiles(db, bots),
			Alerts:      alert.NewStore(db, ""),
			Sandbox:     sandbox.New(simulation, bots, connections, imports),
			Standby:     standby.NewStore(db, installation.ChatKey{}, t.TempDir()),
		},
		DB:           db,
		HeavyReads:   heavy.NewQueue(db.MaxConnections(), func() bool { return false }),
		FlushJournal: func(context.Context) {},
		Log:          slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	config.Intake = intake.New(intake.Config{Bots: bots, Subscribers: config.Subscribers, Client: client, Log: config.Log})
	for _, change := range adjust {
		change(&config)
	}
	server := httptest.NewServer(handlers.New(config))
	t.Cleanup(server.Close)
	return &App{Config: config, URL: server.URL, Telegram: botAPI, t: t, client: client}
}

// StartSender sends, imports and polls until stop is called or the test ends.
func (a *App) StartSender() (stop func()) {
	sending := sender.New(sender.Config{
		DB: a.DB, Bots: a.Bots, Connections: a.Connections,
		Taggings: a.Taggings, Imports: a.Imports, Outbox: a.Outbox, Lanes: a.Lanes, Broadcasts: a.Broadcasts, Client: a.client, Log: a.Log,
	})
	ctx, cancel := context.WithCancel(a.t.Context())
	var running sync.WaitGroup
	running.Go(func() { sending.Run(ctx) })
	running.Go(func() { a.Intake.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	a.t.Cleanup(stop)
	return stop
}

// SignIn makes a user with the role, and returns a client that is signed in as them.
func (a *App) SignIn(role account.Role) *Client {
	a.t.Helper()
	user, err := a.Accounts.CreateUser(a.t.Context(), account.Shell(), account.NewUser{
		Username: string(role) + "-" + rand.Text()[:6], Password: Password, Role: role,
	})
	require.NoError(a.t, err)
	client := a.Stranger()
	client.User = user
	answer := client.Post("/sign-in", url.Values{"username": {user.Username}, "password": {Password}})
	require.Equal(a.t, "/", answer.Location(), answer.Body)
	return client
}

// Token returns a client with a new API token. A botID of zero means every bot.
func (a *App) Token(role account.Role, botID int64) *Client {
	a.t.Helper()
	token, err := a.Accounts.CreateToken(a.t.Context(), account.Shell(), account.NewToken{Name: string(role) + " script", Role: role, BotID: botID})
	require.NoError(a.t, err)
	client := a.Stranger()
	client.Header.Set("Authorization", "Bearer "+token.Secret)
	return client
}
