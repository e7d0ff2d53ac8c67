package intake_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// threads returns the thread of each of a chat's topics.
func (f *fixture) threads(chatID int64) map[string]int64 {
	f.t.Helper()
	record, err := f.config.Subscribers.Record(f.t.Context(), admin, f.bot.ID, chatID)
	require.NoError(f.t, err)
	threads := map[string]int64{}
	for _, consent := range record.Consents {
		threads[consent.Topic] = consent.ThreadID
	}
	return threads
}

func inThread(p simulator.Person, threadID int64) simulator.Person {
	p.ThreadID = threadID
	return p
}

func TestSubscriptionKeepsTheThreadOfItsLatestSubscribe(t *testing.T) {
	f := setup(t)
	owner, _ := f.inClub()
	late := f.telegram.Write(inThread(owner, 5), "/subscribe news")
	f.ask(inThread(owner, 7), "/subscribe news")
	f.ask(inThread(owner, 8), "/subscribe offers")
	f.ask(inThread(owner, 9), "/status")
	f.receive(late)
	assert.Equal(t, map[string]int64{"news": 7, "offers": 8}, f.threads(club))

	var since []time.Time
	readSince := func() {
		var at time.Time
		require.NoError(t, f.db.With(t.Context()).Raw(`SELECT since FROM subscriptions WHERE topic_id = 1`).Scan(&at).Error)
		since = append(since, at)
	}
	readSince()
	assert.Contains(t, f.ask(inThread(owner, simulator.General), "/subscribe news").Text, "come here")
	assert.Equal(t, map[string]int64{"news": 0, "offers": 8}, f.threads(club))
	readSince()
	assert.Equal(t, since[0], since[1], "a running broadcast must not take the move for a break")
}

func TestUndoAndAPressUnderALostMessageKeepTheThread(t *testing.T) {
	f := setup(t)
	f.ask(inThread(ann, 7), "/subscribe news")
	undo := f.ask(inThread(ann, 8), "/stop").Buttons[0][0].Data
	f.receive(f.telegram.Press(ann, 2, undo))
	assert.Equal(t, map[string]int64{"news": 7}, f.threads(ann.ID))

	f.receive(f.telegram.Press(ann, 999, "join:1"))
	assert.Equal(t, map[string]int64{"news": 7}, f.threads(ann.ID))
}

func TestOnlyATopicOtherThanGeneralIsAThread(t *testing.T) {
	f := setup(t)
	for _, fields := range []string{`"message_thread_id": 7`, `"message_thread_id": 1, "is_topic_message": true`} {
		f.receive(f.telegram.PushUpdate("message", `{`+fields+`, "text": "/subscribe news", "chat": {"id": 11, "type": "private"}}`))
		assert.Equal(t, map[string]int64{"news": 0}, f.threads(ann.ID), fields)
	}
	assert.Equal(t, 2, f.count(`deliveries WHERE thread IS NULL`))
}
