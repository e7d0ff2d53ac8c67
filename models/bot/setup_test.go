package bot_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
	"example.com/sluice/web/localdb/dbtest"
)

var admin = account.Actor{Name: "admin", Role: account.Admin, Via: account.ViaAPI, Bots: account.AllBots()}

type fixture struct {
	*bot.Store
	t        *testing.T
	db       *models.DB
	config   bot.Config
	server   *simulator.Server
	telegram *simulator.Bot
	// otherProgram is an address for a webhook that is not Sluice's.
	otherProgram string
}

func setup(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	server := simulator.Start(t)
	site := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(site.Close)
	f := fixture{t: t, db: dbtest.New(t), server: server, telegram: server.AddBot(simulator.BotConfig{Stars: 250}), otherProgram: site.URL + "/other"}
	f.config = bot.Config{
		SecretKey:    "the first made-up key of this test",
		PublicURL:    site.URL + "/",
		Telegram:     telegram.NewClient(telegram.Config{APIURL: server.URL}),
		CheckWelcome: func(html string) error { return content.Message{Text: html}.Validate() },
		Menus:        []bot.Menu{{Commands: []bot.Command{{Name: "help", Description: "Help"}}}},
	}
	f.Store = bot.NewStore(f.db, f.config)
	return f
}

// withKey is another process on the same database.
func (f fixture) withKey(key string) *bot.Store {
	f.config.SecretKey = key
	return bot.NewStore(f.db, f.config)
}

// Connect takes every step of connecting a bot.
func (f fixture) Connect(ctx context.Context, actor account.Actor, request bot.Connection) (bot.Bot, error) {
	return connection.NewStore(f.db, f.Store).Connect(ctx, actor, request)
}

func (f fixture) connection(mode bot.UpdateMode) bot.Connection {
	return bot.Connection{Token: f.telegram.Token(), UpdateChoice: bot.UpdateChoice{Updates: mode}}
}

func (f fixture) connect(mode bot.UpdateMode) bot.Bot {
	f.t.Helper()
	return must(f.Connect(f.t.Context(), admin, f.connection(mode)))(f.t)
}

func (f fixture) webhookURL() string {
	url, _ := f.telegram.Webhook()
	return url
}

func (f fixture) audit() (summaries []string) {
	f.t.Helper()
	require.NoError(f.t, f.db.With(f.t.Context()).Raw(`SELECT summary FROM audit_entries ORDER BY id`).Scan(&summaries).Error)
	return summaries
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func errOf[T any](_ T, err error) error { return err }

func requireRefusal(t *testing.T, err error, code models.Code, field string) {
	t.Helper()
	var refusal *models.Error
	require.ErrorAs(t, err, &refusal)
	require.Equal(t, code, refusal.Code, refusal.Message)
	require.Equal(t, field, refusal.Field, refusal.Message)
}
