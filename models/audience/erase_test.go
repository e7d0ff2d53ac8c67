package audience_test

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
)

func TestEveryTableThatHoldsAChatIsListed(t *testing.T) {
	f := setup(t)
	var holding []string
	require.NoError(t, f.tx.Raw(`
		SELECT DISTINCT table_name FROM information_schema.columns
		WHERE table_schema = 'public' AND column_name ~ '(chat|subscriber|delivery)_ids?$'`).Scan(&holding).Error)
	assert.Subset(t, audience.ChatTables(), holding, "add the table to chatTables, with its erasure and its export")
}

// tablesWith returns the tables in which some row, as text, matches a pattern.
func (f fixture) tablesWith(pattern string) (found []string) {
	f.t.Helper()
	var tables []string
	require.NoError(f.t, f.tx.Raw(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`).Scan(&tables).Error)
	for _, table := range tables {
		var has bool
		require.NoError(f.t, f.tx.Raw(`SELECT EXISTS (SELECT FROM `+table+` t WHERE t::text ~* ?)`, pattern).Scan(&has).Error)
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
			f := setup(t)
			for _, plan := range []string{"secret-old", "secret-new"} {
				_, err := f.Put(t.Context(), operator, botID, group, audience.Changes{
					Topics: &[]string{"news"}, Consent: "Form", Username: new("Secret_Group"), Attributes: audience.Attributes{"plan": plan},
				})
				require.NoError(t, err)
			}
			f.load("chat_id\n12\n@secret_group\n")
			draft := "chat_id,note\n13,of another\n-5100000077,secret draft\n"
			_, err := f.CreateImport(t.Context(), operator, botID, audience.Upload{Topic: "news", Consent: "Form", File: strings.NewReader(draft), Draft: true})
			require.NoError(t, err)
			f.broadcast(map[int64]string{group: "sent"})
			f.exec(`UPDATE deliveries SET placeholder_values = '{"attr.plan": "secret-old"}'`)
			f.exec(`INSERT INTO attempts (delivery_id, claimed_at, reason, description) SELECT id, now(), 'x', 'secret' FROM deliveries`)
			f.exec(`INSERT INTO deliveries (bot_id, chat_id, kind, key, message) VALUES (1, ?, 'direct', 'direct:secret', '{"text": "secret receipt"}')`, group)
			f.exec(`INSERT INTO updates (bot_id, update_id, chat_id, sent_at, error, payload) VALUES
				(1, 1, ?, now(), 'secret', 'secret'), (1, 2, -7, now(), 'failed', '{"from": {"id": -5100000077}}')`, group)
			f.exec(`UPDATE broadcasts SET amend_cursor = ?`, group)
			f.exec(`INSERT INTO chat_rests VALUES (1, ?, now())`, group)
			f.exec(`INSERT INTO test_accounts VALUES (1, ?)`, group)
			f.exec(`INSERT INTO alert_rules (chat_id, via_bot_id, events) VALUES (?, 1, '[]')`, group)
			require.NoError(t, audience.MoveChat(f.tx, botID, group, supergroup))
			require.Subset(t, append(f.tablesWith(trace), "subscriptions"), audience.ChatTables(), "give the new table a row here")

			holding, _, err := f.ExportPerson(t.Context(), operator, botID, asked, audience.EveryBot)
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

			f.erase(asked)
			assert.Empty(t, f.tablesWith(trace))
			assert.Zero(t, f.count(`blob_chunks WHERE position('secret' IN data) > 0`))
			assert.EqualValues(t, 1, f.count(`subscriptions`))
			assert.EqualValues(t, 2, f.count(`deliveries`))
			f.load("-5100000077\n-1005100000088\n")
			assert.EqualValues(t, 1, f.count(`subscribers`))
		})
	}
}

func TestErasureReachesAShiftedRowAndAFilesName(t *testing.T) {
	f := setup(t)
	f.load("name,chat_id\nAnn,5100000011\nSecret, Secretson,5100000077\n")
	f.exec(`UPDATE imports SET file_name = 'ticket-5100000077.csv'`)
	require.EqualValues(t, 1, f.count(`import_rejections`))
	f.erase(5100000077)
	assert.Empty(t, f.tablesWith(`5100000077|secret`))
}

func TestErasedGroupStaysOutAsASupergroup(t *testing.T) {
	f := setup(t)
	f.erase(-11)
	require.NoError(t, audience.MoveChat(f.tx, botID, -11, -10011))
	f.load("-11\n-10011\n")
	result, err := f.Put(t.Context(), operator, botID, -10011, audience.Changes{Topics: &[]string{"news"}, Consent: "Form"})
	require.NoError(t, err)
	assert.Equal(t, audience.AbsenceErased, result.StayedOut.Reason)
	assert.Zero(t, f.count(`subscribers`))

	f.edit(-10011, nil, join)
	assert.Equal(t, []string{"news"}, f.chat(-10011).Topics)
	assert.Zero(t, f.count(`erased_chats`))
}

func TestErasureInTheSandboxSparesARealPersonWithTheSameID(t *testing.T) {
	f := setup(t)
	f.exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates, sandbox) VALUES (2, 'sandbox_bot', '', 'off', true)`)
	f.edit(11, nil, join)
	_, err := f.Erase(t.Context(), operator, 2, 11, audience.EveryBot)
	require.NoError(t, err)
	assert.Equal(t, []string{"news"}, f.chat(11).Topics)
}

func TestReplayedErasureSparesOnlyWhatCameAfterIt(t *testing.T) {
	f := setup(t)
	const gone, returnedSince, returnedInReplay, stranger = 11, 12, 13, 14
	f.load("chat_id,first_name\n11,Old\n13,Old\n")
	erasedAt := f.now()
	f.edit(returnedSince, nil, func(e *audience.Editor) { e.Join(offers); e.ChooseLanguage("ja") })
	require.NoError(t, f.db.Tx(t.Context(), func(tx *gorm.DB) error {
		require.NoError(t, f.RecordConsent(tx, botID, returnedInReplay, offers, erasedAt.Add(time.Millisecond)))
		for range 2 {
			for _, chatID := range []int64{gone, returnedSince, returnedInReplay, stranger} {
				_, err := f.EraseAsOf(tx, botID, chatID, erasedAt)
				require.NoError(t, err)
			}
		}
		return nil
	}))
	assert.Zero(t, f.count(`subscribers WHERE first_name = 'Old'`))
	assert.Equal(t, "ja", f.chat(returnedSince).Language)

	f.load("11\n12\n13\n14\n")
	assert.Empty(t, f.members(everyone, f.now()))
	assert.Equal(t, []int64{returnedSince, returnedInReplay}, f.members(audience.Definition{Topic: "offers"}, f.now()))
	_, err := audience.FindSubscriber(f.tx, botID, gone)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
}
