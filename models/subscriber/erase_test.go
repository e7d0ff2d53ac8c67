package subscriber_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestEveryTableThatHoldsAChatIsListed(t *testing.T) {
	f := peopletest.New(t)
	var holding []string
	require.NoError(t, f.Tx.Raw(`
		SELECT DISTINCT table_name FROM information_schema.columns
		WHERE table_schema = 'public' AND column_name ~ '(chat|subscriber|delivery)_ids?$'`).Scan(&holding).Error)
	assert.Subset(t, subscriber.ChatTables(), holding, "add the table to chatTables, with its erasure and its export")
}

// tablesWith returns the tables in which some row, as text, matches a pattern.
func tablesWith(f peopletest.Fixture, pattern string) (found []string) {
	f.T.Helper()
	var tables []string
	require.NoError(f.T, f.Tx.Raw(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`).Scan(&tables).Error)
	for _, table := range tables {
		var has bool
		require.NoError(f.T, f.Tx.Raw(`SELECT EXISTS (SELECT FROM `+table+` t WHERE t::text ~* ?)`, pattern).Scan(&has).Error)
		if has {
			found = append(found, table)
		}
	}
	return found
}

// A group is the hardest case: its rows lie under two ids.
func TestExportAndErasureReachEveryListedTableUnderEitherID(t *testing.T) {
	const group, supergroup, trace = -5100000077, -1005100000088, `5100000077|5100000088|secret`
	for _, asked := range []int64{group, supergroup} {
		t.Run(strconv.FormatInt(asked, 10), func(t *testing.T) {
			f := peopletest.New(t)
			for _, plan := range []string{"secret-old", "secret-new"} {
				_, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, group, subscriber.Changes{
					Topics: &[]string{"news"}, Consent: "Form", Username: new("Secret_Group"), Attributes: subscriber.Attributes{"plan": plan},
				})
				require.NoError(t, err)
			}
			f.Load("chat_id\n12\n@secret_group\n")
			draft := "chat_id,note\n13,of another\n-5100000077,secret draft\n"
			_, err := f.Imports.Create(t.Context(), peopletest.Operator, peopletest.BotID, importer.Upload{Topic: "news", Consent: "Form", File: strings.NewReader(draft), Draft: true})
			require.NoError(t, err)
			f.Broadcast(map[int64]string{group: "sent"})
			f.Exec(`UPDATE deliveries SET placeholder_values = '{"attr.plan": "secret-old"}'`)
			f.Exec(`INSERT INTO attempts (delivery_id, claimed_at, reason, description) SELECT id, now(), 'x', 'secret' FROM deliveries`)
			f.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, key, message) VALUES (1, ?, 'direct', 'direct:secret', '{"text": "secret receipt"}')`, group)
			f.Exec(`INSERT INTO updates (bot_id, update_id, chat_id, sent_at, error, payload) VALUES
				(1, 1, ?, now(), 'secret', 'secret'), (1, 2, -7, now(), 'failed', '{"from": {"id": -5100000077}}')`, group)
			f.Exec(`UPDATE broadcasts SET amend_cursor = ?`, group)
			f.Exec(`INSERT INTO chat_rests VALUES (1, ?, now())`, group)
			f.Exec(`INSERT INTO test_accounts VALUES (1, ?)`, group)
			f.Exec(`INSERT INTO alert_rules (chat_id, via_bot_id, events) VALUES (?, 1, '[]')`, group)
			require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, group, supergroup))
			require.Subset(t, append(tablesWith(f, trace), "subscriptions"), subscriber.ChatTables(), "give the new table a row here")

			holding, _, err := f.Subscribers.ExportPerson(t.Context(), peopletest.Operator, peopletest.BotID, asked, subscriber.EveryBot)
			require.NoError(t, err)
			assert.Subset(t, slices.Collect(maps.Keys(holding.Records)), []string{
				"profile", "subscriptions", "earlier_details", "messages", "attempts", "moves", "updates",
				"test_accounts", "alert_rules", "audit_log", "rejected_rows",
			})
			encoded, err := json.Marshal(holding)
			require.NoError(t, err)
			assert.Contains(t, string(encoded), "secret-old")
			assert.Contains(t, string(encoded), "secret receipt")
			assert.Contains(t, string(encoded), "secret draft")
			assert.NotContains(t, string(encoded), "of another")

			f.Erase(asked)
			assert.Empty(t, tablesWith(f, trace))
			assert.Zero(t, f.Count(`blob_chunks WHERE position('secret' IN data) > 0`))
			assert.EqualValues(t, 1, f.Count(`subscriptions`))
			assert.EqualValues(t, 2, f.Count(`deliveries`))
			f.Load("-5100000077\n-1005100000088\n")
			assert.EqualValues(t, 1, f.Count(`subscribers`))
		})
	}
}

