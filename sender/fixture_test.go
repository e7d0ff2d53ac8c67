package sender

import (
	"context"
	"encoding/json"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/tagging"
	"example.com/sluice/sender/simulator"
	"example.com/sluice/sender/telegram"
	"example.com/sluice/web/localdb/dbtest"
)

// fixture is a Sender that is not yet running, with one connected bot.
type fixture struct {
	*Sender
	t        *testing.T
	botID    int64
	telegram *simulator.Bot
	log      *logBuffer
}

func setup(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	db, server, log := dbtest.New(t), simulator.Start(t), &logBuffer{}
	client := telegram.NewClient(telegram.Config{APIURL: server.URL, SendTimeout: time.Minute})
	f := &fixture{t: t, telegram: server.AddBot(simulator.BotConfig{}), log: log}
	bots := bot.NewStore(db, bot.Config{SecretKey: strings.Repeat("k", 32), Telegram: client})
	f.Sender = New(Config{
		DB:          db,
		Bots:        bots,
		Connections: connection.NewStore(db, bots),
		Imports:     importer.NewStore(db, installation.ChatKey{}),
		Taggings:    tagging.NewStore(db, nil),
		Outbox:      outbox.NewStore(db, installation.ChatKey{}, outbox.Limits{SendTimeout: time.Minute, MaxAttempts: 5, MaxRetryAge: time.Hour}),
		Lanes:       lane.NewStore(db),
		Broadcasts:  broadcast.NewStore(db, installation.ChatKey{}),
		Client:      client,
		Log:         slog.New(slog.NewTextHandler(log, nil)),
	})
	var request bot.Connection
	require.NoError(t, json.Unmarshal([]byte(`{"updates": "off", "token": "`+f.telegram.Token()+`"}`), &request))
	connected, err := f.config.Connections.Connect(t.Context(), account.Shell(), request)
	require.NoError(t, err)
	f.botID = connected.ID
	return f
}

// start runs a loop until stop is called or the test ends. done is closed when the loop has returned.
func start(t *testing.T, loop func(context.Context)) (stop func(), done <-chan struct{}) {
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		loop(ctx)
	}()
	t.Cleanup(func() { <-returned })
	return cancel, returned
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func (f *fixture) eventually(what string, condition func() bool) {
	f.t.Helper()
	require.Eventually(f.t, condition, 20*time.Second, 5*time.Millisecond, what)
}

// awaitFault waits until the named background work has failed.
func (f *fixture) awaitFault(work string) {
	f.t.Helper()
	f.eventually(work+" fails", func() bool { return f.log.contains("work=" + strconv.Quote(work)) })
}

func (f *fixture) exec(statement string) {
	f.t.Helper()
	require.NoError(f.t, f.config.DB.With(f.t.Context()).Exec(statement).Error)
}

// refuse has the database reject every write of a row that meets the condition.
func (f *fixture) refuse(table, condition string) (allow func()) {
	f.t.Helper()
	f.exec("ALTER TABLE " + table + " ADD CONSTRAINT refused CHECK (NOT (" + condition + ")) NOT VALID")
	return func() { f.exec("ALTER TABLE " + table + " DROP CONSTRAINT refused") }
}

// queue adds a direct message for the chat, and returns its id.
func (f *fixture) queue(chatID int64) int64 {
	f.t.Helper()
	key := strconv.FormatInt(chatID, 10)
	message, err := f.config.Outbox.SendDirect(f.t.Context(), account.Shell(), f.botID, key, outbox.Direct{ChatID: chatID, Single: content.Single{Text: "Hello"}})
	require.NoError(f.t, err)
	return message.ID
}

// claim queues a message for the chat and claims it, bypassing the dispatcher.
func (f *fixture) claim(chatID int64) (id int64, job outbox.Job) {
	f.t.Helper()
	id = f.queue(chatID)
	f.eventually("the message is claimed", func() bool {
		grants, err := f.config.Outbox.NewClaimer().Claim(f.t.Context(), []outbox.WorkRequest{{BotID: f.botID}})
		if err != nil || len(grants) == 0 || len(grants[0].Jobs) == 0 {
			return false
		}
		job = grants[0].Jobs[0]
		return true
	})
	return id, job
}

func (f *fixture) status(id int64) outbox.Status {
	f.t.Helper()
	message, err := f.config.Outbox.FindDirect(f.t.Context(), account.Shell(), f.botID, id)
	require.NoError(f.t, err)
	return message.Status
}

// inFloodWait reports whether the database knows of a flood wait.
func (f *fixture) inFloodWait() bool {
	f.t.Helper()
	gate, err := f.config.Lanes.Gate(f.t.Context(), account.Shell(), f.botID)
	require.NoError(f.t, err)
	return !gate.FloodUntil.IsZero()
}

// logBuffer is a log that can be read while it is written.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBuffer) contains(part string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return strings.Contains(b.text.String(), part)
}
