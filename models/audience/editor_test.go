package audience_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
)

func TestAnOlderUpdateNeverOverridesANewerChoice(t *testing.T) {
	f := setup(t)
	now := f.now().Unix()
	const press, month = 0, 30 * 24 * 3600
	type step struct {
		id, date int64
		change   func(*audience.Editor)
	}
	stop := (*audience.Editor).LeaveAll
	for i, test := range []struct {
		name          string
		first, second step
		want          audience.Status
	}{
		{"LateJoin", step{2, now, leave}, step{1, now - 5, join}, audience.StatusUnsubscribed},
		{"LateJoinAfterStop", step{2, now, stop}, step{1, now - 5, join}, audience.StatusUnsubscribed},
		{"LateStop", step{2, now, join}, step{1, now - 5, stop}, audience.StatusActive},
		{"EqualDatesInOrder", step{1, now, join}, step{2, now, leave}, audience.StatusUnsubscribed},
		{"EqualDatesOutOfOrder", step{2, now, leave}, step{1, now, join}, audience.StatusUnsubscribed},
		{"IDsRestartLower", step{900, now - month, join}, step{3, now, leave}, audience.StatusUnsubscribed},
		{"PressAfterIDsRestart", step{900, now - month, join}, step{3, press, leave}, audience.StatusUnsubscribed},
		{"PressInABacklog", step{1, press, join}, step{2, now - 100, leave}, audience.StatusUnsubscribed},
		{"LatePress", step{2, now - 100, leave}, step{1, press, join}, audience.StatusUnsubscribed},
		{"LateUnblock", step{2, now, block}, step{1, now - 5, unblock}, audience.StatusBlocked},
		{"LateBlock", step{2, now, (*audience.Editor).Wrote}, step{1, now - 5, block}, audience.StatusUnsubscribed},
	} {
		chatID := int64(i + 1)
		for _, s := range []step{test.first, test.second} {
			f.edit(chatID, &audience.Update{ID: s.id, Date: s.date}, s.change)
		}
		assert.Equal(t, test.want, f.chat(chatID).Status, test.name)
	}
}

func TestSupportsOptOutBeatsEarlierUpdatesOnly(t *testing.T) {
	f := setup(t)
	now := f.now().Unix()
	f.edit(1, &audience.Update{ID: 7, Date: now}, join)
	subscriber, err := f.Unsubscribe(t.Context(), support, botID, 1, "")
	require.NoError(t, err)
	assert.Empty(t, subscriber.Topics)
	assert.EqualValues(t, 1, f.count(`audit_entries WHERE action = 'subscriber.unsubscribe' AND chat_id = 1 AND actor = 'support'`))

	f.edit(1, &audience.Update{ID: 6, Date: now - 60}, join)
	assert.Empty(t, f.chat(1).Topics)
	f.edit(1, &audience.Update{ID: 8, Date: f.now().Unix()}, join)
	assert.Equal(t, []string{"news"}, f.chat(1).Topics)
}

func TestChosenOutranksImportedOutranksInferred(t *testing.T) {
	f := setup(t)
	appIn := func(language string) func(*audience.Editor) {
		return func(e *audience.Editor) {
			e.Observe(audience.Profile{Type: audience.Private, FirstName: "Live", Language: language})
		}
	}
	f.edit(1, nil, appIn("en"))
	f.edit(1, nil, appIn("fr"))
	assert.Equal(t, "fr", f.chat(1).Language)

	const file = "chat_id,first_name,language,timezone,quiet_hours\n1,Stale,de,Europe/Berlin,22:00-08:00\n"
	f.load(file)
	f.edit(1, nil, appIn("en"))
	assert.Equal(t, "de", f.chat(1).Language)

	f.edit(1, nil, func(e *audience.Editor) {
		e.ChooseLanguage("ja")
		e.ChooseTimezone("Asia/Tokyo")
		e.ChooseQuietHours("off")
	})
	f.edit(1, nil, appIn("en"))
	f.load(file)
	got := f.chat(1)
	assert.Equal(t, []string{"Live", "ja", "Asia/Tokyo", "off"}, []string{got.FirstName, got.Language, got.Timezone, got.QuietHours})
}

