package intake_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/simulator"
)

func TestStartIsNotConsentButOneTapIs(t *testing.T) {
	f := setup(t)
	assert.Len(t, f.ask(ann, "/start").Buttons, 2)
	offer := f.ask(ann, "/start news")
	assert.Contains(t, offer.Text, "<b>R&amp;D &lt;news&gt;</b>\nWhat we ship\nHow often: Weekly")
	assert.Empty(t, f.chat(ann.ID).Topics)
	assert.NotNil(t, f.chat(ann.ID).WroteAt)

	require.Len(t, offer.Buttons, 1)
	assert.Equal(t, "Subscribe: R&D <news>", offer.Buttons[0][0].Text)
	assert.Equal(t, "You are subscribed.", f.press(ann, offer.Buttons[0][0].Data).Text)
	assert.Equal(t, "You are already subscribed.", f.press(ann, offer.Buttons[0][0].Data).Text)
	record, err := f.config.Subscribers.Record(t.Context(), admin, f.bot.ID, ann.ID)
	require.NoError(t, err)
	require.Len(t, record.History, 2, "the start, and one consent")
	assert.Equal(t, subscriber.SourceButton, record.Consents[0].Source)

	f.press(ann, subscriber.LeaveData(1))
	assert.Empty(t, f.chat(ann.ID).Topics)
}

func TestCommandsChangeWhatTheySay(t *testing.T) {
	f := setup(t)
	for _, step := range []struct{ command, answer, topics string }{
		{"/subscribe", "Pick a topic", ""},
		{"/subscribe <b>", "no topic “&lt;b&gt;”", ""},
		{"/subscribe NEWS", "What we ship\nHow often: Weekly", "news"},
		{"/Subscribe@" + f.bot.Username + "  offers", "You are subscribed", "news offers"},
		{"/status", "<code>offers</code>", "news offers"},
		{"/unsubscribe nwes", "nothing has changed", "news offers"},
		{"/unsubscribe offers", "unsubscribed from <b>Offers</b>", "news"},
		{"/unsubscribe", "every topic", ""},
		{"/subscribe news", "You are subscribed", "news"},
		{"/stop", "every topic", ""},
		{"/help", "/timezone", ""},
		{"/nonsense", "/help", ""},
	} {
		assert.Contains(t, f.ask(ann, step.command).Text, step.answer, step.command)
		assert.Equal(t, step.topics, strings.Join(f.chat(ann.ID).Topics, " "), step.command)
	}
	for _, text := range []string{"hello", "/stop@another_bot"} {
		assert.Empty(t, f.receive(f.telegram.Write(ann, text)), text)
	}
}

func TestEveryPressIsAnswered(t *testing.T) {
	f := setup(t)
	for _, data := range []string{"", "join:999", "leave:0", "leave:", "something else", "language:?"} {
		assert.Contains(t, f.press(ann, data).Text, "no longer works", data)
	}
}

func TestSettingsAreChosenAndBadOnesChangeNothing(t *testing.T) {
	f := setup(t)
	for _, command := range []string{"/timezone america/new york", "/quiet 22:00 - 8:00", "/language de"} {
		assert.Contains(t, f.ask(ann, command).Text, "Saved", command)
	}
	for _, command := range []string{"/timezone Mars/Olympus", "/quiet 25:00-08:00", "/language xx"} {
		assert.Contains(t, f.ask(ann, command).Text, "nothing has changed", command)
	}
	got := f.chat(ann.ID)
	assert.Equal(t, []string{"de", "America/New_York", "22:00-08:00"}, []string{got.Language, got.Timezone, got.QuietHours})

	assert.Equal(t, "保存しました。", f.press(ann, f.ask(ann, "/language").Buttons[2][0].Data).Text)
	assert.Contains(t, f.ask(ann, "/quiet off").Text, "なし")
}

func TestBotSpeaksEachLanguageInFull(t *testing.T) {
	f := setup(t)
	read := func(code string) (messages map[string]string) {
		data, err := os.ReadFile("messages/" + code + ".json")
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &messages))
		return messages
	}
	english := read("en")
	for app, code := range map[string]string{"zh-hans": "zh", "ja": "ja", "ru": "ru", "uk": "en", "": "en"} {
		messages := read(code)
		require.ElementsMatch(t, slices.Collect(maps.Keys(english)), slices.Collect(maps.Keys(messages)), code)
		for id, text := range messages {
			assert.Equal(t, strings.Count(english[id], "{{.Value}}"), strings.Count(text, "{{.Value}}"), "%s in %s", id, code)
		}
		person := simulator.Person{ID: int64(100 + len(f.replies())), Language: app}
		assert.Contains(t, f.ask(person, "/help").Text, messages["help"], app)
		for _, command := range []string{"/start", "/status", "/language", "/timezone", "/quiet"} {
			f.ask(person, command)
		}
	}
	assert.Equal(t, "Посмотреть темы", f.telegram.Commands("ru")[0].Description)
}

