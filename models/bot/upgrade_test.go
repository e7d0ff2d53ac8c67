package bot_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/lane"
	"example.com/sluice/web/localdb/dbtest"
)

func TestUpgradeForgetsWebhookSecretsAndNeedsNoChoice(t *testing.T) {
	t.Parallel()
	const firstRelease, address = 9, "https://user:secret@old.example:8443/secret?key=a@secret"
	db := dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, firstRelease) }))
	f := fixture{t: t, db: db}
	f.exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates, former_webhook, created_at) VALUES (1, 'made_up_bot', '', 'poll', ?, ?)`,
		address, time.Now().AddDate(-1, 0, 0))
	const connected = "Connected @made_up_bot, with updates by polling, taking over from the webhook at "
	f.exec(`INSERT INTO audit_entries (actor, via, action, summary) VALUES ('admin', 'api', 'bot.connect', ?)`, connected+address)

	require.NoError(t, db.Migrate(t.Context()))
	assert.Equal(t, []string{connected + "old.example:8443"}, f.audit())
	var former string
	require.NoError(t, db.With(t.Context()).Raw(`SELECT former_webhook FROM bots`).Scan(&former).Error)
	assert.Equal(t, "old.example:8443", former)
	hold := must(lane.GateOf(db.With(t.Context()), 1))(t).CopiesWait
	assert.False(t, hold != nil && hold.Cause.NeedsChoice())
}
