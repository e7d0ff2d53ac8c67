package subscriber_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/web/localdb/dbtest"
)

func TestNeverSubscribedIsToldFromLeftAndRemoved(t *testing.T) {
	f := peopletest.New(t)
	var updateID int64
	saysAtOnce := func(chatID int64, changes ...func(*subscriber.Editor)) {
		require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
			locked, err := f.Subscribers.LockChats(tx, peopletest.BotID, []int64{chatID})
			require.NoError(t, err)
			for _, change := range changes {
				updateID++
				require.NoError(t, locked.Edit(chatID, subscriber.Origin{Source: subscriber.SourceButton, Update: &subscriber.Update{ID: updateID}}, func(e *subscriber.Editor) error {
					change(e)
					return nil
				}))
			}
			return locked.Save()
		}))
	}
	says := func(chatID int64, changes ...func(*subscriber.Editor)) {
		for _, change := range changes {
			saysAtOnce(chatID, change)
		}
	}
	putTopics := func(chatID int64, topics ...string) {
		_, err := f.Subscribers.Put(t.Context(), peopletest.Operator, peopletest.BotID, chatID, subscriber.Changes{Topics: new(append([]string{}, topics...)), Consent: "Form"})
		require.NoError(t, err)
	}
	chats, stop := (*subscriber.Editor).Wrote, (*subscriber.Editor).LeaveAll

	says(11, chats)
	says(12, chats, stop, stop)
	says(13, peopletest.Leave)
	says(21, peopletest.Join, stop)
	says(22, peopletest.Join, peopletest.Leave)
	saysAtOnce(23, peopletest.Join, peopletest.Leave)
	says(26, peopletest.Leave)
	saysAtOnce(26, peopletest.Join, peopletest.Leave)
	f.Load("chat_id,status\n24,unsubscribed\n31,active\n")
	f.Edit(25, nil, stop)
	putTopics(31)
	says(41, chats, peopletest.Block)

	for status, want := range map[subscriber.Status][]int64{
		subscriber.StatusNeverSubscribed: {11, 12, 13},
		subscriber.StatusLeft:            {21, 22, 23, 24, 25, 26},
		subscriber.StatusRemoved:         {31},
		subscriber.StatusUnsubscribed:    {11, 12, 13, 21, 22, 23, 24, 25, 26, 31},
	} {
		page, err := f.Subscribers.List(t.Context(), peopletest.Operator, peopletest.BotID, subscriber.Filter{Status: status}, models.PageRequest{})
		require.NoError(t, err)
		var got []int64
		for _, chat := range page.Items {
			got = append(got, chat.ChatID)
			assert.Equal(t, subscriber.StatusUnsubscribed, chat.Status)
			assert.Contains(t, []subscriber.Status{chat.StatusDetail, chat.Status}, status)
		}
		assert.ElementsMatch(t, want, got, status)
	}
	assert.Equal(t, subscriber.Totals{Unsubscribed: 10, NeverSubscribed: 3, Left: 6, Removed: 1, Blocked: 1}, readTotals(f))

	removed := f.Chat(31)
	f.Edit(31, nil, stop)
	assert.Equal(t, subscriber.StatusLeft, f.Chat(31).StatusDetail)
	assert.True(t, f.Chat(31).UpdatedAt.After(removed.UpdatedAt), "a script that keeps a copy hears of it")
}

// The migration writes the rows of whichever kind is rarer.
func TestAnUpgradeTellsWhoNeverSubscribed(t *testing.T) {
	t.Parallel()
	const beforeSources = 47
	for _, removed := range []int64{1, 3} {
		db := dbtest.Open(t, dbtest.EmptyURL(t))
		require.NoError(t, db.Tx(t.Context(), func(tx *gorm.DB) error { return models.MigrateWithin(tx, beforeSources) }))
		f := peopletest.On(t, db)
		f.Exec(`INSERT INTO subscribers (bot_id, chat_id) SELECT 1, generate_series(1, 5)`)
		f.Exec(`INSERT INTO subscriptions (topic_id, subscriber_id, active) SELECT 1, id, id = 5 FROM subscribers WHERE id <= ? OR id = 5`, removed)
		f.Exec(`INSERT INTO subscriber_events (subscriber_id, topic_id, kind, source) SELECT subscriber_id, 1, 'unsubscribed', 'api' FROM subscriptions WHERE NOT active`)
		require.NoError(t, db.Migrate(t.Context()))

		f.Edit(5, nil, peopletest.Leave)
		f.Edit(6, nil, (*subscriber.Editor).Wrote)
		assert.Equal(t, subscriber.Totals{Unsubscribed: 6, NeverSubscribed: 5 - removed, Left: 1, Removed: removed}, readTotals(f))
	}
}