func TestErasureReachesAShiftedRowAndAFilesName(t *testing.T) {
	f := peopletest.New(t)
	f.Load("name,chat_id\nAnn,5100000011\nSecret, Secretson,5100000077\n")
	f.Exec(`UPDATE imports SET file_name = 'ticket-5100000077.csv'`)
	require.EqualValues(t, 1, f.Count(`import_rejections`))
	f.Erase(5100000077)
	assert.Empty(t, tablesWith(f, `5100000077|secret`))
}

func TestErasedGroupStaysOutAsASupergroup(t *testing.T) {
	f := peopletest.New(t)
	f.Erase(-11)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))
	f.Load("-11\n-10011\n")
	result, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, -10011, subscriber.Changes{Topics: &[]string{"news"}, Consent: "Form"})
	require.NoError(t, err)
	assert.Equal(t, subscriber.AbsenceErased, result.StayedOut.Reason)
	assert.Zero(t, f.Count(`subscribers`))

	f.Edit(-10011, nil, peopletest.Join)
	assert.Equal(t, []string{"news"}, f.Chat(-10011).Topics)
	assert.Zero(t, f.Count(`erased_chats`))
}

func TestErasureInTheSandboxSparesARealPersonWithTheSameID(t *testing.T) {
	f := peopletest.New(t)
	f.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates, sandbox) VALUES (2, 'sandbox_bot', '', 'off', true)`)
	f.Edit(11, nil, peopletest.Join)
	_, err := f.Subscribers.Erase(t.Context(), peopletest.Operator, 2, 11, subscriber.EveryBot)
	require.NoError(t, err)
	assert.Equal(t, []string{"news"}, f.Chat(11).Topics)
}

func TestReplayedErasureSparesOnlyWhatCameAfterIt(t *testing.T) {
	f := peopletest.New(t)
	const gone, returnedSince, returnedInReplay, stranger = 11, 12, 13, 14
	f.Load("chat_id,first_name\n11,Old\n13,Old\n")
	erasedAt := f.Now()
	f.Edit(returnedSince, nil, func(e *subscriber.Editor) { e.Join(peopletest.Offers); e.ChooseLanguage("ja") })
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		require.NoError(t, f.Subscribers.RecordConsent(tx, peopletest.BotID, returnedInReplay, peopletest.Offers, erasedAt.Add(time.Millisecond)))
		for range 2 {
			for _, chatID := range []int64{gone, returnedSince, returnedInReplay, stranger} {
				_, err := f.Subscribers.EraseAsOf(tx, peopletest.BotID, chatID, erasedAt)
				require.NoError(t, err)
			}
		}
		return nil
	}))
	assert.Zero(t, f.Count(`subscribers WHERE first_name = 'Old'`))
	assert.Equal(t, "ja", f.Chat(returnedSince).Language)

	f.Load("11\n12\n13\n14\n")
	assert.Empty(t, f.Members(peopletest.Everyone, f.Now()))
	assert.Equal(t, []int64{returnedSince, returnedInReplay}, f.Members(audience.Definition{Topic: "offers"}, f.Now()))
	_, err := subscriber.Find(f.Tx, peopletest.BotID, gone)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
}
