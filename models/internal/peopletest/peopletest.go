// Package peopletest sets up a bot with subscribers, imports and audiences, for the tests of those three packages.
package peopletest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest" //nolint:depguard // Only tests import this package.
)

// Two actors, and the audience of all who have news.
var (
	Operator = account.Actor{Name: "operator", Role: account.Operator, Via: account.ViaAPI, Bots: account.AllBots()}
	Support  = account.Actor{Name: "support", Role: account.Support, Via: account.ViaConsole, Bots: account.AllBots()}
	Everyone = audience.Definition{Topic: "news"}
)

// A fresh database numbers its rows from 1.
const BotID, News, Offers = 1, 1, 2

// Fixture is a bot with the topics news and offers.
type Fixture struct {
	Subscribers *subscriber.Store
	Imports     *importer.Store
	Audiences   *audience.Store
	T           testing.TB
	DB          *models.DB
	Tx          *gorm.DB
}

// New returns a Fixture on a database of its own, and makes the test parallel.
func New(t *testing.T) Fixture {
	t.Helper()
	t.Parallel()
	return On(t, dbtest.New(t))
}

// On returns a Fixture on an empty database.
func On(t testing.TB, db *models.DB) Fixture {
	t.Helper()
	imports := importer.NewStore(db, installation.ChatKey{})
	f := Fixture{
		Subscribers: subscriber.NewStore(db, installation.ChatKey{}, imports), Imports: imports, Audiences: audience.NewStore(db),
		T: t, DB: db, Tx: db.With(t.Context()),
	}
	f.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off')`)
	f.Exec(`INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News'), (1, 'offers', 'Offers')`)
	return f
}

// Exec runs a statement.
func (f Fixture) Exec(statement string, args ...any) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Exec(statement, args...).Error)
}

// Count counts the rows of what follows FROM.
func (f Fixture) Count(from string) (n int64) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`SELECT count(*) FROM `+from).Scan(&n).Error)
	return n
}

// Now is the database's time.
func (f Fixture) Now() time.Time {
	f.T.Helper()
	now, err := models.Now(f.Tx)
	require.NoError(f.T, err)
	return now
}

// Upload starts an import into news.
func (f Fixture) Upload(file string) (importer.Import, error) {
	return f.Imports.Create(f.T.Context(), Operator, BotID, importer.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader(file)})
}

// Finish works until there is nothing to do, and reads the import again.
func (f Fixture) Finish(imp importer.Import, err error) importer.Import {
	f.T.Helper()
	require.NoError(f.T, err)
	for f.Step() {
	}
	imp, err = f.Imports.Get(f.T.Context(), Operator, imp.ID)
	require.NoError(f.T, err)
	return imp
}

// Step imports one chunk, and reports whether there was work.
func (f Fixture) Step() bool {
	f.T.Helper()
	worked, err := f.Imports.ImportNext(f.T.Context())
	require.NoError(f.T, err)
	return worked
}

// Load imports a whole file into news.
func (f Fixture) Load(file string) importer.Import {
	f.T.Helper()
	imp := f.Finish(f.Upload(file))
	require.Equal(f.T, importer.StatusDone, imp.Status, imp.Error)
	return imp
}

// Edit changes a chat as an update would or, with none, as the team would.
func (f Fixture) Edit(chatID int64, update *subscriber.Update, change func(*subscriber.Editor)) {
	f.T.Helper()
	require.NoError(f.T, f.DB.Tx(f.T.Context(), func(tx *gorm.DB) error {
		return f.Subscribers.Edit(tx, BotID, chatID, subscriber.Origin{Source: subscriber.SourceCommand, Update: update}, func(e *subscriber.Editor) error {
			change(e)
			return nil
		})
	}))
}

// Erase erases a chat from every bot.
func (f Fixture) Erase(chatID int64) {
	f.T.Helper()
	_, err := f.Subscribers.Erase(f.T.Context(), Operator, BotID, chatID, subscriber.EveryBot)
	require.NoError(f.T, err)
}

// Join is an edit that joins news.
func Join(e *subscriber.Editor) { e.Join(News) }

// Leave is an edit that leaves news.
func Leave(e *subscriber.Editor) { e.Leave(News) }

// Block is an edit that blocks the bot.
func Block(e *subscriber.Editor) { e.SetReach(subscriber.Blocked) }

// Unblock is an edit that unblocks it.
func Unblock(e *subscriber.Editor) { e.SetReach(subscriber.Reachable) }

// Chat reads a subscriber who must be there.
func (f Fixture) Chat(chatID int64) subscriber.Subscriber {
	f.T.Helper()
	person, err := subscriber.Find(f.Tx, BotID, chatID)
	require.NoError(f.T, err)
	return person
}

// Members reads an audience in small chunks, as a launch at asOf would.
func (f Fixture) Members(d audience.Definition, asOf time.Time) []int64 {
	f.T.Helper()
	chatIDs := []int64{}
	for after := int64(0); ; {
		members, next, err := audience.Members(f.Tx, BotID, d, asOf, after, 2)
		require.NoError(f.T, err)
		for _, member := range members {
			chatIDs = append(chatIDs, member.ChatID)
		}
		if after = next; next == 0 {
			return chatIDs
		}
	}
}

// Explain gives a chat's standing at asOf.
func (f Fixture) Explain(d audience.Definition, chatID int64, asOf time.Time) audience.Standing {
	f.T.Helper()
	standing, err := audience.Explain(f.Tx, BotID, d, chatID, asOf)
	require.NoError(f.T, err)
	return standing
}

// Broadcast records one that was launched, with a copy in the given status for each chat.
func (f Fixture) Broadcast(copies map[int64]string) (id int64) {
	f.T.Helper()
	require.NoError(f.T, f.Tx.Raw(`
		INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, launched_at)
		VALUES (1, 'Earlier', 'paused', 1, '{}', 'operator', now()) RETURNING id`).Scan(&id).Error)
	for chatID, status := range copies {
		f.Exec(`INSERT INTO deliveries (bot_id, chat_id, broadcast_id, kind, status) VALUES (1, ?, ?, 'copy', ?)`, chatID, id, status)
	}
	return id
}
