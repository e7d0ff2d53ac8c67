package broadcast_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
	"example.com/sluice/web/localdb/dbtest"
)

func TestARecallOfTheFirstReleaseShowsItsExceptions(t *testing.T) {
	t.Parallel()
	const firstRelease = 9
	db := dbtest.Open(t, dbtest.EmptyURL(t))
	require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, firstRelease) }))
	require.NoError(t, db.With(t.Context()).Exec(`
		INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (1, 'made_up_bot', '', 'off');
		INSERT INTO topics (bot_id, key, name) VALUES (1, 'news', 'News');
		INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, sending_version, launched_at, finished_at, recalled)
		VALUES (1, 'Made up', 'completed', 1, '{"topic": "news"}', 'admin', 1, now(), now(), true);
		INSERT INTO broadcasts (bot_id, name, status, topic_id, audience, author, sending_version, launched_at, finished_at, recalled, pruned)
		VALUES (1, 'Made up, and pruned', 'completed', 1, '{"topic": "news"}', 'admin', 1, now(), now(), true, true);
		INSERT INTO delivery_counts (broadcast_id, kind, status, version, language, reason, detail, n)
		VALUES (2, 'copy', 'sent', 1, '', 'marked_sent', '', 1), (2, 'delete', 'failed', 0, '', 'no_message_id', '', 1);
		INSERT INTO deliveries (bot_id, broadcast_id, kind, version, chat_id, status, reason, may_have_arrived, message_ids) VALUES
			(1, 1, 'copy', 1, 1, 'sent', '', false, '[7]'),
			(1, 1, 'copy', 1, 2, 'sent', '', true, '[7]'),
			(1, 1, 'copy', 1, 3, 'sent', '', false, '[0]'),
			(1, 1, 'copy', 1, 4, 'sent', 'marked_sent', true, NULL),
			(1, 1, 'copy', 1, 5, 'failed', 'given_up', true, NULL),
			(1, 1, 'copy', 1, 6, 'unknown', 'sender_died', false, NULL);
		INSERT INTO attempts (delivery_id, claimed_at, reason) VALUES (5, now(), 'timeout');
		INSERT INTO deliveries (bot_id, broadcast_id, kind, copy_id, chat_id, status, reason) VALUES
			(1, 1, 'delete', 1, 1, 'sent', ''), (1, 1, 'delete', 2, 2, 'sent', ''),
			(1, 1, 'delete', 3, 3, 'pending', ''), (1, 1, 'delete', 4, 4, 'failed', 'no_message_id')`).Error)
	require.NoError(t, db.Migrate(t.Context()))

	store := broadcast.NewStore(db, installation.ChatKey{})
	b, err := store.Get(t.Context(), operator, 1)
	require.NoError(t, err)
	require.Equal(t, outbox.Counts{Total: 6, Sent: 4, Failed: 1, Unknown: 1}, b.Counts)
	require.Equal(t, outbox.Counts{Total: 7, Sent: 2, Failed: 5}, b.AmendmentProgress().Counts)
	require.Equal(t, broadcast.AmendmentWithExceptions, b.AmendmentProgress().State)
	pruned, err := store.Get(t.Context(), operator, 2)
	require.NoError(t, err)
	require.Equal(t, outbox.Counts{Total: 1, Failed: 1}, pruned.AmendmentProgress().Counts)

	var chatKey installation.ChatKey
	_, err = outbox.NewStore(db, chatKey, outbox.Limits{}).Decide(t.Context(), operator, outbox.DecisionRequest{Selection: outbox.Selection{DeliveryID: 5}, Decision: outbox.Undo})
	require.NoError(t, err)
	undone, err := outbox.CopyTo(db.With(t.Context()), 1, 5)
	require.NoError(t, err)
	require.Equal(t, outbox.Unknown, undone.Status)
	require.Equal(t, outbox.ReasonTimeout, undone.Reason)
}
