package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// millionInFirstRelease adds made-up people to the stored database of v0.1, and a copy of its finished
// broadcast for each. It has what migrations must read or rewrite: everyone subscribed by their own
// choice, one in ten has left again, one copy in a hundred is in doubt, and one has failed.
const millionInFirstRelease = `
	INSERT INTO subscribers (bot_id, chat_id, first_name, language, attributes, choices)
	SELECT 1, 5000000000 + n, 'Reader ' || n, 'en', '{"plan": "free"}', jsonb_build_object('reach', stamp, 'profile', stamp, 'topic 1', stamp)
	FROM generate_series(1, 1000000) n, jsonb_build_object('date', 1798276167, 'update', n) stamp;

	INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, id, chat_id % 10 <> 0 FROM subscribers WHERE chat_id > 5000000000;

	INSERT INTO subscriber_events (subscriber_id, topic_id, kind, source)
	SELECT id, 1, 'subscribed', 'button' FROM subscribers WHERE chat_id > 5000000000
	UNION ALL
	SELECT id, 1, 'unsubscribed', 'command' FROM subscribers WHERE chat_id > 5000000000 AND chat_id % 10 = 0;

	INSERT INTO deliveries (bot_id, chat_id, broadcast_id, kind, version, language, attempts, claimed_at, status, reason, may_have_arrived, message_ids)
	SELECT 1, 5000000000 + n, 1, 'copy', 1, 'en', 1, now(),
		CASE n % 100 WHEN 0 THEN 'unknown' WHEN 1 THEN 'failed' ELSE 'sent' END,
		CASE n % 100 WHEN 0 THEN 'timeout' WHEN 1 THEN 'blocked' ELSE '' END,
		n % 100 = 0, CASE WHEN n % 100 > 1 THEN jsonb_build_array(n) END
	FROM generate_series(1, 1000000) n;

	ANALYZE`

// benchUpgrade times the first command of this release on a large database of the first one.
func benchUpgrade(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	site.backstage().exec(`DROP SCHEMA public CASCADE; CREATE SCHEMA public`)
	site.loadRelease("v0.1")
	site.backstage().exec(millionInFirstRelease)
	const copies = `SELECT count(*) FROM deliveries WHERE kind = 'copy'`
	before := query[int](site.backstage(), copies)

	migration := site.spawn("token", "create", "--name", "after the upgrade", "--role", "support")
	took := timed(func() { waitUpTo(b, benchPatience, "the migration", func() bool { return !migration.running() }) })
	require.Zero(b, migration.wait(), migration.log())

	require.Equal(b, before, query[int](site.backstage(), copies))
	require.Equal(b, before, query[int](site.backstage(), `SELECT sum(n) FROM tallies WHERE kind = 'copy'`))
	table.note("Migrate a database of v0.1 with 1,000,000 subscribers and 1,000,000 deliveries", "%.1f s", took.Seconds())
}
