package inbox_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/content"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/retention"
)

var (
	maria = account.Actor{Name: "maria", Role: account.Support, Via: account.ViaConsole, UserID: 1, Bots: account.AllBots()}
	noah  = account.Actor{Name: "noah", Role: account.Support, Via: account.ViaConsole, UserID: 2, Bots: account.AllBots()}
)

// desk is a World whose subscribers are the chats 1 to 3, with the users maria and noah.
type desk struct {
	*sendtest.World
	inbox *inbox.Store
	t     *testing.T
}

func newDesk(t *testing.T) desk {
	t.Helper()
	w := sendtest.New(t, 1, 2, 3)
	w.Exec(`INSERT INTO users (username, password_hash, role) VALUES ('maria', '', 'support'), ('noah', '', 'support')`)
	return desk{w, inbox.NewStore(w.DB), t}
}

func (d desk) receive(messages ...inbox.Incoming) {
	d.t.Helper()
	require.NoError(d.t, d.DB.Pipelined(d.t.Context(), func(tx *gorm.DB) error { return inbox.Receive(tx, 1, messages) }))
}

func says(chatID int64, text string) inbox.Incoming {
	return inbox.Incoming{ChatID: chatID, Kind: inbox.KindText, Text: text, Date: time.Now().Unix()}
}

func (d desk) must(c inbox.Conversation, err error) inbox.Conversation {
	d.t.Helper()
	require.NoError(d.t, err)
	return c
}

func (d desk) get(chatID int64) inbox.Conversation {
	d.t.Helper()
	return d.must(d.inbox.Get(d.t.Context(), maria, 1, chatID))
}

func (d desk) newest(chatID int64) inbox.Message {
	d.t.Helper()
	page, err := d.inbox.Messages(d.t.Context(), maria, 1, chatID, models.PageRequest{Limit: 1})
	require.NoError(d.t, err)
	return page.Items[0]
}

// list reads all pages, of two each.
func (d desk) list(filter inbox.Filter) (chatIDs []int64) {
	d.t.Helper()
	for request := (models.PageRequest{Limit: 2}); ; {
		page, err := d.inbox.List(d.t.Context(), maria, filter, request)
		require.NoError(d.t, err)
		for _, c := range page.Items {
			chatIDs = append(chatIDs, c.ChatID)
		}
		if request.After = page.Next; page.Next == "" {
			return chatIDs
		}
	}
}

func (d desk) answer(actor account.Actor, chatID int64, key, text string) (inbox.Message, error) {
	return d.inbox.Answer(d.t.Context(), actor, 1, chatID, key, inbox.Answer{Text: text})
}

func (d desk) count(rows string) (n int) {
	d.t.Helper()
	require.NoError(d.t, d.DB.With(d.t.Context()).Raw(`SELECT count(*) FROM `+rows).Scan(&n).Error)
	return n
}

func having(actor account.Actor, seen inbox.Conversation) account.Actor {
	actor.Seen = seen.Facts().Only(inbox.FactNewest).Seen()
	return actor
}

func TestConversationsAreReadAssignedClosedAndReopened(t *testing.T) {
	d, ctx := newDesk(t), t.Context()
	d.receive(says(3, "first"), says(1, "second"), says(2, strings.Repeat("я", 300)))
	assert.Equal(t, []int64{2, 1, 3}, d.list(inbox.Filter{}))
	assert.Equal(t, []int64{3, 1, 2}, d.list(inbox.Filter{BotID: 1, Order: inbox.Oldest}))
	assert.Equal(t, strings.Repeat("я", 200), d.get(2).Last.Text)

	read := d.newest(1).ID
	d.receive(says(1, "and more"))
	assert.True(t, d.must(d.inbox.MarkRead(ctx, maria, 1, 1, read)).Unread, "a message that was not shown is not read")
	assert.False(t, d.must(d.inbox.MarkRead(ctx, maria, 1, 1, d.newest(1).ID)).Unread)
	assert.Equal(t, []int64{2, 3}, d.list(inbox.Filter{Unread: true}))

	assert.Equal(t, "maria", d.must(d.inbox.Assign(ctx, noah, 1, 1, 1)).Assignee)
	d.must(d.inbox.Assign(ctx, noah, 1, 2, 2))
	_, err := d.inbox.Assign(ctx, noah, 1, 2, 99)
	assert.Equal(t, models.CodeInvalid, models.CodeOf(err))
	assert.Equal(t, []int64{1}, d.list(inbox.Filter{Assignee: inbox.Mine}))
	assert.Equal(t, []int64{2}, d.list(inbox.Filter{Assignee: "2"}))
	require.NoError(t, account.NewStore(d.DB).RemoveUser(ctx, account.Shell(), 2))
	assert.Equal(t, []int64{2, 3}, d.list(inbox.Filter{Assignee: inbox.Nobody}), "a removed user's conversations are nobody's")

	d.must(d.inbox.Close(ctx, maria, 1, 3))
	assert.Equal(t, []int64{3}, d.list(inbox.Filter{State: inbox.Closed}))
	counts, err := d.inbox.Count(ctx, maria, 0)
	require.NoError(t, err)
	assert.Equal(t, inbox.Counts{Open: 2, Unread: 1, Mine: 1, Unassigned: 1}, counts)
	assert.NotNil(t, d.must(d.inbox.Reopen(ctx, maria, 1, 3)).WaitingSince)

	d.must(d.inbox.Close(ctx, maria, 1, 1))
	d.receive(says(1, "again"))
	assert.Equal(t, []int64{1, 3, 2}, d.list(inbox.Filter{State: inbox.Open}))
	unread, err := d.inbox.UnreadCount(ctx, maria)
	require.NoError(t, err)
	assert.Equal(t, 2, unread)

	_, err = d.inbox.Messages(ctx, maria, 1, 4, models.PageRequest{})
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
	assert.Equal(t, 1, d.count(`audit_entries WHERE action = 'conversation.read' AND chat_id = 1`), "reading again is the same look")
}

