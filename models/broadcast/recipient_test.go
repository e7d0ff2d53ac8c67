package broadcast_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

var helpdesk = account.Actor{Name: "helpdesk", Role: account.Support, Via: account.ViaConsole, Bots: account.AllBots()}

// supportFixture changes chats through their history, as the product does, and asks about them.
type supportFixture struct {
	*sendtest.World
	t *testing.T
}

func newSupportFixture(t *testing.T, subscribers ...int64) supportFixture {
	t.Helper()
	d := supportFixture{sendtest.New(t), t}
	for _, chatID := range subscribers {
		d.join(chatID, subscriber.Changes{})
	}
	return d
}

func (d supportFixture) put(chatID int64, changes subscriber.Changes) {
	d.t.Helper()
	_, err := subscriber.NewStore(d.DB, installation.ChatKey{}, importer.NewStore(d.DB, installation.ChatKey{})).Put(d.t.Context(), sendtest.Operator, d.BotID, chatID, changes)
	require.NoError(d.t, err)
}

func (d supportFixture) join(chatID int64, changes subscriber.Changes) {
	d.t.Helper()
	changes.Topics, changes.Consent = &[]string{"news"}, "Made up for a test"
	d.put(chatID, changes)
}

func (d supportFixture) leave(chatID int64) {
	d.t.Helper()
	_, err := subscriber.NewStore(d.DB, installation.ChatKey{}, importer.NewStore(d.DB, installation.ChatKey{})).Unsubscribe(d.t.Context(), helpdesk, d.BotID, chatID, "")
	require.NoError(d.t, err)
}

func (d supportFixture) block(chatID int64) {
	d.t.Helper()
	require.NoError(d.t, subscriber.MarkUndeliverable(d.DB.With(d.t.Context()), []subscriber.Undeliverable{{BotID: d.BotID, ChatID: chatID, Reach: subscriber.Blocked, At: time.Now()}}))
}

func (d supportFixture) ask(id, chatID int64) broadcast.Recipient {
	d.t.Helper()
	recipient, err := d.Broadcasts.Recipient(d.t.Context(), helpdesk, id, chatID)
	require.NoError(d.t, err)
	return recipient
}

func (d supportFixture) expect(id, chatID int64, status outbox.Status, pattern string) {
	d.t.Helper()
	recipient := d.ask(id, chatID)
	assert.Equal(d.t, status, recipient.Status, "chat %d", chatID)
	assert.Regexp(d.t, pattern, recipient.Explanation.String(), "chat %d", chatID)
}

func (d supportFixture) audited(action string) (entries []account.AuditEntry) {
	d.t.Helper()
	require.NoError(d.t, d.DB.With(d.t.Context()).Where("action = ?", action).Find(&entries).Error)
	return entries
}

const someMoment = `\d+ \w+ \d{4}, \d\d:\d\d UTC`

func TestWhyAChatWasLeftOutStaysTrueAfterItChanges(t *testing.T) {
	d := newSupportFixture(t)
	english, german := subscriber.Changes{Language: new("en")}, subscriber.Changes{Language: new("de")}
	for _, chatID := range []int64{1, 5, 6} {
		d.join(chatID, english)
	}
	d.put(2, english)
	d.join(3, german)
	d.join(4, subscriber.Changes{Language: new("en"), Attributes: subscriber.Attributes{"plan": "trial"}})
	d.leave(5)
	d.block(6)
	who := audience.Definition{Topic: "news", Languages: []string{"en"}, Exclude: []audience.Rule{{Kind: audience.RuleAttribute, Attribute: "plan", Values: []string{"trial"}}}}
	id := d.Must(d.Broadcasts.Create(t.Context(), sendtest.Operator, "", broadcast.NewDraft{BotID: d.BotID, Plan: broadcast.Plan{Name: "Made up", Audience: who}, Content: new(sendtest.Text("first"))})).ID
	d.expect(id, 1, broadcast.Excluded, "still a draft")
	d.Preview(id)
	d.Must(d.Confirm(id))
	require.EqualValues(t, 1, d.Get(id).Counts.Total)

	check := func() {
		d.expect(id, 2, broadcast.Excluded, "not subscribed to “News” at the launch")
		d.expect(id, 3, broadcast.Excluded, "language at the launch was de, .* only to en")
		d.expect(id, 4, broadcast.Excluded, "by the segment: .*“plan” set to trial")
		d.expect(id, 5, broadcast.Excluded, "unsubscribed from “News” on "+someMoment)
		d.expect(id, 6, broadcast.Excluded, "blocked the bot on "+someMoment)
		d.expect(id, 7, broadcast.Excluded, "not subscribed .*at the launch")
	}
	check()
	for chatID := int64(2); chatID <= 7; chatID++ {
		d.join(chatID, subscriber.Changes{Language: new("en"), Attributes: subscriber.Attributes{"plan": "paid"}})
	}
	check()
	var kinds []broadcast.MomentKind
	for _, moment := range d.ask(id, 7).Timeline {
		kinds = append(kinds, moment.Kind)
	}
	assert.Equal(t, broadcast.MomentLaunch, kinds[0], "the late subscription stands after the launch")
	assert.Contains(t, kinds, broadcast.MomentChat)
}

