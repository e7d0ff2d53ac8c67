package intake_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/simulator"
)

func (f *fixture) subscribeToBoth(p simulator.Person) {
	f.t.Helper()
	f.ask(p, "/subscribe news")
	f.ask(p, "/subscribe offers")
}

func (f *fixture) topicsOf(chatID int64) string {
	f.t.Helper()
	return strings.Join(f.chat(chatID).Topics, " ")
}

func TestEachWayToSayStopIsHeardAndNothingElseIs(t *testing.T) {
	f := setup(t)
	for left, texts := range map[string][]string{
		"": {
			"STOP", " stop!!! ", "Stop 🛑", "\u200fstop\u200e.", "ＳＴＯＰ", "opt-out", "Unsubscribe…", "/optout", "／stop",
			"СТОП.", "/стоп", "Отписаться", "退订。", "配信停止！", "ｽﾄｯﾌﾟ",
			"/stop.", "/STOP, please", "\u200f/stop", "😀 /stop", "😀 enough, please /stop now", "/stop谢谢", "/stop@" + f.bot.Username + "!",
			"/unsubscribe!", "/unsubscribe all", "/unsubscribe ALL.", "/unsubscribe me please 🙏", "/unsubscribe от всех",
			"/unsubscribe all of them", "/unsubscribe\nI am tired of it", "/stop_all", "/unsubscribe_all", "購読停止", "取消关注",
			"/unsubscribe, I never asked for this", "/unsubscribe news, offers",
		},
		"offers": {"/unsubscribe news.", "/unsubscribe from “news” please", "/unsubscribe: news", "/unsubscribe R&D <news>"},
		"news offers": {
			"don't stop", "Stop sending at night, mornings are fine", "non-stop", "...", "стоп-кран", "不要停止",
			"/stopwatch", "/stop@another_bot", "see example.com/stop", "/help /stop", "/unsubscribe all except news",
		},
	} {
		for _, text := range texts {
			f.subscribeToBoth(ann)
			replies := f.receive(f.telegram.Write(ann, text))
			assert.Equal(t, left, f.topicsOf(ann.ID), text)
			if left != "news offers" {
				assert.Len(t, replies, 1, text)
			}
		}
	}
}

func TestCommandIsFoundInACaptionOrWithNoSoundEntity(t *testing.T) {
	f := setup(t)
	for fields, left := range map[string]string{
		`"caption": "ok /stop", "caption_entities": [{"type": "bot_command", "offset": 3, "length": 5}]`: "",
		`"text": "\u200f/stop."`: "",
		`"text": "/stop", "entities": [{"type": "bot_command", "offset": 3, "length": 9223372036854775807}]`: "",
		`"text": "STOP", "forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Bob"}`:    "news offers",
	} {
		f.subscribeToBoth(ann)
		f.receive(f.telegram.PushUpdate("message", fmt.Sprintf(`{"message_id": 1, "date": %d, "chat": {"id": 11, "type": "private"}, %s}`, time.Now().Unix(), fields)))
		assert.Equal(t, left, f.topicsOf(ann.ID), fields)
	}
}

func TestUndoGivesBackOnlyWhatItsStopEnded(t *testing.T) {
	f := setup(t)
	f.subscribeToBoth(ann)
	f.ask(ann, "/unsubscribe offers")
	undo := f.ask(ann, "stop").Buttons[0][0].Data
	assert.Empty(t, f.ask(ann, "stop").Buttons, "nothing is left to end")
	for _, answer := range []string{"You are subscribed", "no longer works"} {
		assert.Contains(t, f.press(ann, undo).Text, answer)
		assert.Equal(t, "news", f.topicsOf(ann.ID))
	}
	f.ask(ann, "stop")
	f.press(ann, undo)
	assert.Empty(t, f.topicsOf(ann.ID), "an old button does not undo a later stop")
}

func TestUndoOpensOtherTopicsUnlessAnotherStopClosedThem(t *testing.T) {
	f := setup(t)
	put := func() string {
		_, err := f.config.Subscribers.Put(t.Context(), admin, f.bot.ID, ann.ID, subscriber.Changes{Topics: &[]string{"news", "offers"}, Consent: "A made-up form"})
		require.NoError(t, err)
		return f.topicsOf(ann.ID)
	}
	f.ask(ann, "/subscribe news")
	f.press(ann, f.ask(ann, "cancel").Buttons[0][0].Data)
	assert.Equal(t, "news offers", put())

	f.exec(`INSERT INTO topics (bot_id, key, name) VALUES (1, 'later', 'Later')`)
	f.ask(ann, "/stop")
	f.ask(ann, "/subscribe news")
	f.press(ann, f.ask(ann, "cancel").Buttons[0][0].Data)
	result, err := f.config.Subscribers.Put(t.Context(), admin, f.bot.ID, ann.ID, subscriber.Changes{Topics: &[]string{"news", "later"}, Consent: "A made-up form"})
	require.NoError(t, err)
	assert.Equal(t, []string{"news"}, result.Topics)
}