func TestLongestWelcomeAndMostTopicsFitOneMessage(t *testing.T) {
	f := setup(t)
	f.exec(`UPDATE bots SET welcome_text = repeat('w', 4096)`)
	f.exec(`INSERT INTO topics (bot_id, key, name, description) SELECT 1, 't' || n, repeat('題', 100), repeat('d', 500) FROM generate_series(1, 88) n`)
	start := f.ask(ann, "/start")
	assert.Equal(t, strings.Repeat("w", 4096), start.Text)
	assert.Len(t, start.Buttons, 90)
	f.ask(simulator.Person{ID: 12, Language: "ru"}, "/subscribe")
}

func TestBlockIsRecordedAndEndsWithAnUnblockOrACommand(t *testing.T) {
	f := setup(t)
	f.ask(ann, "/subscribe news")
	assert.Empty(t, f.receive(f.telegram.Block(ann)))
	assert.Equal(t, subscriber.StatusBlocked, f.chat(ann.ID).Status)
	assert.Empty(t, f.receive(f.telegram.Unblock(ann)))
	assert.Equal(t, subscriber.StatusActive, f.chat(ann.ID).Status)
	f.receive(f.telegram.Block(ann))
	f.ask(ann, "/status")
	assert.Equal(t, subscriber.StatusActive, f.chat(ann.ID).Status)

	_, err := f.config.Subscribers.Erase(t.Context(), admin, f.bot.ID, ann.ID, subscriber.EveryBot)
	require.NoError(t, err)
	require.NoError(t, f.receiver.Receive(t.Context(), f.bot, f.telegram.Block(ann).JSON))
	_, err = f.config.Subscribers.Get(t.Context(), admin, f.bot.ID, ann.ID)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
}

func TestInAGroupOnlyAdministratorsDecide(t *testing.T) {
	f := setup(t)
	const group, supergroup = -50, -10050
	owner := simulator.Person{ID: 21, GroupID: group, GroupTitle: "Club", Language: "en"}
	member := simulator.Person{ID: 22, GroupID: group, GroupTitle: "Club"}
	f.telegram.SetAdmins(group, owner.ID)

	for _, chatter := range []string{"hello", "/roll"} {
		assert.Empty(t, f.receive(f.telegram.Write(member, chatter)), chatter)
	}
	f.ask(owner, "/subscribe news")
	for _, command := range []string{"/stop", "/unsubscribe", "/subscribe offers", "/language ru", "/quiet off", "/timezone UTC"} {
		assert.Contains(t, f.ask(member, command).Text, "Only an administrator", command)
	}
	assert.True(t, f.press(member, subscriber.LeaveData(1)).Alert)
	assert.Contains(t, f.ask(member, "/status").Text, "news")

	f.telegram.Script(simulator.Rule{Method: "getChatMember", Times: 1, Fault: simulator.Flood(60)})
	assert.Contains(t, f.ask(owner, "/subscribe offers").Text, "could not check")

	inOld, inNew := f.telegram.UpgradeGroup(owner, supergroup)
	assert.Empty(t, append(f.receive(inNew), f.receive(inOld)...))
	got := f.chat(supergroup)
	assert.Equal(t, []string{"news"}, got.Topics)
	assert.Equal(t, []string{"Club", ""}, []string{got.FirstName, got.Language})

	f.receive(f.telegram.PushUpdate("message", `{"message_id": 9, "date": 0, "text": "/stop",
		"chat": {"id": -10050, "type": "supergroup"}, "sender_chat": {"id": -10050, "type": "supergroup"}}`))
	assert.Empty(t, f.chat(supergroup).Topics, "an anonymous administrator speaks as the chat")
}

func TestBotsOwnServiceMessageChangesNothing(t *testing.T) {
	f := setup(t)
	f.ask(ann, "/subscribe news")
	f.receive(f.telegram.Block(ann))
	before := f.chat(ann.ID)
	assert.Empty(t, f.receive(f.telegram.PinAsBot(ann.ID, 1)))
	assert.Equal(t, before, f.chat(ann.ID))

	f.receive(f.telegram.PinAsBot(99, 1))
	assert.Equal(t, 1, f.count(`subscribers`))
	assert.Empty(t, f.failed())
}
