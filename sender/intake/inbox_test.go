package intake_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
)

// written returns a chat's messages in the inbox, oldest first.
func (f *fixture) written(chatID int64) []inbox.Message {
	f.t.Helper()
	page, err := inbox.NewStore(f.db).Messages(f.t.Context(), admin, f.bot.ID, chatID, models.PageRequest{})
	if models.CodeOf(err) != models.CodeNotFound {
		require.NoError(f.t, err)
	}
	slices.Reverse(page.Items)
	return page.Items
}

func (f *fixture) writtenTexts(chatID int64) (texts []string) {
	f.t.Helper()
	for _, m := range f.written(chatID) {
		texts = append(texts, m.Text)
	}
	return texts
}

func (f *fixture) configureInbox(settings bot.Settings) {
	f.t.Helper()
	var err error
	f.bot, err = f.config.Bots.Configure(f.t.Context(), admin, f.bot.ID, settings)
	require.NoError(f.t, err)
}

// annSends makes an update of a kind, with a message that has these fields beside Ann's chat.
func (f *fixture) annSends(kind string, date time.Time, fields string) simulator.Update {
	return f.telegram.PushUpdate(kind, fmt.Sprintf(`{"date": %d, "chat": {"id": 11, "type": "private"}, "from": {"id": 11, "first_name": "Ann"}, %s}`, date.Unix(), fields))
}

func TestEachKindOfMessageIsKeptOnce(t *testing.T) {
	f := setup(t)
	tests := []struct {
		fields string
		want   inbox.Message
	}{
		{`"text": "a\u0000b\ud800 <i>"`, inbox.Message{Kind: inbox.KindText, Text: "ab\ufffd <i>"}},
		{`"text": "/stop", "forward_origin": {"type": "hidden_user"}`, inbox.Message{Kind: inbox.KindText, Text: "/stop", Forwarded: true}},
		{
			`"caption": "Broken", "media_group_id": "7", "photo": [{"file_id": "big", "width": 900, "file_size": 9}, {"file_id": "small", "width": 90, "file_size": 1}]`,
			inbox.Message{Kind: inbox.KindPhoto, Text: "Broken", Album: "7", File: &inbox.File{Size: 9}},
		},
		{
			`"document": {"file_id": "d", "file_name": "a\u0000.pdf", "mime_type": "application/pdf", "file_size": "many"}`,
			inbox.Message{Kind: inbox.KindDocument, File: &inbox.File{Name: "a.pdf", MIME: "application/pdf"}},
		},
		{`"animation": {"file_id": "a"}, "document": {"file_id": "a"}`, inbox.Message{Kind: inbox.KindAnimation, File: &inbox.File{}}},
		{`"voice": {"file_id": "v"}`, inbox.Message{Kind: inbox.KindVoice, File: &inbox.File{}}},
		{`"sticker": {"file_id": "s", "emoji": "👍"}`, inbox.Message{Kind: inbox.KindSticker, Text: "👍", File: &inbox.File{}}},
		{`"location": {"latitude": 1.5, "longitude": -2}, "venue": {"title": "Shop"}`, inbox.Message{Kind: inbox.KindLocation, Text: "Shop\n1.500000, -2.000000"}},
		{`"contact": {"first_name": "Bo", "phone_number": "+100"}`, inbox.Message{Kind: inbox.KindContact, Text: "Bo\n+100"}},
		{
			`"text": "this or this", "entities": [{"type": "bold"}, {"type": "text_link", "url": "https://a.example/1"}, {"type": "text_link", "url": "https://a.example/1"}]`,
			inbox.Message{Kind: inbox.KindText, Text: "this or this\nhttps://a.example/1"},
		},
		{`"hologram": {}`, inbox.Message{Kind: inbox.KindOther}},
	}
	updates := []simulator.Update{
		f.annSends("message", time.Now(), `"write_access_allowed": {}`),
		f.telegram.Write(simulator.Person{ID: ann.ID, GroupID: -5}, "in a group"),
	}
	for _, test := range tests {
		updates = append(updates, f.annSends("message", time.Now(), test.fields))
	}
	f.pollAll()
	result, err := f.forward(updates...)
	require.NoError(t, err)
	require.Equal(t, intake.BatchResult{Repeated: len(updates)}, result)

	written := f.written(ann.ID)
	require.Len(t, written, len(tests))
	for i, test := range tests {
		test.want.ID, test.want.At, test.want.Direction = written[i].ID, written[i].At, inbox.In
		assert.Equal(t, test.want, written[i])
	}
	file, err := inbox.NewStore(f.db).FileOf(t.Context(), admin, f.bot.ID, ann.ID, written[2].ID)
	require.NoError(t, err)
	assert.Equal(t, "big", file.ID)
	assert.Equal(t, 1, f.count(`conversations`))
	assert.Zero(t, f.count(`subscriptions`), "a stranger who writes is not subscribed")
	assert.Empty(t, f.replies())
}