func TestUnblockingKeepsAnOptOut(t *testing.T) {
	f := setup(t)
	for _, change := range []func(*audience.Editor){join, join, leave, block, unblock} {
		f.edit(1, nil, change)
	}
	assert.Equal(t, audience.StatusUnsubscribed, f.chat(1).Status)
	history, err := audience.History(f.tx, botID, 1)
	require.NoError(t, err)
	var told []string
	for _, event := range history {
		told = append(told, event.Summary())
	}
	assert.Equal(t, []string{"Can be reached again", "Blocked or removed the bot", "Unsubscribed from news", "Subscribed to news"}, told)
}

func TestMarkUndeliverableSparesChatsThatCameBack(t *testing.T) {
	f := setup(t)
	f.load("11\n12\n13\n")
	f.edit(13, nil, block)
	called := f.now()
	f.edit(13, nil, unblock)

	for range 2 {
		require.NoError(t, audience.MarkUndeliverable(f.tx, []audience.Undeliverable{
			{BotID: botID, ChatID: 11, Reach: audience.Blocked, At: called},
			{BotID: botID, ChatID: 11, Reach: audience.Blocked, At: called},
			{BotID: botID, ChatID: 12, Reach: audience.Unreachable, Cause: "Deactivated", At: called},
			{BotID: botID, ChatID: 13, Reach: audience.Blocked, At: called},
			{BotID: botID, ChatID: 99, Reach: audience.Blocked, At: called},
		}))
	}
	assert.Equal(t, audience.StatusBlocked, f.chat(11).Status)
	assert.Equal(t, audience.StatusUnreachable, f.chat(12).Status)
	assert.Equal(t, []int64{13}, f.members(everyone, f.now()))
	assert.EqualValues(t, 3, f.count(`subscribers`))
	assert.EqualValues(t, 2, f.count(`subscriber_events WHERE source = 'delivery'`))
}

func TestMovedGroupKeepsItsTopics(t *testing.T) {
	f := setup(t)
	f.load("-11\n")
	for range 2 {
		require.NoError(t, audience.MoveChat(f.tx, botID, -11, -10011))
	}
	f.load("-11\n")
	assert.Equal(t, []int64{-10011}, f.members(everyone, f.now()))
	assert.EqualValues(t, 1, f.count(`subscribers`))
	assert.EqualValues(t, 1, f.count(`subscriber_events WHERE kind = 'moved'`))
	assert.True(t, f.explain(everyone, -11, f.now()).Included)
}

func TestMergedGroupKeepsTheLaterRowAndTheLaterChoice(t *testing.T) {
	f := setup(t)
	f.edit(-11, &audience.Update{ID: 1, Date: 100}, func(e *audience.Editor) { e.Join(news); e.Join(offers); e.ChooseLanguage("ru") })
	f.edit(-10011, &audience.Update{ID: 2, Date: 200}, func(e *audience.Editor) { e.Leave(offers) })
	later := f.chat(-10011).ID
	require.NoError(t, audience.MoveChat(f.tx, botID, -11, -10011))

	merged := f.chat(-10011)
	assert.Equal(t, later, merged.ID)
	assert.Equal(t, []string{"news"}, merged.Topics)
	assert.Equal(t, "ru", merged.Language)
	assert.True(t, f.explain(everyone, -10011, f.now()).Included)
	assert.EqualValues(t, 1, f.count(`subscribers`))
	assert.EqualValues(t, 2, f.count(`subscriptions`))
}

func TestMergeDoesNotLetAnImportUndoAnOptOut(t *testing.T) {
	f := setup(t)
	f.edit(-11, nil, (*audience.Editor).LeaveAll)
	f.load("-10011\n")
	require.NoError(t, audience.MoveChat(f.tx, botID, -11, -10011))
	assert.Empty(t, f.chat(-10011).Topics)
	assert.Equal(t, audience.CauseUnsubscribed, f.explain(everyone, -10011, f.now()).Cause)
}