func TestAChatWithoutARowIsNotCalledExcludedByMistake(t *testing.T) {
	d := newSupportFixture(t, 1, 2)
	id := d.Draft(broadcast.Options{}).ID
	d.Preview(id)
	d.Must(d.Confirm(id))
	d.expect(id, 1, outbox.Pending, "still making the list")
	d.leave(2)
	d.Get(id)
	d.expect(id, 2, broadcast.Excluded, "in the audience at the launch, but left")
	d.Exec(`DELETE FROM deliveries WHERE kind = 'copy'`)
	d.Exec(`UPDATE broadcasts SET pruned = true`)
	d.expect(id, 1, outbox.Unknown, "retention has removed")
}

func TestAWaitingCopyNamesItsObstacle(t *testing.T) {
	d := newSupportFixture(t, 1, 3)
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	require.NoError(t, err)
	now := time.Now().In(tokyo)
	wakes := now.Add(2 * time.Hour).Format("15:04")
	d.join(2, subscriber.Changes{Timezone: new("Asia/Tokyo"), QuietHours: new(now.Add(-time.Hour).Format("15:04-") + wakes)})
	id := d.Launch(broadcast.Options{})
	d.expect(id, 1, outbox.Pending, "its turn")

	d.Settle(d.Next(), outbox.Outcome{Kind: outbox.Flooded, Reason: outbox.ReasonFloodWait, Wait: time.Hour})
	d.expect(id, 1, outbox.Retry, "flood gate until "+someMoment)
	d.expect(id, 3, outbox.Pending, "flood gate until "+someMoment)
	d.expect(id, 2, outbox.Pending, "quiet hours to end at "+wakes+` their time \(Asia/Tokyo\)`)

	d.Exec(`UPDATE lanes SET refused_revision = 1`)
	d.expect(id, 3, outbox.Pending, "replaces the bot's token")
	d.Must(d.Broadcasts.Pause(t.Context(), sendtest.Operator, id))
	d.expect(id, 3, outbox.Pending, "which is paused")
	d.leave(3)
	d.join(3, subscriber.Changes{})
	d.expect(id, 3, outbox.Pending, "will be skipped")
}