func TestReplyToAnErasedPersonKeepsTheirIDOnlyUntilItHasEnded(t *testing.T) {
	f := setup(t)
	named := func() (count int) {
		require.NoError(t, outbox.NewStore(f.db, installation.ChatKey{}, outbox.Limits{}).ForgetReplies(t.Context()))
		require.NoError(t, f.db.With(t.Context()).Raw(`SELECT count(*) FROM deliveries WHERE chat_id IN (?, 12)`, ann.ID).Scan(&count).Error)
		return count
	}
	_, err := f.config.Subscribers.Erase(t.Context(), admin, f.bot.ID, ann.ID, subscriber.EveryBot)
	require.NoError(t, err)
	f.ask(ann, "/stop")
	f.ask(simulator.Person{ID: 12}, "/stop")
	assert.Equal(t, 2, named())
	f.exec(`UPDATE deliveries SET status = 'sent'`)
	assert.Equal(t, 1, named())
}

func TestEditCountsFromWhenItWasMadeAndOnlyToLeave(t *testing.T) {
	f := setup(t)
	edit := func(text string, editedAt time.Time) {
		f.receive(f.telegram.PushUpdate("edited_message", fmt.Sprintf(
			`{"message_id": 1, "date": %d, "edit_date": %d, "chat": {"id": 11, "type": "private"}, "text": %q}`, time.Now().Add(-time.Hour).Unix(), editedAt.Unix(), text)))
	}
	f.subscribeToBoth(ann)
	edit("/stop", time.Now().Add(-time.Minute))
	assert.Equal(t, "news offers", f.topicsOf(ann.ID))
	edit("/unsubscribe news", time.Now())
	assert.Equal(t, "offers", f.topicsOf(ann.ID))
	edit("Stop", time.Now())
	edit("/subscribe news", time.Now())
	assert.Empty(t, f.topicsOf(ann.ID))
}

func TestInAGroupAStopWordMustBeAnAdministratorsAndMeantForTheBot(t *testing.T) {
	f := setup(t)
	const group = -50
	owner, member := simulator.Person{ID: 21, GroupID: group}, simulator.Person{ID: 22, GroupID: group}
	f.telegram.SetAdmins(group, owner.ID)
	f.subscribeToBoth(owner)
	credentials, err := f.config.Bots.Credentials(t.Context(), f.bot.ID)
	require.NoError(t, err)
	post, err := f.config.Client.API(credentials).SendMessage(group, "News", nil)
	require.NoError(t, err)

	for _, chatter := range []string{"stop", "send /stop if you are bored"} {
		assert.Empty(t, f.receive(f.telegram.Write(owner, chatter)), chatter)
	}
	assert.Contains(t, f.receive(f.telegram.Reply(member, post.MessageId, "stop"))[0].Text, "Only an administrator")
	assert.Equal(t, "news offers", f.topicsOf(group))

	undo := f.receive(f.telegram.Reply(owner, post.MessageId, "stop"))[0].Buttons[0][0].Data
	assert.True(t, f.press(member, undo).Alert)
	assert.Empty(t, f.topicsOf(group))
	f.press(owner, undo)
	assert.Equal(t, "news offers", f.topicsOf(group))
	f.ask(owner, f.bot.Handle()+", stop")
	assert.Empty(t, f.topicsOf(group))
}

func TestStopWordsOfAnotherProgramsBotCountOnlyIfAskedFor(t *testing.T) {
	f := setup(t)
	f.subscribeToBoth(ann)
	f.exec(`UPDATE bots SET updates = 'off'`)
	forward := func() {
		_, err := f.receiver.Forward(t.Context(), admin, f.bot.ID, []json.RawMessage{f.telegram.Write(ann, "cancel").JSON})
		require.NoError(t, err)
	}
	forward()
	assert.Equal(t, "news offers", f.topicsOf(ann.ID))
	_, err := f.config.Bots.Configure(t.Context(), admin, f.bot.ID, bot.Settings{HearForwardedStopWords: new(true)})
	require.NoError(t, err)
	forward()
	assert.Empty(t, f.topicsOf(ann.ID))
}

func TestUnsubscribeLinkLeavesItsTopicAndAStaleOneIsAnswered(t *testing.T) {
	f := setup(t)
	f.subscribeToBoth(ann)
	for topicID, answer := range map[int64]string{1: "You are unsubscribed from", 999: "no longer works"} {
		tap, started := f.telegram.Open(ann, subscriber.LeaveLink(f.bot.Username, topicID))
		require.True(t, started)
		assert.Contains(t, f.receive(tap)[0].Text, answer)
	}
	assert.Equal(t, "offers", f.topicsOf(ann.ID))
}

func TestOnlyTheAnswerToWhoeverLeavesGoesAhead(t *testing.T) {
	f := setup(t)
	f.ask(simulator.Person{ID: 12}, "/start")
	f.ask(ann, "/stop")
	var ahead []int64
	require.NoError(t, f.db.With(t.Context()).Raw(`SELECT chat_id FROM deliveries WHERE ahead`).Scan(&ahead).Error)
	assert.Equal(t, []int64{ann.ID}, ahead)
}