func TestAFloodGainsNoPlaceAndIsStoredOnlyUpToTheLimit(t *testing.T) {
	d := newDesk(t)
	flood := func(n int) {
		messages := make([]inbox.Incoming, n)
		for i := range messages {
			messages[i] = says(1, fmt.Sprint(i))
		}
		d.receive(messages...)
	}
	flood(50)
	d.receive(says(2, "a question"))
	flood(inbox.DailyLimit)
	assert.Equal(t, []int64{2, 1}, d.list(inbox.Filter{}))
	assert.Equal(t, inbox.DailyLimit, d.count(`inbox_messages WHERE chat_id = 1`))
	assert.EqualValues(t, 50, d.get(1).Dropped)

	d.must(d.inbox.Close(t.Context(), maria, 1, 1))
	flood(1)
	assert.Equal(t, inbox.Closed, d.get(1).State, "what is dropped reopens nothing")
	assert.EqualValues(t, 51, d.get(1).Dropped)

	d.Exec(`UPDATE conversations SET counted_since = counted_since - interval '1 day'`)
	flood(inbox.DailyLimit)
	assert.EqualValues(t, 51, d.get(1).Dropped, "the next day has its own limit")
	_, err := d.answer(maria, 1, "key", "Which order?")
	require.NoError(t, err)
	d.receive(says(1, "This one"))
	assert.Equal(t, "This one", d.newest(1).Text)
}

