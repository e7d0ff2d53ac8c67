package subscriber_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

const inThreadSeven = `subscriptions WHERE active AND thread = '{"id": 7}'`

func joinInThreadSeven(e *subscriber.Editor) { e.JoinIn(peopletest.News, subscriber.Thread{ID: 7}) }

func TestMergedGroupKeepsTheSupergroupsThreadWhicheverRowIsOlder(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(-11, nil, peopletest.Join)
	f.Edit(-10011, nil, joinInThreadSeven)
	f.Edit(-10012, nil, joinInThreadSeven)
	f.Edit(-12, nil, peopletest.Join)
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -12, -10012))
	assert.EqualValues(t, 2, f.Count(inThreadSeven))
	assert.EqualValues(t, 2, f.Count(`subscriptions`))
}

func TestImportLeavesAThreadAlone(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(-10011, nil, joinInThreadSeven)
	f.Load("-10011\n")
	assert.EqualValues(t, 1, f.Count(inThreadSeven))
}

func TestReplayOfTheJournalBringsAThreadBack(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(11, nil, peopletest.Leave)
	f.Edit(11, nil, joinInThreadSeven)
	choice := subscriber.PastChoice{Kind: subscriber.ChoiceReturned, Digest: installation.ChatKey{}.Digest(11), TopicKey: "news", At: time.Now()}
	require.NoError(t, f.Tx.Raw(`SELECT stamp FROM journal_entries WHERE kind = 'returned'`).Scan(&choice.Stamp).Error)
	f.Exec(`WITH forgotten AS (UPDATE subscribers SET choices = '{}') DELETE FROM subscriptions`)

	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		_, err := f.Subscribers.Replay(tx, peopletest.BotID, []subscriber.PastChoice{choice})
		return err
	}))
	assert.EqualValues(t, 1, f.Count(inThreadSeven))
}

func TestReplayedErasureKeepsTheThreadOfALaterSubscription(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(11, nil, func(*subscriber.Editor) {})
	erasedAt := f.Now()
	f.Edit(11, nil, joinInThreadSeven)
	require.NoError(t, f.DB.Tx(t.Context(), func(tx *gorm.DB) error {
		_, err := f.Subscribers.EraseAsOf(tx, peopletest.BotID, 11, erasedAt)
		return err
	}))
	assert.EqualValues(t, 1, f.Count(inThreadSeven))
}
