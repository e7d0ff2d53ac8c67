package subscriber_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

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

func TestExportOfAnErasedPersonHasTheErasureAndALaterOptOut(t *testing.T) {
	f := peopletest.New(t)
	export := func() subscriber.PersonalData {
		data, _, err := f.Subscribers.ExportPerson(t.Context(), peopletest.Operator, peopletest.BotID, 11, subscriber.EveryBot)
		require.NoError(t, err)
		return data
	}
	before := f.Now()
	f.Erase(11)
	f.Exec(`INSERT INTO deliveries (bot_id, chat_id, kind, key, message) VALUES (1, 11, 'direct', 'direct:receipt', '{"text": "Receipt"}')`)
	assert.WithinRange(t, export().ErasedAt, before, f.Now())
	assert.Zero(t, export().OptedOutAt)

	optedOutAt := f.Now()
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		return f.Subscribers.RecordOptOut(tx, peopletest.BotID, 11, subscriber.EveryTopic, optedOutAt)
	}))
	assert.Equal(t, optedOutAt.UTC(), export().OptedOutAt)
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
		require.NoError(t, f.Subscribers.RecordConsent(tx, peopletest.BotID, returnedInReplay, peopletest.Offers, subscriber.Thread{}, erasedAt.Add(time.Millisecond)))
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
