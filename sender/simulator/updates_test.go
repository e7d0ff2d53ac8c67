package simulator

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (f fixture) poll(t *testing.T, offset int64) []gotgbot.Update {
	t.Helper()
	updates, err := f.client.GetUpdates(&gotgbot.GetUpdatesOpts{Offset: offset})
	require.NoError(t, err)
	return updates
}

type polled struct {
	updates []gotgbot.Update
	err     error
}

// longPoll returns once a new poll is waiting.
func (f fixture) longPoll(t *testing.T) <-chan polled {
	t.Helper()
	waiting := func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return f.queue.interrupt != nil
	}
	result := make(chan polled, 1)
	go func() {
		updates, err := f.client.GetUpdates(&gotgbot.GetUpdatesOpts{Timeout: 20})
		result <- polled{updates, err}
	}()
	require.Eventually(t, waiting, patience, tick)
	return result
}

func TestLongPollWakesForACommand(t *testing.T) {
	f := setup(t, BotConfig{})
	result := f.longPoll(t)
	f.Write(Person{ID: 9, Username: "tester", Language: "de"}, "/start@news_bot offer")
	got := <-result
	require.NoError(t, got.err)
	message := got.updates[0].Message
	assert.Equal(t, "de", message.From.LanguageCode)
	assert.Equal(t, "tester", message.Chat.Username)
	assert.Equal(t, "/start@news_bot", message.ParseEntities()[0].Text)
	assert.Empty(t, f.Messages(9))
	assert.Len(t, f.Conversation(9), 1)
}

func TestNewerPollEndsTheOlder(t *testing.T) {
	f := setup(t, BotConfig{})
	older := f.longPoll(t)
	f.poll(t, 0)
	refused(t, (<-older).err, 409, "Conflict: terminated by other getUpdates request")
}

func TestWebhookExcludesPolling(t *testing.T) {
	f := setup(t, BotConfig{})
	older := f.longPoll(t)
	f.SetWebhook(f.server.URL, "")
	refused(t, (<-older).err, 409, "terminated by setWebhook request")
	refused(t, errorOf(f.client.GetUpdates(nil)), 409, "webhook is active")
	require.NoError(t, errorOf(f.client.DeleteWebhook(nil)))
	assert.Empty(t, f.poll(t, 0))
}

func TestOffsetConfirmsAndRedeliveryRepeatsOnce(t *testing.T) {
	f := setup(t, BotConfig{})
	first, second := f.Write(Person{ID: 9}, "a"), f.PushUpdate("poll", `{"id":"1"}`)
	assert.Len(t, f.poll(t, second.ID+100), 2, "an offset far ahead is ignored")
	assert.Equal(t, second.ID, f.poll(t, -1)[0].UpdateId)
	assert.Empty(t, f.poll(t, second.ID+1))

	f.Redeliver(first)
	assert.Equal(t, first.ID, f.poll(t, second.ID+1)[0].UpdateId)
	assert.Empty(t, f.poll(t, second.ID+1))
}

func TestAllowedUpdatesPersist(t *testing.T) {
	f := setup(t, BotConfig{})
	require.NoError(t, errorOf(f.client.GetUpdates(&gotgbot.GetUpdatesOpts{AllowedUpdates: []string{"message"}})))
	f.poll(t, 0)
	f.Block(Person{ID: 9})
	assert.Zero(t, f.PendingUpdates())
	require.NoError(t, errorOf(f.client.GetUpdates(&gotgbot.GetUpdatesOpts{AllowedUpdates: []string{}})))
	f.Unblock(Person{ID: 9})
	assert.Equal(t, 1, f.PendingUpdates())
}

func TestPressIsAnsweredOnce(t *testing.T) {
	f := setup(t, BotConfig{})
	require.NoError(t, f.say(9, "menu"))
	press := f.Press(Person{ID: 9}, f.Messages(9)[0].ID, "topic:1")
	query := f.poll(t, 0)[0].CallbackQuery
	assert.Equal(t, "topic:1", query.Data)
	assert.EqualValues(t, 9, query.Message.GetChat().Id)
	_, answered := f.Answered(press)
	assert.False(t, answered)

	require.NoError(t, errorOf(query.Answer(f.client, &gotgbot.AnswerCallbackQueryOpts{Text: "Done"})))
	given, _ := f.Answered(press)
	assert.Equal(t, "Done", given.Text)
	refused(t, errorOf(query.Answer(f.client, nil)), 400, "query is too old")
}