func TestAnEndedCopyTellsHowItEnded(t *testing.T) {
	d := newSupportFixture(t, 1, 2, 3, 4, 5)
	id := d.Launch(broadcast.Options{})
	d.leave(4)
	d.block(5)
	d.Settle(d.Next(), sendtest.Delivered)
	d.Settle(d.Next(), outbox.Outcome{Kind: outbox.ChatBlocked, Reason: outbox.ReasonBlocked, Description: "Forbidden: bot was blocked by the user"})
	d.Next()
	d.expect(id, 3, outbox.Sending, "on its way")
	d.Reap()
	d.Drain()

	d.expect(id, 1, outbox.Sent, "^Sent on "+someMoment+` as version 1, with message id 7\.$`)
	d.expect(id, 2, outbox.Failed, someMoment+`: The person has blocked the bot\.$`)
	d.expect(id, 3, outbox.Unknown, "unknown, and the message may have arrived")
	d.expect(id, 4, outbox.Unsubscribed, "unsubscribed on "+someMoment)
	d.expect(id, 5, outbox.Unsubscribed, "blocked the bot on "+someMoment)
	var details []string
	for _, moment := range d.ask(id, 2).Timeline {
		details = append(details, moment.Detail.String())
	}
	assert.Contains(t, details, "Forbidden: bot was blocked by the user")

	d.Revise(id, sendtest.Text("second"))
	d.Must(d.Broadcasts.Correct(t.Context(), sendtest.Operator, id, 2))
	drainKinds(d.World, id)
	d.expect(id, 1, outbox.Sent, `version 1, .* 7\. It was later corrected to version 2\.$`)
	d.Must(d.Broadcasts.Recall(t.Context(), sendtest.Operator, id))
	drainKinds(d.World, id)
	d.expect(id, 1, outbox.Sent, "later deleted by a recall")
}

func TestAGroupIsFoundUnderEitherId(t *testing.T) {
	d := newSupportFixture(t, -5)
	id := d.Launch(broadcast.Options{})
	d.Drain()
	require.NoError(t, d.DB.Tx(t.Context(), func(tx *gorm.DB) error { return subscriber.MoveChat(tx, d.BotID, -5, -1005) }))
	d.expect(id, -5, outbox.Sent, "^Sent")
	d.expect(id, -1005, outbox.Sent, "^Sent")
}

func TestLookUpFindsTheBotAndIsAuditedOutsideTheTimeline(t *testing.T) {
	d := newSupportFixture(t, 41)
	d.Exec(`UPDATE subscribers SET username = 'Made_Up'`)
	d.Exec(`INSERT INTO bots (telegram_id, username, sealed_token, updates) VALUES (2, 'other_bot', '', 'off')`)
	d.Exec(`INSERT INTO subscribers (bot_id, chat_id, username) VALUES (2, 41, 'made_up')`)
	first := d.Launch(broadcast.Options{})
	d.Drain()
	second := d.Launch(broadcast.Options{})

	for _, typed := range []string{strconv.Itoa(41), " @made_up ", "https://t.me/MADE_UP"} {
		lookup, err := d.Broadcasts.LookUp(t.Context(), helpdesk, broadcast.Question{Chat: typed})
		require.NoError(t, err, typed)
		assert.Equal(t, second, lookup.Recipient.BroadcastID)
		require.Len(t, lookup.Recent, 1)
		assert.Equal(t, first, lookup.Recent[0].BroadcastID)
		assert.Equal(t, outbox.Sent, lookup.Recent[0].Status)
		assert.Equal(t, []subscriber.BotName{{ID: 2, Username: "other_bot"}}, lookup.OtherBots)
	}
	d.ask(second, 41)
	entries := d.audited("subscriber.look_up")
	require.Len(t, entries, 4)
	assert.Equal(t, new(int64(41)), entries[3].ChatID)
	timeline, err := account.NewStore(d.DB).Timeline(t.Context(), helpdesk, d.BotID, second)
	require.NoError(t, err)
	for _, entry := range timeline {
		assert.NotEqual(t, entries[0].Action, entry.Action)
	}

	_, err = d.Broadcasts.LookUp(t.Context(), helpdesk, broadcast.Question{Chat: "@nobody_at_all"})
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
	confined := account.Actor{Role: account.Support, Bots: account.OnlyBots(2)}
	lookup, err := d.Broadcasts.LookUp(t.Context(), confined, broadcast.Question{Chat: "41"})
	require.NoError(t, err)
	assert.Nil(t, lookup.Recipient)
	assert.Empty(t, lookup.OtherBots)
	for _, question := range []broadcast.Question{{Chat: "41", BotID: 1}, {Chat: "41", BroadcastID: first}} {
		_, err = d.Broadcasts.LookUp(t.Context(), confined, question)
		assert.Equal(t, models.CodeForbidden, models.CodeOf(err))
	}
}
