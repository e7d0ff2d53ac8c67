package subscriber_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestReplayedOptOutReachesOnlyItsTopic(t *testing.T) {
	f := peopletest.New(t)
	const chatID = 9100015849
	f.Edit(chatID, nil, func(e *subscriber.Editor) {
		e.Join(peopletest.News)
		e.Join(peopletest.Offers)
	})
	replayLeaving := func(topicKey string) {
		at := f.Now().Add(time.Minute)
		choice := subscriber.PastChoice{
			Kind: subscriber.ChoiceLeft, Digest: installation.ChatKey{}.Digest(chatID), TopicKey: topicKey,
			At: at, Stamp: fmt.Sprintf(`{"date": %d, "left": true}`, at.Unix()),
		}
		require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
			_, err := f.Subscribers.Replay(tx, peopletest.BotID, []subscriber.PastChoice{choice})
			return err
		}))
	}

	replayLeaving("made-after-the-backup")
	assert.Equal(t, []string{"news", "offers"}, f.Chat(chatID).Topics)
	replayLeaving("offers")
	assert.Equal(t, []string{"news"}, f.Chat(chatID).Topics)
}

func TestReplayedErasureKeepsItsPlaceAmongUpdates(t *testing.T) {
	f := peopletest.New(t)
	const known, stranger, knownWhoStopped, strangerWhoStopped = 11, 12, 13, 14
	press := func(updateID, chatID int64, change func(*subscriber.Editor)) {
		f.Edit(chatID, &subscriber.Update{ID: updateID, ChatID: chatID}, change)
	}
	f.Exec(`INSERT INTO updates (bot_id, update_id, chat_id, sent_at) VALUES (?, 10, 99, now())`, peopletest.BotID)
	for _, chatID := range []int64{known, stranger, knownWhoStopped, strangerWhoStopped} {
		f.Erase(chatID)
	}
	press(20, knownWhoStopped, peopletest.Leave)
	press(21, strangerWhoStopped, peopletest.Leave)

	var lost []subscriber.PastChoice
	require.NoError(t, f.Tx.Raw(`SELECT CASE kind WHEN 'erased' THEN ?::int ELSE ? END AS kind, digest, at, stamp FROM journal_entries WHERE digest IS NOT NULL ORDER BY at`,
		subscriber.ChoiceErased, subscriber.ChoiceLeft).Scan(&lost).Error)
	f.Exec(`TRUNCATE erased_chats, updates`)
	f.Load("11\n13\n")
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		_, err := f.Subscribers.Replay(tx, peopletest.BotID, lost)
		return err
	}))

	for chatID, updateID := range map[int64]int64{known: 8, stranger: 9, knownWhoStopped: 18, strangerWhoStopped: 19} {
		press(updateID, chatID, peopletest.Join)
		assert.Zero(t, f.Count(fmt.Sprint(`subscribers WHERE chat_id = `, chatID)), chatID)
		press(updateID+100, chatID, peopletest.Join)
		assert.Equal(t, []string{"news"}, f.Chat(chatID).Topics, chatID)
	}
}

func TestErasureFromAnOlderJournalIsReplayedWithoutAStamp(t *testing.T) {
	f := peopletest.New(t)
	f.Erase(11)
	f.Erase(12)
	var lost []subscriber.PastChoice
	require.NoError(t, f.Tx.Raw(`SELECT ?::int AS kind, digest, at FROM journal_entries WHERE kind = 'erased'`, subscriber.ChoiceErased).Scan(&lost).Error)
	f.Exec(`TRUNCATE erased_chats`)
	f.Load("11\n")
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		_, err := f.Subscribers.Replay(tx, peopletest.BotID, lost)
		return err
	}))
	f.Load("11\n12\n")
	assert.Zero(t, f.Count(`subscribers`))
}