func TestBlockingChangesTheChatAndTellsTheBot(t *testing.T) {
	f := setup(t, BotConfig{})
	f.Block(Person{ID: 9})
	refused(t, f.say(9, "hi"), 403, "blocked")
	f.Unblock(Person{ID: 9})
	require.NoError(t, f.say(9, "hi"))
	updates := f.poll(t, 0)
	assert.Equal(t, "kicked", updates[0].MyChatMember.NewChatMember.GetStatus())
	assert.Equal(t, "member", updates[1].MyChatMember.NewChatMember.GetStatus())
}

func TestUpgradedGroupKeepsItsAdmins(t *testing.T) {
	f := setup(t, BotConfig{})
	const group, supergroup int64 = -5, -1_000_000_000_005
	f.SetAdmins(group, 9)
	f.UpgradeGroup(Person{ID: 9, GroupID: group, GroupTitle: "Team"}, supergroup)
	updates := f.poll(t, 0)
	assert.Equal(t, supergroup, updates[0].Message.MigrateToChatId)
	assert.Equal(t, group, updates[1].Message.MigrateFromChatId)

	chat, err := f.client.GetChat(supergroup, nil)
	require.NoError(t, err)
	assert.Equal(t, "supergroup", chat.Type)
	assert.Equal(t, "Team", chat.Title)
	for userID, want := range map[int64]string{9: "administrator", 10: "member"} {
		member, err := f.client.GetChatMember(supergroup, userID, nil)
		require.NoError(t, err)
		assert.Equal(t, want, member.GetStatus())
	}
}

func TestWebhookIsRetriedWithoutHoldingUpOtherUpdates(t *testing.T) {
	f := setup(t, BotConfig{})
	var mended atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "s3cret", r.Header.Get("X-Telegram-Bot-Api-Secret-Token"))
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "poison") && !mended.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer receiver.Close()
	f.Write(Person{ID: 9}, "poison")
	f.Write(Person{ID: 9}, "fine")
	require.NoError(t, errorOf(f.client.SetWebhook(receiver.URL, &gotgbot.SetWebhookOpts{SecretToken: "s3cret"})))
	require.Eventually(t, func() bool { return f.PendingUpdates() == 1 }, patience, tick)

	info, err := f.client.GetWebhookInfo(nil)
	require.NoError(t, err)
	assert.Equal(t, receiver.URL, info.Url)
	assert.Equal(t, "Wrong response from the webhook: 500 Internal Server Error", info.LastErrorMessage)
	mended.Store(true)
	require.Eventually(t, func() bool { return f.PendingUpdates() == 0 }, patience, tick)
}

func TestWebhookIsCalledOverFortyConnections(t *testing.T) {
	f := setup(t, BotConfig{})
	var open atomic.Int64
	release := make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		open.Add(1)
		<-release
	}))
	defer receiver.Close()
	for id := range int64(50) {
		f.Write(Person{ID: id + 1}, "hi")
	}
	f.SetWebhook(receiver.URL, "")
	assert.Eventually(t, func() bool { return open.Load() == 40 }, patience, tick)
	close(release)
	require.Eventually(t, func() bool { return f.PendingUpdates() == 0 }, patience, tick)
}

func TestPressExpiresBeforeAMessageAndIDsMayStartLower(t *testing.T) {
	f := setup(t, BotConfig{})
	f.Press(Person{ID: 9}, 1, "data")
	old := f.Write(Person{ID: 9}, "hi")
	f.AgeUpdates(100 * time.Second)
	assert.Equal(t, 2, f.PendingUpdates())
	f.AgeUpdates(100 * time.Second)
	assert.Equal(t, 1, f.PendingUpdates())

	f.RestartUpdateIDs(5)
	f.Write(Person{ID: 9}, "a week later")
	assert.EqualValues(t, 5, f.poll(t, old.ID+1)[0].UpdateId)
}
