package simulator

import (
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const forum int64 = -1_000_000_000_007

func (f fixture) sayIn(chatID, threadID int64) error {
	return errorOf(f.client.SendMessage(chatID, "hi", &gotgbot.SendMessageOpts{MessageThreadId: threadID}))
}

func TestMessageNamesItsThreadUnlessItIsInGeneral(t *testing.T) {
	f := setup(t, BotConfig{})
	f.Write(Person{ID: 9, GroupID: forum, ThreadID: 7}, "in a thread")
	require.NoError(t, f.sayIn(forum, 7))
	require.NoError(t, f.sayIn(forum, 0))
	inThread, inGeneral := f.Messages(forum)[0], f.Messages(forum)[1]
	f.Press(Person{ID: 9, GroupID: forum}, inThread.ID, "data")
	f.Reply(Person{ID: 9, GroupID: forum, ThreadID: General}, inGeneral.ID, "a reply")

	updates := f.poll(t, 0)
	assert.EqualValues(t, 7, inThread.ThreadID)
	for _, message := range []gotgbot.Message{*updates[0].Message, updates[1].CallbackQuery.Message.(gotgbot.Message)} {
		assert.True(t, message.IsTopicMessage && message.Chat.IsForum)
		assert.EqualValues(t, 7, message.MessageThreadId)
	}
	assert.False(t, updates[2].Message.IsTopicMessage)
	refused(t, f.sayIn(forum, updates[2].Message.MessageThreadId), 400, "message thread not found")
}

func TestOnlyAnOpenThreadTakesMessages(t *testing.T) {
	f := setup(t, BotConfig{})
	f.SetThread(forum, 7, ThreadClosed)
	f.SetThread(forum, 8, ThreadDeleted)
	refused(t, f.sayIn(forum, 7), 400, "TOPIC_CLOSED")
	for _, threadID := range []int64{General, 8, 9} {
		refused(t, f.sayIn(forum, threadID), 400, "message thread not found")
	}
	f.SetThread(forum, General, ThreadClosed)
	refused(t, f.sayIn(forum, 0), 400, "TOPIC_CLOSED")
}

func TestChannelInboxNeedsThePersonsTopic(t *testing.T) {
	f := setup(t, BotConfig{})
	f.SetChannelInbox(forum)
	f.Write(Person{ID: 9, GroupID: forum}, "hello")
	message := f.poll(t, 0)[0].Message
	assert.True(t, message.Chat.IsDirectMessages)
	refused(t, f.sayIn(forum, 9), 400, "channel direct messages topic must be specified")
	require.NoError(t, errorOf(f.client.SendMessage(forum, "hi", &gotgbot.SendMessageOpts{DirectMessagesTopicId: message.DirectMessagesTopic.TopicId})))
}

func TestNarrowerScopeOutranksALanguage(t *testing.T) {
	f := setup(t, BotConfig{})
	f.SetAdmins(forum, 9)
	for name, slot := range map[string]menuSlot{
		"plain": {defaultScope, ""}, "german": {defaultScope, "de"}, "admin": {Scope{Type: "all_chat_administrators"}, ""},
	} {
		f.SetCommands(slot.scope, slot.language, gotgbot.BotCommand{Command: name})
	}
	for want, p := range map[string]Person{
		"plain": {ID: 9}, "german": {ID: 10, GroupID: forum, Language: "de-at"}, "admin": {ID: 9, GroupID: forum, Language: "de"},
	} {
		assert.Equal(t, want, f.Menu(p)[0].Command)
	}
}
