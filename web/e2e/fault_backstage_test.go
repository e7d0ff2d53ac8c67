package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/lane"
	"example.com/sluice/web/localdb/dbtest"
)

// backstage is a test's own way into the database: it backdates rows in place
// of waiting for minutes, and holds locks to catch Sluice at a chosen step.
type backstage struct {
	t  testing.TB
	db *models.DB
}

func (s site) backstage() backstage { return backstage{t: s.t, db: dbtest.Open(s.t, s.databaseURL)} }

func (b backstage) exec(statement string, args ...any) {
	b.t.Helper()
	require.NoError(b.t, b.db.With(b.t.Context()).Exec(statement, args...).Error)
}

func query[T any](b backstage, statement string, args ...any) (found T) {
	b.t.Helper()
	require.NoError(b.t, b.db.With(b.t.Context()).Raw(statement, args...).Scan(&found).Error)
	return found
}

// wake saves the seconds until the servers would look at the lane by themselves.
func (b backstage) wake(c channel) {
	b.t.Helper()
	require.NoError(b.t, models.Notify(b.db.With(b.t.Context()), models.LaneHasWork, c.botID))
}

// skipWait ends a flood wait, for Telegram and for Sluice.
func (b backstage) skipWait(c channel) {
	b.t.Helper()
	c.bot.EndWaits()
	b.exec(`UPDATE lanes SET not_before = clock_timestamp() WHERE bot_id = ?`, c.botID)
	b.wake(c)
}

// skipPauses makes the breaker's next probe and every retry due now.
func (b backstage) skipPauses(c channel) {
	b.t.Helper()
	b.exec(`UPDATE lanes SET probe_at = clock_timestamp(), trial_at = LEAST(trial_at, clock_timestamp()) WHERE bot_id = ? AND probe_at > clock_timestamp()`, c.botID)
	b.exec(`
		UPDATE deliveries SET due_at = clock_timestamp() WHERE id IN (
			SELECT id FROM deliveries WHERE bot_id = ? AND status = 'retry' AND due_at > clock_timestamp() FOR UPDATE SKIP LOCKED)`, c.botID)
	b.wake(c)
}

// endLeases makes the lease of every call in flight run out, and returns their chats.
func (b backstage) endLeases(c channel) (chats []int64) {
	b.t.Helper()
	require.NoError(b.t, b.db.Tx(b.t.Context(), func(tx *gorm.DB) error {
		// A killed server's last claim may still be committing.
		if err := lane.Lock(tx, c.botID); err != nil {
			return err
		}
		return tx.Raw(`UPDATE deliveries SET lease_until = clock_timestamp() WHERE bot_id = ? AND status = 'sending' RETURNING chat_id`,
			c.botID).Scan(&chats).Error
	}))
	return chats
}

// obstruct runs a statement and keeps its locks until release, which undoes it.
func (b backstage) obstruct(statement string, args ...any) (release func()) {
	b.t.Helper()
	tx := b.db.With(b.t.Context()).Begin()
	b.t.Cleanup(func() { tx.Rollback() })
	require.NoError(b.t, tx.Exec(`SET LOCAL idle_in_transaction_session_timeout = 0`).Error)
	require.NoError(b.t, tx.Exec(statement, args...).Error)
	return func() { require.NoError(b.t, tx.Rollback().Error) }
}

// awaitObstructed waits until a statement with this text in it waits for a
// lock, and returns the id of its database process.
func (b backstage) awaitObstructed(text string) (pid int) {
	b.t.Helper()
	waitFor(b.t, text+" to wait for a lock", func() bool {
		pid = query[int](b, `
			SELECT COALESCE(max(pid), 0) FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock' AND strpos(query, ?) > 0`, text)
		return pid != 0
	})
	return pid
}

// behind returns a shell whose servers reach Telegram through front, which sees
// what the simulator does not tell: who called, and over which connection.
func (s site) behind(front http.HandlerFunc) shell {
	server := httptest.NewServer(front)
	s.t.Cleanup(server.Close)
	return s.with("SLUICE_TELEGRAM_API_URL=" + server.URL)
}
