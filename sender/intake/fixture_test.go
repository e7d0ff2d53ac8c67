package intake_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
	"example.com/sluice/web/localdb/dbtest"
)

var (
	admin = account.Shell()
	ann   = simulator.Person{ID: 11, FirstName: "Ann", Username: "made_up_ann", Language: "en"}
)

// fixture is a polled bot with the topics news and offers. No sender runs, so
// its replies stay in the outbox.
type fixture struct {
	t        testing.TB
	db       *models.DB
	config   intake.Config
	receiver *intake.Receiver
	server   *simulator.Server
	telegram *simulator.Bot
	bot      bot.Bot
}

func setup(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return newFixture(t)
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	return newFixtureOn(t, dbtest.New(t))
}

func newFixtureOn(t testing.TB, db *models.DB) *fixture {
	t.Helper()
	f := &fixture{t: t, db: db, server: simulator.Start(t)}
	f.telegram = f.server.AddBot(simulator.BotConfig{})
	client := telegram.NewClient(telegram.Config{APIURL: f.server.URL, SendTimeout: 10 * time.Second})
	f.config = intake.Config{
		Bots:        bot.NewStore(f.db, bot.Config{SecretKey: strings.Repeat("k", 32), Telegram: client, Menus: intake.Menus()}),
		Subscribers: subscriber.NewStore(f.db, installation.ChatKey{}, importer.NewStore(f.db, installation.ChatKey{})), Client: client, Log: slog.New(slog.DiscardHandler),
	}
	f.receiver = intake.New(f.config)
	var request bot.Connection
	require.NoError(t, json.Unmarshal([]byte(`{"updates": "poll", "token": "`+f.telegram.Token()+`"}`), &request))
	var err error
	f.bot, err = connection.NewStore(f.db, f.config.Bots).Connect(t.Context(), admin, request)
	require.NoError(t, err)
	f.exec(`INSERT INTO topics (bot_id, key, name, description, frequency)
		VALUES (1, 'news', 'R&D <news>', 'What we ship', 'Weekly'), (1, 'offers', 'Offers', '', '')`)
	return f
}

func (f *fixture) exec(statement string, args ...any) {
	f.t.Helper()
	require.NoError(f.t, f.db.With(f.t.Context()).Exec(statement, args...).Error)
}

// run polls as one more process would, until stop.
func (f *fixture) run() (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	var running sync.WaitGroup
	running.Go(func() { intake.New(f.config).Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	f.t.Cleanup(stop)
	return stop
}

func (f *fixture) eventually(what string, condition func() bool) {
	f.t.Helper()
	require.Eventually(f.t, condition, 30*time.Second, 10*time.Millisecond, what)
}

// replies returns every reply so far, each of which Telegram must accept.
func (f *fixture) replies() []content.Message {
	f.t.Helper()
	var stored []string
	require.NoError(f.t, f.db.With(f.t.Context()).Raw(`SELECT message FROM deliveries WHERE kind = 'reply' ORDER BY id`).Scan(&stored).Error)
	messages := make([]content.Message, len(stored))
	for i, text := range stored {
		require.NoError(f.t, json.Unmarshal([]byte(text), &messages[i]))
		require.NoError(f.t, messages[i].Validate(), text)
	}
	return messages
}

// receive takes an update as a webhook would, and returns the replies to it.
func (f *fixture) receive(update simulator.Update) []content.Message {
	f.t.Helper()
	before := len(f.replies())
	b, err := f.config.Bots.Get(f.t.Context(), admin, f.bot.ID)
	require.NoError(f.t, err)
	require.NoError(f.t, f.receiver.Receive(f.t.Context(), b, update.JSON))
	return f.replies()[before:]
}

// ask sends a command, which must get exactly one message.
func (f *fixture) ask(p simulator.Person, text string) content.Message {
	f.t.Helper()
	replies := f.receive(f.telegram.Write(p, text))
	require.Len(f.t, replies, 1, text)
	return replies[0]
}

// press presses a button, which must be answered.
func (f *fixture) press(p simulator.Person, data string) simulator.CallbackAnswer {
	f.t.Helper()
	update := f.telegram.Press(p, 1, data)
	f.receive(update)
	answer, answered := f.telegram.Answered(update)
	require.True(f.t, answered, data)
	return answer
}

func (f *fixture) chat(chatID int64) subscriber.Subscriber {
	f.t.Helper()
	person, err := f.config.Subscribers.Get(f.t.Context(), admin, f.bot.ID, chatID)
	require.NoError(f.t, err)
	return person
}

func (f *fixture) failed() []subscriber.FailedUpdate {
	f.t.Helper()
	page, err := f.config.Subscribers.FailedUpdates(f.t.Context(), admin, f.bot.ID, models.PageRequest{})
	require.NoError(f.t, err)
	return page.Items
}

// forward takes updates as one batch from the team's program.
func (f *fixture) forward(updates ...simulator.Update) (intake.BatchResult, error) {
	payloads := make([]json.RawMessage, len(updates))
	for i, update := range updates {
		payloads[i] = update.JSON
	}
	return f.receiver.Forward(f.t.Context(), admin, f.bot.ID, payloads)
}

// pollAll polls until every update so far is confirmed.
func (f *fixture) pollAll() {
	f.t.Helper()
	defer f.run()()
	f.eventually("all are confirmed", func() bool { return f.telegram.PendingUpdates() == 0 })
}

func (f *fixture) count(rows string) (n int) {
	f.t.Helper()
	require.NoError(f.t, f.db.With(f.t.Context()).Raw(`SELECT count(*) FROM `+rows).Scan(&n).Error)
	return n
}
