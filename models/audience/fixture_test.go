package audience_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/installation"
	"example.com/sluice/web/localdb/dbtest"
)

var (
	operator = account.Actor{Name: "operator", Role: account.Operator, Via: account.ViaAPI}
	support  = account.Actor{Name: "support", Role: account.Support, Via: account.ViaConsole}
	everyone = audience.Definition{Topic: "news"}
)

// A fresh database numbers its rows from 1.
const botID, news, offers = 1, 1, 2

// fixture is a bot with the topics news and offers.
type fixture struct {
	*audience.Store
	t  testing.TB
	db *models.DB
	tx *gorm.DB
}

func setup(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixtureOn(t, dbtest.New(t))
}

func fixtureOn(t testing.TB, db *models.DB) fixture {
	t.Helper()
	f := fixture{Store: audience.NewStore(db, installation.ChatKey{}), t: t, db: db, tx: db.With(t.Context())}
	f.exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off')`)
	f.exec(`INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News'), (1, 'offers', 'Offers')`)
	return f
}

func (f fixture) exec(statement string, args ...any) {
	f.t.Helper()
	require.NoError(f.t, f.tx.Exec(statement, args...).Error)
}

func (f fixture) count(from string) (n int64) {
	f.t.Helper()
	require.NoError(f.t, f.tx.Raw(`SELECT count(*) FROM `+from).Scan(&n).Error)
	return n
}

func (f fixture) now() time.Time {
	f.t.Helper()
	now, err := models.Now(f.tx)
	require.NoError(f.t, err)
	return now
}

func (f fixture) upload(file string) (audience.Import, error) {
	return f.CreateImport(f.t.Context(), operator, botID, audience.Upload{Topic: "news", Consent: "Made up", File: strings.NewReader(file)})
}

// finish works until there is nothing to do, and reads the import again.
func (f fixture) finish(imp audience.Import, err error) audience.Import {
	f.t.Helper()
	require.NoError(f.t, err)
	for f.step() {
	}
	imp, err = f.Import(f.t.Context(), operator, imp.ID)
	require.NoError(f.t, err)
	return imp
}

func (f fixture) step() bool {
	f.t.Helper()
	worked, err := f.ImportNext(f.t.Context())
	require.NoError(f.t, err)
	return worked
}

func (f fixture) load(file string) audience.Import {
	f.t.Helper()
	imp := f.finish(f.upload(file))
	require.Equal(f.t, audience.ImportDone, imp.Status, imp.Error)
	return imp
}

// edit changes a chat as an update would or, with none, as the team would.
func (f fixture) edit(chatID int64, update *audience.Update, change func(*audience.Editor)) {
	f.t.Helper()
	require.NoError(f.t, f.db.Tx(f.t.Context(), func(tx *gorm.DB) error {
		return f.Edit(tx, botID, chatID, audience.Origin{Source: audience.SourceCommand, Update: update}, func(e *audience.Editor) error {
			change(e)
			return nil
		})
	}))
}

func (f fixture) erase(chatID int64) {
	f.t.Helper()
	_, err := f.Erase(f.t.Context(), operator, botID, chatID, audience.EveryBot)
	require.NoError(f.t, err)
}

func join(e *audience.Editor)    { e.Join(news) }
func leave(e *audience.Editor)   { e.Leave(news) }
func block(e *audience.Editor)   { e.SetReach(audience.Blocked) }
func unblock(e *audience.Editor) { e.SetReach(audience.Reachable) }

func (f fixture) chat(chatID int64) audience.Subscriber {
	f.t.Helper()
	subscriber, err := audience.FindSubscriber(f.tx, botID, chatID)
	require.NoError(f.t, err)
	return subscriber
}

// members copies an audience in small chunks, as a launch at asOf would.
func (f fixture) members(d audience.Definition, asOf time.Time) []int64 {
	f.t.Helper()
	chatIDs := []int64{}
	for after := int64(0); ; {
		members, next, err := audience.Members(f.tx, botID, d, asOf, after, 2)
		require.NoError(f.t, err)
		for _, member := range members {
			chatIDs = append(chatIDs, member.ChatID)
		}
		if after = next; next == 0 {
			return chatIDs
		}
	}
}

func (f fixture) explain(d audience.Definition, chatID int64, asOf time.Time) audience.Standing {
	f.t.Helper()
	standing, err := audience.Explain(f.tx, botID, d, chatID, asOf)
	require.NoError(f.t, err)
	return standing
}

// broadcast records one that was launched, with a copy in the given status for each chat.
func (f fixture) broadcast(copies map[int64]string) (id int64) {
	f.t.Helper()
	require.NoError(f.t, f.tx.Raw(`
		INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, launched_at)
		VALUES (1, 'Earlier', 'paused', 1, '{}', 'operator', now()) RETURNING id`).Scan(&id).Error)
	for chatID, status := range copies {
		f.exec(`INSERT INTO deliveries (bot_id, chat_id, broadcast_id, kind, status) VALUES (1, ?, ?, 'copy', ?)`, chatID, id, status)
	}
	return id
}