func TestCommandsAndStopWordsBeginNoConversation(t *testing.T) {
	f := setup(t)
	for _, text := range []string{"/start", "/subscribe news", "/menu", "/help", "stop", "/stop I mean it"} {
		f.ask(ann, text)
	}
	assert.Zero(t, f.count(`conversations`))

	kept := []string{"/refund order 12", "/help it is broken", "cancel", "Where is it? Or else /stop"}
	for _, text := range kept {
		f.ask(ann, "/subscribe news")
		f.ask(ann, text)
	}
	assert.Equal(t, kept, f.writtenTexts(ann.ID))
	assert.Zero(t, f.count(`subscriptions WHERE active`))

	f.exec(`UPDATE conversations SET counted = ?`, inbox.DailyLimit)
	f.ask(ann, "/subscribe news")
	f.ask(ann, "stop")
	assert.Zero(t, f.count(`subscriptions WHERE active`), "stop is heard beyond the limit")
	assert.Equal(t, 1, f.count(`conversations WHERE dropped = 1`))
}

func TestAnEditChangesItsMessage(t *testing.T) {
	f := setup(t)
	now := time.Now()
	edit := func(id int, ago time.Duration, text string) {
		f.receive(f.annSends("edited_message", now.Add(-time.Hour), fmt.Sprintf(`"message_id": %d, "edit_date": %d, "text": %q`, id, now.Add(-ago).Unix(), text)))
	}
	f.receive(f.annSends("message", now.Add(-time.Hour), `"message_id": 5, "text": "order 12"`))
	f.exec(`UPDATE conversations SET state = 'closed', unread = false, waiting_since = NULL`)
	edit(5, 3*time.Minute, "order 12")
	f.receive(f.annSends("edited_message", now.Add(-time.Hour), `"message_id": 4, "text": "sent again for a reaction"`))
	f.receive(f.annSends("edited_message", now.AddDate(0, 0, -4), fmt.Sprintf(`"message_id": 3, "edit_date": %d, "text": "pruned"`, now.Unix())))
	assert.Equal(t, 1, f.count(`conversations WHERE state = 'closed'`))
	edit(5, time.Minute, "order 14")
	edit(5, 2*time.Minute, "order 13")
	assert.Equal(t, []string{"order 14"}, f.writtenTexts(ann.ID))
	assert.NotNil(t, f.written(ann.ID)[0].EditedAt)
	assert.Equal(t, 1, f.count(`conversations WHERE state = 'open' AND unread`))
}

func TestAnEditThatOvertakesItsMessageTakesItsPlace(t *testing.T) {
	f := setup(t)
	written := time.Now().Add(-time.Minute)
	send := func(id int) (message, edit simulator.Update) {
		return f.annSends("message", written, fmt.Sprintf(`"message_id": %d, "text": "typo"`, id)),
			f.annSends("edited_message", written, fmt.Sprintf(`"message_id": %d, "edit_date": %d, "text": "order %[1]d"`, id, written.Unix()+5))
	}
	together := func(updates ...simulator.Update) {
		_, err := f.forward(updates...)
		require.NoError(t, err)
	}
	message, edit := send(1)
	f.receive(edit)
	f.receive(message)
	message, edit = send(2)
	together(edit, message)
	together(send(3))
	require.Equal(t, []string{"order 1", "order 2", "order 3"}, f.writtenTexts(ann.ID))
	assert.Equal(t, 3, f.count(`inbox_messages WHERE edited_at = at + interval '5 seconds'`))
}

func TestAMessageThatCannotBeStoredLosesNoOptOut(t *testing.T) {
	f := setup(t)
	f.ask(ann, "/subscribe news")
	f.exec(`ALTER TABLE inbox_messages ADD CHECK (chat_id <> 11)`)
	f.telegram.Write(ann, "hello")
	f.telegram.Write(ann, "I have had enough /stop")
	f.telegram.Write(simulator.Person{ID: 12}, "hello")
	f.pollAll()
	assert.Zero(t, f.count(`subscriptions WHERE active`))
	assert.Len(t, f.replies(), 2, "and the person is told so")
	assert.Len(t, f.failed(), 2)
	assert.Equal(t, []string{"hello"}, f.writtenTexts(12))
}

