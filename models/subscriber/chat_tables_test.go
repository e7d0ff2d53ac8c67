package subscriber_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/retention"
	"example.com/sluice/models/subscriber"
)

const knownGroup, itsSupergroup = -5100000077, -1005100000088

func TestEveryTableThatHoldsAChatIsListed(t *testing.T) {
	f := peopletest.New(t)
	var holding, listed []string
	require.NoError(t, f.Tx.Raw(`
		SELECT DISTINCT table_name FROM information_schema.columns
		WHERE table_schema = 'public' AND column_name ~ '(^|_)(chat|subscriber|delivery)(_ids?)?$'`).Scan(&holding).Error)
	for _, table := range subscriber.ChatTables() {
		listed = append(listed, table.Name)
		assert.True(t, table.Complete, "say what an erasure, an export, a move and retention do with %s", table.Name)
	}
	assert.Subset(t, listed, holding, "add the table to chatTables")
}

// withKnownGroup returns a database that knows knownGroup in every way.
func withKnownGroup(t *testing.T) peopletest.Fixture {
	t.Helper()
	f := peopletest.New(t)
	for _, plan := range []string{"secret-old", "secret-new"} {
		_, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, knownGroup, subscriber.Changes{
			Topics: &[]string{"news"}, Consent: "Form", Username: new("Secret_Group"), Attributes: subscriber.Attributes{"plan": plan},
		})
		require.NoError(t, err)
	}
	f.Load("chat_id\n12\n@secret_group\n")
	f.Load("chat_id\n-5100000077\n")
	draft := "chat_id,note\n13,of another\n-5100000077,secret draft\n"
	_, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{Topic: "news", Consent: "Form", File: strings.NewReader(draft), Draft: true})
	require.NoError(t, err)
	f.Broadcast(map[int64]string{knownGroup: "sent"})
	f.Exec(`UPDATE deliveries SET placeholder_values = '{"attr.plan": "secret-old"}'`)
	f.Exec(`INSERT INTO attempts (delivery_id, claimed_at, reason, description) SELECT id, now(), 'x', 'secret' FROM deliveries`)
	f.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, key, message) VALUES (1, ?, 'direct', 'direct:secret', '{"text": "secret receipt"}')`, knownGroup)
	f.Exec(`UPDATE deliveries SET request = '{"text": "secret {{first_name}}"}' WHERE kind = 'direct'`)
	f.Exec(`WITH b AS (INSERT INTO blobs DEFAULT VALUES RETURNING id)
		INSERT INTO media_files (blob_id, kind, name, content_type, size) SELECT id, 'document', 'secret.pdf', 'application/pdf', 1 FROM b`)
	f.Exec(`INSERT INTO delivery_media SELECT id, 1 FROM deliveries WHERE kind = 'direct'`)
	f.Exec(`INSERT INTO updates (bot_id, update_id, chat_id, sent_at, error, payload) VALUES
				(1, 1, ?, now(), 'secret', 'secret'), (1, 2, -7, now(), 'failed', '{"from": {"id": -5100000077}}')`, knownGroup)
	f.Exec(`INSERT INTO sheets (bot_id, attached_at) VALUES (1, now())`)
	f.Exec(`INSERT INTO sheet_rows (sheet_id, line, chat_id, omission, cells) VALUES
				(1, 2, ?, '', '{"code": "secret code"}'), (1, 3, ?, 'repeated', NULL), (1, 4, 13, '', '{"code": "of another"}')`, knownGroup, knownGroup)
	f.Exec(`UPDATE broadcasts SET amend_cursor = ?, sheet_id = 1`, knownGroup)
	f.Exec(`INSERT INTO answers (bot_id, broadcast_id, chat_id, since, key) SELECT 1, id, ?, now(), 'secret' FROM broadcasts`, knownGroup)
	f.Exec(`INSERT INTO conversations (bot_id, chat_id) VALUES (1, ?)`, knownGroup)
	f.Exec(`INSERT INTO inbox_messages (bot_id, chat_id, direction, text, file_id) VALUES (1, ?, 'in', 'secret question', 'secret file')`, knownGroup)
	f.Exec(`INSERT INTO chat_rests VALUES (1, ?, now())`, knownGroup)
	f.Exec(`INSERT INTO test_accounts VALUES (1, ?)`, knownGroup)
	f.Exec(`INSERT INTO alert_rules (chat_id, via_bot_id, events) VALUES (?, 1, '[]')`, knownGroup)
	f.Exec(`INSERT INTO retimings (broadcast_id, onward, position) SELECT b.id, false, s.id FROM broadcasts b, subscribers s`)
	f.Exec(`WITH t AS (INSERT INTO taggings (bot_id, add_tags, remove_tags, chosen, started_by) VALUES (1, '[]', '[]', '{}', 'operator') RETURNING id)
		INSERT INTO tagging_parts (tagging_id, add_tags, remove_tags, subscriber_ids) SELECT id, '[]', '[]', ARRAY(SELECT id FROM subscribers) FROM t`)
	f.Erase(14)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -15, -10015))
	for _, table := range subscriber.ChatTables() {
		require.NotZero(t, f.Count(table.Name), "give %s a row here", table.Name)
	}
	return f
}

// readChatTables returns the rows of each listed table, as text.
func readChatTables(f peopletest.Fixture) map[string][]string {
	f.T.Helper()
	tables := map[string][]string{}
	for _, table := range subscriber.ChatTables() {
		var rows []string
		require.NoError(f.T, f.Tx.Raw(`SELECT t::text FROM `+table.Name+` t ORDER BY 1`).Scan(&rows).Error)
		tables[table.Name] = rows
	}
	return tables
}

// A move does the most when both ids have a subscriber, and the two are merged.
func TestAMoveDoesWithEachTableWhatTheListSays(t *testing.T) {
	f := withKnownGroup(t)
	f.Edit(knownGroup, nil, func(e *subscriber.Editor) { e.Leave(peopletest.Offers) })
	f.Edit(itsSupergroup, nil, peopletest.Join)
	before := readChatTables(f)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, knownGroup, itsSupergroup))
	after := readChatTables(f)
	for _, table := range subscriber.ChatTables() {
		assert.Equal(t, table.FollowsChat, !slices.Equal(before[table.Name], after[table.Name]), table.Name)
	}

	var bySubscriber []string
	require.NoError(t, f.Tx.Raw(`SELECT table_name FROM information_schema.columns WHERE table_schema = 'public' AND column_name = 'subscriber_id'`).Scan(&bySubscriber).Error)
	for _, table := range bySubscriber {
		assert.Zero(t, f.Count(table+` WHERE subscriber_id NOT IN (SELECT id FROM subscribers)`), "a merge must hand over the rows of %s", table)
	}
}

func TestRetentionDoesWithEachTableWhatTheListSays(t *testing.T) {
	f := withKnownGroup(t)
	f.Exec(`UPDATE broadcasts SET status = 'completed', finished_at = now(), amend_cursor = NULL`)
	f.Exec(`UPDATE deliveries SET status = 'sent'`)
	before := readChatTables(f)
	// With a cutoff of tomorrow, every row is old.
	_, err := retention.NewPruner(f.DB, -1).Prune(t.Context())
	require.NoError(t, err)
	after := readChatTables(f)
	for _, table := range subscriber.ChatTables() {
		if table.Pruned {
			assert.Empty(t, after[table.Name], table.Name)
		} else {
			assert.GreaterOrEqual(t, len(after[table.Name]), len(before[table.Name]), table.Name)
		}
	}
}

// A group is the hardest case: its rows lie under two ids.
func TestExportAndErasureReachEveryListedTableUnderEitherID(t *testing.T) {
	const trace = `5100000077|5100000088|secret`
	for _, asked := range []int64{knownGroup, itsSupergroup} {
		t.Run(strconv.FormatInt(asked, 10), func(t *testing.T) {
			f := withKnownGroup(t)
			require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, knownGroup, itsSupergroup))
			traced := append(tablesWith(f, trace), "subscriptions", "delivery_media")
			for _, table := range subscriber.ChatTables() {
				if table.Part != "" || table.Erased {
					require.Contains(t, traced, table.Name, "give the group a row in it")
				}
			}

			data, _, err := f.Subscribers.ExportPerson(t.Context(), peopletest.Operator, peopletest.BotID, asked, subscriber.EveryBot)
			require.NoError(t, err)
			for _, table := range subscriber.ChatTables() {
				if table.Part != "" {
					assert.Contains(t, data.Records, table.Part)
				}
			}
			encoded, err := json.Marshal(data)
			require.NoError(t, err)
			assert.Contains(t, string(encoded), "secret-old")
			assert.Contains(t, string(encoded), "secret receipt")
			assert.Contains(t, string(encoded), "secret draft")
			assert.Contains(t, string(encoded), "secret code")
			assert.NotContains(t, string(encoded), "of another")

			f.Erase(asked)
			_, err = content.NewStore(f.DB).Sweep(t.Context())
			require.NoError(t, err)
			assert.Empty(t, tablesWith(f, trace))
			assert.Zero(t, f.Count(`blob_chunks WHERE position('secret' IN data) > 0`))
			assert.EqualValues(t, 1, f.Count(`subscriptions`))
			assert.EqualValues(t, 2, f.Count(`deliveries`))
			f.Load("-5100000077\n-1005100000088\n")
			assert.EqualValues(t, 1, f.Count(`subscribers`))
		})
	}
}
