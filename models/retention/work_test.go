package retention_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/retention"
	"example.com/sluice/web/localdb/dbtest"
)

func TestWorkOnAnOldBroadcastStartsItsWaitAnew(t *testing.T) {
	for name, work := range map[string]func(t *testing.T, w *sendtest.World, id int64){
		"a new version": func(t *testing.T, w *sendtest.World, id int64) {
			t.Helper()
			w.Must(w.Broadcasts.Save(t.Context(), sendtest.Operator, id, sendtest.Text("second"), nil))
		},
		"a decision": func(t *testing.T, w *sendtest.World, id int64) {
			t.Helper()
			w.Exec(`UPDATE deliveries SET status = 'held', reason = 'unrecognised' WHERE status = 'failed'`)
			_, err := w.Outbox.Decide(t.Context(), sendtest.Operator, outbox.DecisionRequest{Selection: outbox.Selection{BroadcastID: id}, Decision: outbox.GiveUp})
			require.NoError(t, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sendtest.New(t, 1, 2)
			id := finished(t, w, blocked)
			passDays(w, 31)
			work(t, w, id)
			passDays(w, 29)
			require.Zero(t, prune(t, w))
			passDays(w, 2)
			require.Positive(t, prune(t, w).Deliveries)
		})
	}
}

func TestWorkFromBeforeAnUpgradeStillSparesABroadcast(t *testing.T) {
	t.Parallel()
	const firstRelease = 9
	db := dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, firstRelease) }))
	require.NoError(t, db.With(t.Context()).Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News');
		INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, sending_version, launched_at, finished_at)
		SELECT 1, name, 'completed', 1, '{"topic": "news"}', 'admin', 1, now() - interval '40 days', now() - interval '40 days'
		FROM unnest(ARRAY['Reviewed', 'Saved', 'Exported']) AS name;
		INSERT INTO deliveries (bot_id, broadcast_id, kind, version, chat_id, status, message_ids) SELECT 1, id, 'copy', 1, 1, 'sent', '[7]' FROM broadcasts;
		INSERT INTO audit_entries (at, actor, via, action, summary, bot_id, broadcast_id) VALUES
			(now(), 'admin', 'api', 'review.give_up', '', 1, 1), (now(), 'admin', 'api', 'broadcast.save', '', 1, 2),
			(now(), 'admin', 'api', 'broadcast.export', '', 1, 3), (now() - interval '41 days', 'admin', 'api', 'broadcast.save', '', 1, 2)`).Error)
	require.NoError(t, db.Migrate(t.Context()))

	_, err := retention.NewPruner(db, 30).Prune(t.Context())
	require.NoError(t, err)
	var pruned []string
	require.NoError(t, db.With(t.Context()).Raw(`SELECT name FROM broadcasts WHERE pruned`).Scan(&pruned).Error)
	assert.Equal(t, []string{"Exported"}, pruned)
}
