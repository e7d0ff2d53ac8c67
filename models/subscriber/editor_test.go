package subscriber_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/internal/peopletest"
	"example.com/sluice/models/subscriber"
)

func TestAnOlderUpdateNeverOverridesANewerChoice(t *testing.T) {
	f := peopletest.New(t)
	now := f.Now().Unix()
	const press, month = 0, 30 * 24 * 3600
	type step struct {
		id, date int64
		change   func(*subscriber.Editor)
	}
	stop := (*subscriber.Editor).LeaveAll
	for i, test := range []struct {
		name          string
		first, second step
		want          subscriber.Status
	}{
		{"LateJoin", step{2, now, peopletest.Leave}, step{1, now - 5, peopletest.Join}, subscriber.StatusUnsubscribed},
		{"LateJoinAfterStop", step{2, now, stop}, step{1, now - 5, peopletest.Join}, subscriber.StatusUnsubscribed},
		{"LateStop", step{2, now, peopletest.Join}, step{1, now - 5, stop}, subscriber.StatusActive},
		{"EqualDatesInOrder", step{1, now, peopletest.Join}, step{2, now, peopletest.Leave}, subscriber.StatusUnsubscribed},
		{"EqualDatesOutOfOrder", step{2, now, peopletest.Leave}, step{1, now, peopletest.Join}, subscriber.StatusUnsubscribed},
		{"IDsRestartLower", step{900, now - month, peopletest.Join}, step{3, now, peopletest.Leave}, subscriber.StatusUnsubscribed},
		{"PressAfterIDsRestart", step{900, now - month, peopletest.Join}, step{3, press, peopletest.Leave}, subscriber.StatusUnsubscribed},
		{"PressInABacklog", step{1, press, peopletest.Join}, step{2, now - 100, peopletest.Leave}, subscriber.StatusUnsubscribed},
		{"LatePress", step{2, now - 100, peopletest.Leave}, step{1, press, peopletest.Join}, subscriber.StatusUnsubscribed},
		{"LateUnblock", step{2, now, peopletest.Block}, step{1, now - 5, peopletest.Unblock}, subscriber.StatusBlocked},
		{"LateBlock", step{2, now, (*subscriber.Editor).Wrote}, step{1, now - 5, peopletest.Block}, subscriber.StatusUnsubscribed},
	} {
		chatID := int64(i + 1)
		for _, s := range []step{test.first, test.second} {
			f.Edit(chatID, &subscriber.Update{ID: s.id, Date: s.date}, s.change)
		}
		assert.Equal(t, test.want, f.Chat(chatID).Status, test.name)
	}
}

func TestSupportsOptOutBeatsEarlierUpdatesOnly(t *testing.T) {
	f := peopletest.New(t)
	now := f.Now().Unix()
	f.Edit(1, &subscriber.Update{ID: 7, Date: now}, peopletest.Join)
	person, err := f.Subscribers.Unsubscribe(t.Context(), peopletest.Support, peopletest.BotID, 1, "")
	require.NoError(t, err)
	assert.Empty(t, person.Topics)
	assert.EqualValues(t, 1, f.Count(`audit_entries WHERE action = 'subscriber.unsubscribe' AND chat_id = 1 AND actor = 'support'`))

	f.Edit(1, &subscriber.Update{ID: 6, Date: now - 60}, peopletest.Join)
	assert.Empty(t, f.Chat(1).Topics)
	f.Edit(1, &subscriber.Update{ID: 8, Date: f.Now().Unix()}, peopletest.Join)
	assert.Equal(t, []string{"news"}, f.Chat(1).Topics)
}

func TestChosenOutranksImportedOutranksInferred(t *testing.T) {
	f := peopletest.New(t)
	appIn := func(language string) func(*subscriber.Editor) {
		return func(e *subscriber.Editor) {
			e.Observe(subscriber.Profile{Type: subscriber.Private, FirstName: "Live", Language: language})
		}
	}
	f.Edit(1, nil, appIn("en"))
	f.Edit(1, nil, appIn("fr"))
	assert.Equal(t, "fr", f.Chat(1).Language)

	const file = "chat_id,first_name,language,timezone,quiet_hours\n1,Stale,de,Europe/Berlin,22:00-08:00\n"
	f.Load(file)
	f.Edit(1, nil, appIn("en"))
	assert.Equal(t, "de", f.Chat(1).Language)

	f.Edit(1, nil, func(e *subscriber.Editor) {
		e.ChooseLanguage("ja")
		e.ChooseTimezone("Asia/Tokyo")
		e.ChooseQuietHours("off")
	})
	f.Edit(1, nil, appIn("en"))
	f.Load(file)
	got := f.Chat(1)
	assert.Equal(t, []string{"Live", "ja", "Asia/Tokyo", "off"}, []string{got.FirstName, got.Language, got.Timezone, got.QuietHours})
}