func TestAnAnswerIsPlainGoesOnceAndShowsItsFate(t *testing.T) {
	d := newDesk(t)
	d.Exec(`UPDATE subscriptions SET active = false`)
	d.Exec(`UPDATE bots SET quiet_hours = '00:00-23:59'`)
	d.receive(says(1, "Hello?"), says(2, "Hello?"))
	const text = "<b>R&D</b> {{first_name}} &amp;"
	var clicks errgroup.Group
	for range 3 {
		clicks.Go(func() error {
			_, err := d.answer(maria, 1, "key", text)
			return err
		})
	}
	require.NoError(t, clicks.Wait())
	assert.True(t, d.newest(1).Fate.Waiting())
	assert.Nil(t, d.get(1).WaitingSince)

	for name, refused := range map[string]struct {
		chatID    int64
		key, text string
		code      models.Code
	}{
		"another text":    {1, "key", "other", models.CodeConflict},
		"another chat":    {2, "key", text, models.CodeConflict},
		"no conversation": {3, "new", text, models.CodeNotFound},
		"no key":          {1, "", text, models.CodeInvalid},
		"invisible":       {1, "new", "\u200b", models.CodeInvalid},
		"too long":        {1, "new", strings.Repeat("a", content.MaxTextLength+1), models.CodeInvalid},
	} {
		_, err := d.answer(maria, refused.chatID, refused.key, refused.text)
		assert.Equal(t, refused.code, models.CodeOf(err), name)
	}
	calls := d.Drain()
	require.Len(t, calls, 1)
	shown, err := content.Parse(calls[0].Message.Text)
	require.NoError(t, err)
	assert.Equal(t, text, shown.Text)
	assert.Equal(t, outbox.Sent, d.newest(1).Fate.Status)
	assert.Equal(t, "maria", d.newest(1).Author)

	_, err = d.answer(maria, 2, "long", strings.Repeat("&", content.MaxTextLength))
	require.NoError(t, err)
	d.Settle(d.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	assert.Equal(t, outbox.ReasonBlocked, d.newest(2).Fate.Reason)
	assert.Equal(t, outbox.Failed, d.get(2).Last.Status)

	_, err = d.Outbox.SendDirect(t.Context(), maria, 1, "direct", outbox.Direct{ChatID: 3, Single: content.Single{Text: "Hi"}})
	assert.Equal(t, models.CodeForbidden, models.CodeOf(err), "support writes only to those who have written")
}

func TestASecondAnswererIsWarned(t *testing.T) {
	d, ctx := newDesk(t), t.Context()
	writers := func(actor account.Actor) []string {
		names, err := d.inbox.Writers(ctx, actor, 1, 1)
		require.NoError(t, err)
		return names
	}
	d.receive(says(1, "Hello?"))
	seen := d.get(1)
	require.NoError(t, d.inbox.NoteWriting(ctx, maria, 1, 1, true))
	assert.Equal(t, []string{"maria"}, writers(noah))
	assert.Empty(t, writers(maria))

	first, err := d.answer(having(maria, seen), 1, "maria's", "Hello!")
	require.NoError(t, err)
	assert.Empty(t, writers(noah))
	_, err = d.answer(having(noah, seen), 1, "noah's", "Hi!")
	assert.Equal(t, models.CodeConflict, models.CodeOf(err))
	assert.ErrorContains(t, err, "by maria")
	again, err := d.answer(having(maria, seen), 1, "maria's", "Hello!")
	require.NoError(t, err, "a double click is no second answer")
	assert.Equal(t, first.ID, again.ID)

	seen = d.get(1)
	d.receive(says(1, "One more thing"))
	_, err = d.inbox.Close(ctx, having(maria, seen), 1, 1)
	assert.ErrorContains(t, err, "The person has written")
	_, err = d.inbox.Answer(ctx, having(maria, d.get(1)), 1, 1, "last", inbox.Answer{Text: "Done", Close: true})
	require.NoError(t, err)
	assert.Equal(t, inbox.Closed, d.get(1).State)
}

func TestAMessageFollowsTheCopyThatItRepliesToOrTheLastBeforeIt(t *testing.T) {
	d := newDesk(t)
	d.Exec(`UPDATE subscribers SET created_at = now() - interval '1 day'`)
	d.Exec(`UPDATE subscriptions SET active = subscriber_id = 1`)
	follows := func(m inbox.Incoming) (id int64) {
		t.Helper()
		d.receive(m)
		if followed := d.newest(m.ChatID).BroadcastID; followed != nil {
			return *followed
		}
		return 0
	}
	began := time.Now().Add(-time.Hour).Truncate(time.Second)
	sendAt := func(after time.Duration, messageID int64) int64 {
		id := d.Launch(broadcast.Options{})
		d.EndSpacing()
		d.Settle(d.Next(), outbox.Outcome{Kind: outbox.Delivered, MessageIDs: []int64{messageID, messageID + 1}})
		d.Get(id)
		d.Exec(`UPDATE deliveries SET claimed_at = ? WHERE broadcast_id = ?`, began.Add(after), id)
		return id
	}
	at := func(after time.Duration, messageID, replyTo int64) inbox.Incoming {
		return inbox.Incoming{ChatID: 1, Kind: inbox.KindText, Date: began.Add(after).Unix(), TelegramID: messageID, ReplyTo: replyTo}
	}
	// The broadcast that ends last reached the chat first.
	second, first := sendAt(time.Minute+500*time.Millisecond, 20), sendAt(0, 10)

	assert.Zero(t, follows(at(-time.Second, 9, 0)), "written before any copy, and polled late")
	assert.Equal(t, first, follows(at(30*time.Second, 15, 0)))
	assert.Equal(t, first, follows(at(time.Minute, 19, 0)), "in the second of a copy, before it")
	assert.Equal(t, second, follows(at(time.Minute, 22, 0)), "in the second of a copy, after it")
	assert.Equal(t, second, follows(at(2*time.Minute, 23, 0)))
	assert.Equal(t, first, follows(at(2*time.Minute, 24, 11)), "a reply to an album's second item")
	assert.Equal(t, second, follows(at(2*time.Minute, 25, 15)), "a reply to something else")
	assert.Zero(t, follows(says(2, "got none")))

	third := d.Launch(broadcast.Options{})
	assert.Equal(t, second, follows(says(1, "its copy still waits")))
	d.EndSpacing()
	job := d.Next()
	assert.Equal(t, third, follows(says(1, "before the settle")))
	d.Settle(job, outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked})
	assert.Equal(t, &second, d.newest(1).BroadcastID, "the copy that was on its way never came")
	assert.Equal(t, second, follows(says(1, "its copy failed")))
	assert.Equal(t, "A made-up notice", d.newest(1).BroadcastName)
}

func TestRetentionTakesOldMessagesAndThenTheirConversation(t *testing.T) {
	d := newDesk(t)
	d.receive(says(1, "old"), says(2, "old"))
	d.Exec(`UPDATE inbox_messages SET at = at - interval '4 days'`)
	d.receive(says(2, "new"))
	pruned, err := retention.NewPruner(d.DB, 3).Prune(t.Context())
	require.NoError(t, err)
	assert.EqualValues(t, 2, pruned.InboxMessages)
	assert.Equal(t, []int64{2}, d.list(inbox.Filter{}))
	assert.Equal(t, "new", d.newest(2).Text)
}