func TestNothingFromBeforeAnErasureIsStored(t *testing.T) {
	f := setup(t)
	f.receive(f.telegram.Write(ann, "erased with her"))
	before := time.Now().Add(-time.Minute)
	late := []simulator.Update{f.annSends("message", before, `"text": "late"`), f.annSends("message", before, `"text": "later"`)}
	_, err := f.config.Subscribers.Erase(t.Context(), admin, f.bot.ID, ann.ID, subscriber.EveryBot)
	require.NoError(t, err)
	f.exec(`UPDATE erased_chats SET erased_at = erased_at - interval '10 seconds'`)

	f.receive(f.telegram.Write(ann, "chatter"))
	f.ask(ann, "leave me alone /stop")
	assert.Zero(t, f.count(`conversations`)+f.count(`inbox_messages`))
	f.ask(ann, "/start")
	f.receive(late[0])
	f.ask(ann, "/subscribe news")
	f.receive(late[1])
	f.receive(f.annSends("edited_message", before, fmt.Sprintf(`"message_id": 90, "edit_date": %d, "text": "edited since"`, time.Now().Unix())))
	f.receive(f.telegram.Write(ann, "back"))
	assert.Equal(t, []string{"back"}, f.writtenTexts(ann.ID))
}

func TestTheAcknowledgementGoesOnceADayInThePersonsLanguage(t *testing.T) {
	f := setup(t)
	assert.Empty(t, f.receive(f.telegram.Write(ann, "off by default")))
	f.configureInbox(bot.Settings{Acknowledge: new(true), AcknowledgementTranslations: &models.Translations{"de": "Danke <3"}})

	var replicas errgroup.Group
	for range 4 {
		update := f.telegram.Write(ann, "hello")
		replicas.Go(func() error { return intake.New(f.config).Receive(t.Context(), f.bot, update.JSON) })
	}
	require.NoError(t, replicas.Wait())
	require.Len(t, f.replies(), 1)
	assert.Contains(t, f.replies()[0].Text, "has arrived")
	assert.Contains(t, f.ask(simulator.Person{ID: 12, Language: "ru"}, "привет").Text, "получено")
	assert.Equal(t, "Danke &lt;3", f.ask(simulator.Person{ID: 13, Language: "de"}, "hallo").Text)

	f.exec(`UPDATE conversations SET acknowledged_at = acknowledged_at - interval '23 hours'`)
	assert.Empty(t, f.receive(f.telegram.Write(ann, "hello")))
	f.exec(`UPDATE conversations SET acknowledged_at = acknowledged_at - interval '1 hour'`)
	f.ask(ann, "hello")

	before := len(f.replies())
	_, err := f.forward(f.telegram.Write(simulator.Person{ID: 14}, "forwarded"))
	require.NoError(t, err)
	for _, text := range []string{"hello", "stop", "why do you write?"} {
		f.telegram.Write(simulator.Person{ID: 15}, text)
	}
	f.pollAll()
	require.Len(t, f.replies(), before+1)
	assert.Contains(t, f.replies()[before].Text, "unsubscribed")
}

func TestTheInboxFollowsTheUpdatesUntilItIsSet(t *testing.T) {
	f := setup(t)
	forward := func(text string) {
		_, err := f.forward(f.telegram.Write(ann, text))
		require.NoError(t, err)
	}
	f.exec(`UPDATE bots SET updates = 'off'`)
	forward("off by default")
	f.configureInbox(bot.Settings{Inbox: new(true)})
	forward("kept")
	forward("/login the program's own")
	f.configureInbox(bot.Settings{Inbox: new(false)})
	f.exec(`UPDATE bots SET updates = 'poll'`)
	forward("turned off")
	assert.Equal(t, []string{"kept"}, f.writtenTexts(ann.ID))
}

func TestKeepingMessagesCostsNoRoundTrip(t *testing.T) {
	f, proxy := setupAfar(t, 0)
	cost := func() (least int) {
		// A connection's first batch also prepares its statements.
		for i := range 3 {
			before := proxy.RoundTrips()
			_, err := f.forward(f.crowdWrites(20, "hello")...)
			require.NoError(t, err)
			if took := proxy.RoundTrips() - before; i == 0 || took < least {
				least = took
			}
		}
		return least
	}
	kept := cost()
	f.configureInbox(bot.Settings{Inbox: new(false)})
	assert.Equal(t, cost(), kept)
	assert.Equal(t, 60, f.count(`inbox_messages`))
}
