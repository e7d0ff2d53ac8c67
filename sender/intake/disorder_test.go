package intake_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/simulator"
)

// story is what happens to one chat, in the order in which Sluice hears of it.
type story struct {
	*fixture
	chatID int64
	// Update ids count from firstID, and dates from began.
	firstID int64
	began   time.Time
}

func (s story) take(id int64, kind, body string) {
	s.t.Helper()
	_, err := s.forward(simulator.Update{JSON: fmt.Appendf(nil, `{"update_id": %d, %q: %s}`, s.firstID+id, kind, body)})
	require.NoError(s.t, err)
}

func (s story) writes(id int64, sentAfter time.Duration, text string) {
	s.t.Helper()
	s.take(id, "message", fmt.Sprintf(`{"message_id": 1, "date": %d, "text": %q, "chat": {"id": %d, "type": "private"}, "from": {"id": %[3]d}}`,
		s.began.Add(sentAfter).Unix(), text, s.chatID))
}

func (s story) presses(id int64, data string) {
	s.t.Helper()
	s.take(id, "callback_query", fmt.Sprintf(`{"id": "1", "data": %q, "from": {"id": %d}, "message": {"message_id": 1, "chat": {"id": %[2]d, "type": "private"}}}`,
		data, s.chatID))
}

// isErased erases the chat, and dates that.
func (s story) isErased(after time.Duration) {
	s.t.Helper()
	_, err := s.config.Subscribers.Erase(s.t.Context(), admin, s.bot.ID, s.chatID, subscriber.EveryBot)
	require.NoError(s.t, err)
	s.exec(`UPDATE erased_chats SET erased_at = ? WHERE erased_at = (SELECT max(erased_at) FROM erased_chats)`, s.began.Add(after))
}

func (s story) isUnsubscribed() {
	s.t.Helper()
	_, err := s.config.Subscribers.Unsubscribe(s.t.Context(), admin, s.bot.ID, s.chatID, "")
	require.NoError(s.t, err)
}

func TestLastWordIsHeardInWhateverOrderUpdatesArrive(t *testing.T) {
	const (
		join, subscribe = "join:1", "/subscribe news"
		// ahead dates an update so that it cannot count as late, however slow the test is.
		ahead      = 2 * time.Hour
		halfSecond = 500 * time.Millisecond
	)
	leave := subscriber.LeaveData(1)
	const erased, unsubscribed, subscribed = "erased", "unsubscribed", "subscribed"
	f := setup(t)
	for i, c := range []struct {
		name string
		play func(s story)
		want string
	}{
		{"a stop overtakes a command of its second", func(s story) { s.isErased(-time.Minute); s.writes(2, 0, "/stop"); s.writes(1, 0, subscribe) }, erased},
		{"a stop overtakes a press", func(s story) { s.isErased(-time.Minute); s.writes(2, 0, "/stop"); s.presses(1, join) }, erased},
		{"a press overtakes a press", func(s story) { s.isErased(0); s.presses(2, leave); s.presses(1, join) }, erased},
		{"a stop overtakes a greeting", func(s story) { s.isErased(-time.Minute); s.writes(2, 0, "/stop"); s.writes(1, 0, "/start") }, erased},
		{"a command follows a stop in its second", func(s story) { s.isErased(-time.Minute); s.writes(1, 0, "/stop"); s.writes(2, 0, subscribe) }, subscribed},
		{"a command follows a press in a backlog", func(s story) { s.isErased(-time.Minute); s.presses(1, leave); s.writes(2, 0, subscribe) }, subscribed},
		{"both of those came before the erasure", func(s story) { s.isErased(time.Minute); s.presses(1, leave); s.writes(2, 0, subscribe) }, erased},

		{"a late command shares the erasure's second", func(s story) { s.isErased(halfSecond); s.writes(1, 0, subscribe) }, erased},
		{"a late command is of the next second", func(s story) { s.isErased(halfSecond); s.writes(1, time.Second, subscribe) }, subscribed},
		{"a request to be erased overtakes a press", func(s story) { s.writes(2, 0, "Forget me"); s.isErased(0); s.presses(1, join) }, erased},
		{"a press follows the erasure", func(s story) { s.writes(1, 0, "Forget me"); s.isErased(0); s.presses(2, join) }, subscribed},
		{"a stop from before the erasure overtakes a press", func(s story) { s.isErased(time.Minute); s.writes(2, 0, "/stop"); s.presses(1, join) }, erased},
		{"a press from before the erasure follows a return", func(s story) {
			s.writes(2, 0, "Forget me")
			s.isErased(0)
			s.presses(3, "join:2")
			s.presses(1, join)
		}, unsubscribed},

		{"support overtakes a press", func(s story) { s.writes(2, 0, "Take me off"); s.isUnsubscribed(); s.presses(1, join) }, unsubscribed},
		{"a stop from before support overtakes a press", func(s story) { s.isUnsubscribed(); s.writes(2, 0, "/stop"); s.presses(1, join) }, unsubscribed},
		{"the same befalls an erased chat", func(s story) {
			s.isErased(-time.Minute)
			s.isUnsubscribed()
			s.writes(2, 0, "/stop")
			s.presses(1, join)
		}, erased},
		{"a press follows support", func(s story) { s.writes(1, 0, "Take me off"); s.isUnsubscribed(); s.presses(2, join) }, subscribed},

		{"ids start lower after a stop", func(s story) { s.writes(2, -8*24*time.Hour, "/stop"); s.presses(1, join) }, subscribed},
		{"ids start lower after an erasure", func(s story) { s.writes(2, 0, "Forget me"); s.isErased(-8 * 24 * time.Hour); s.presses(1, join) }, subscribed},

		{"a prompt command shares the erasure's second", func(s story) { s.isErased(ahead); s.writes(1, ahead, subscribe) }, subscribed},
	} {
		s := story{fixture: f, chatID: int64(100 + i), firstID: int64(10 * i), began: time.Now().Add(-time.Hour).Truncate(time.Second)}
		c.play(s)
		got := unsubscribed
		switch ofChat := fmt.Sprintf(` WHERE chat_id = %d`, s.chatID); {
		case f.count(`subscribers`+ofChat+` AND 1 = ANY(topic_ids)`) > 0:
			got = subscribed
		case f.count(`subscribers`+ofChat)+f.count(`updates`+ofChat) == 0:
			got = erased
		}
		assert.Equal(t, c.want, got, c.name)
	}
	assert.Empty(t, f.failed())
}
