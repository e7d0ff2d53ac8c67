package alert_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/alert"
	"example.com/sluice/web/localdb/dbtest"
)

func TestAnUpgradeLosesNoAlertAndRepeatsNone(t *testing.T) {
	t.Parallel()
	const firstRelease = 9
	db := dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, firstRelease) }))
	tx := db.With(t.Context())
	require.NoError(t, tx.Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News');
		INSERT INTO alert_rules (chat_id, via_bot_id, events)
		VALUES (-100, 1, '["finished", "halted", "paused_itself", "awaits_approval", "needs_review", "lane_held", "long_wait"]');
		INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, sending_version, launched_at, finished_at)
		VALUES (1, 'A', 'completed', 1, '{"topic": "news"}', 'admin', 1, now(), now());
		INSERT INTO delivery_counts (broadcast_id, kind, status, version, language, reason, detail, n)
		VALUES (1, 'copy', 'sent', 1, '', '', '', 4), (1, 'copy', 'held', 1, '', '', '', 1), (1, 'copy', 'failed', 1, '', 'blocked', '', 2);
		INSERT INTO audit_entries (at, actor, via, action, summary, bot_id, broadcast_id)
		SELECT now() - age::interval, 'admin', 'api', action, summary, 1, 1 FROM (VALUES
			('1 hour', 'broadcast.halt', 'Told already.'),
			('25 hours', 'broadcast.halt', 'Stale.'),
			('1 hour', 'broadcast.pause', 'Never alerted'),
			('1 hour', 'broadcast.request_approval', 'Asked for approval of “A”'),
			('1 hour', 'broadcast.auto_pause', '“A” was paused.'),
			('1 hour', 'broadcast.halt', '“A” was halted.'),
			('1 hour', 'broadcast.complete', '“A” is complete: 4 of 7 sent')) e (age, action, summary);

		INSERT INTO lanes (bot_id) VALUES (1) ON CONFLICT DO NOTHING;
		UPDATE lanes SET not_before = now() + interval '1 hour', probes = 6, refused_revision = 1;
		INSERT INTO flood_waits (bot_id, started_at, ends_at) VALUES (1, date_trunc('second', now()) - interval '0.9958 seconds', now() + interval '1 hour');
		INSERT INTO alerts_raised (cause) VALUES ('audit:1'), ('review:1'), ('lane_held:1:1'), ('long_wait:1:breaker'),
			('long_wait:1:' || (SELECT extract(epoch FROM started_at) FROM flood_waits))`).Error)
	require.NoError(t, db.Migrate(t.Context()))

	for range 2 {
		require.NoError(t, alert.NewStore(db, "").Check(t.Context()))
	}
	var texts []string
	require.NoError(t, tx.Raw(`SELECT message->>'text' FROM deliveries WHERE kind = 'alert' ORDER BY id`).Scan(&texts).Error)
	assert.Equal(t, []string{
		"<b>Approval needed</b> · @made_up_bot\nAsked for approval of “A”.",
		"<b>Broadcast paused itself</b> · @made_up_bot\n“A” was paused.",
		"<b>Broadcast halted</b> · @made_up_bot\n“A” was halted.",
		"<b>Broadcast finished</b> · @made_up_bot\n“A” is complete: 4 of 7 sent, 2 failed, 1 held.",
	}, texts)
}