func TestUnblockingKeepsAnOptOut(t *testing.T) {
	f := peopletest.New(t)
	for _, change := range []func(*subscriber.Editor){peopletest.Join, peopletest.Join, peopletest.Leave, peopletest.Block, peopletest.Unblock} {
		f.Edit(1, nil, change)
	}
	assert.Equal(t, subscriber.StatusUnsubscribed, f.Chat(1).Status)
	history, err := subscriber.History(f.Tx, peopletest.BotID, 1)
	require.NoError(t, err)
	var told []string
	for _, entry := range history {
		told = append(told, entry.Summary().String())
	}
	assert.Equal(t, []string{"Can be reached again", "Blocked or removed the bot", "Unsubscribed from news", "Subscribed to news"}, told)
}

func TestMarkUndeliverableSparesChatsThatCameBack(t *testing.T) {
	f := peopletest.New(t)
	f.Load("11\n12\n13\n")
	f.Edit(13, nil, peopletest.Block)
	called := f.Now()
	f.Edit(13, nil, peopletest.Unblock)

	for range 2 {
		require.NoError(t, subscriber.MarkUndeliverable(f.Tx, []subscriber.Undeliverable{
			{BotID: peopletest.BotID, ChatID: 11, Reach: subscriber.Blocked, At: called},
			{BotID: peopletest.BotID, ChatID: 11, Reach: subscriber.Blocked, At: called},
			{BotID: peopletest.BotID, ChatID: 12, Reach: subscriber.Unreachable, Cause: "Deactivated", At: called},
			{BotID: peopletest.BotID, ChatID: 13, Reach: subscriber.Blocked, At: called},
			{BotID: peopletest.BotID, ChatID: 99, Reach: subscriber.Blocked, At: called},
		}))
	}
	assert.Equal(t, subscriber.StatusBlocked, f.Chat(11).Status)
	assert.Equal(t, subscriber.StatusUnreachable, f.Chat(12).Status)
	assert.Equal(t, []int64{13}, f.Members(peopletest.Everyone, f.Now()))
	assert.EqualValues(t, 3, f.Count(`subscribers`))
	assert.EqualValues(t, 2, f.Count(`subscriber_events WHERE source = 'delivery'`))
}

func TestMovedGroupKeepsItsTopics(t *testing.T) {
	f := peopletest.New(t)
	f.Load("-11\n")
	for range 2 {
		require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))
	}
	f.Load("-11\n")
	assert.Equal(t, []int64{-10011}, f.Members(peopletest.Everyone, f.Now()))
	assert.EqualValues(t, 1, f.Count(`subscribers`))
	assert.EqualValues(t, 1, f.Count(`subscriber_events WHERE kind = 'moved'`))
	assert.True(t, f.Explain(peopletest.Everyone, -11, f.Now()).Included)
}

func TestMergedGroupKeepsTheLaterRowAndTheLaterChoice(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(-11, &subscriber.Update{ID: 1, Date: 100}, func(e *subscriber.Editor) { e.Join(peopletest.News); e.Join(peopletest.Offers); e.ChooseLanguage("ru") })
	f.Edit(-10011, &subscriber.Update{ID: 2, Date: 200}, func(e *subscriber.Editor) { e.Leave(peopletest.Offers) })
	later := f.Chat(-10011).ID
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))

	merged := f.Chat(-10011)
	assert.Equal(t, later, merged.ID)
	assert.Equal(t, []string{"news"}, merged.Topics)
	assert.Equal(t, "ru", merged.Language)
	assert.True(t, f.Explain(peopletest.Everyone, -10011, f.Now()).Included)
	assert.EqualValues(t, 1, f.Count(`subscribers`))
	assert.EqualValues(t, 2, f.Count(`subscriptions`))
}

func TestMergeDoesNotLetAnImportUndoAnOptOut(t *testing.T) {
	f := peopletest.New(t)
	f.Edit(-11, nil, (*subscriber.Editor).LeaveAll)
	f.Load("-10011\n")
	require.NoError(t, subscriber.MoveChat(f.Tx, peopletest.BotID, -11, -10011))
	assert.Empty(t, f.Chat(-10011).Topics)
	assert.Equal(t, audience.CauseUnsubscribed, f.Explain(peopletest.Everyone, -10011, f.Now()).Cause)
}
