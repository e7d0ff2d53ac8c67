package intake_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
)

func message(id int64, at time.Time, text string) simulator.Update {
	return simulator.Update{JSON: fmt.Appendf(nil, `{"update_id": %d, "message": {"message_id": 1, "date": %d, "text": %q,
		"chat": {"id": 11, "type": "private"}, "from": {"id": 11, "first_name": "Ann"}}}`, id, at.Unix(), text)}
}

func TestUpdateDeliveredManyTimesAtOnceIsAnsweredOnce(t *testing.T) {
	f := setup(t)
	press := f.telegram.Press(ann, 1, "join:1")
	var deliveries errgroup.Group
	for range 6 {
		deliveries.Go(func() error { return f.receiver.Receive(t.Context(), f.bot, press.JSON) })
	}
	require.NoError(t, deliveries.Wait())
	assert.Len(t, f.replies(), 1)
	assert.Equal(t, 1, f.telegram.Calls()["answerCallbackQuery"])
}

func TestIDThatComesBackAfterAnIdleWeekIsANewUpdate(t *testing.T) {
	f := setup(t)
	old := message(5, time.Now().AddDate(0, 0, -8), "/subscribe news")
	assert.Len(t, f.receive(old), 1)
	assert.Len(t, f.receive(message(5, time.Now(), "/stop")), 1)
	assert.Empty(t, f.receive(old))
	assert.Empty(t, f.chat(11).Topics)
}

func TestLateCommandIsAnsweredButLosesToTheNewerChoice(t *testing.T) {
	f := setup(t)
	f.receive(message(2, time.Now(), "/stop"))
	assert.Contains(t, f.receive(message(1, time.Now().Add(-time.Minute), "/subscribe news"))[0].Text, "newer choice")
	assert.Empty(t, f.chat(11).Topics)

	f.receive(message(3, time.Now().AddDate(50, 0, 0), "/subscribe news"))
	require.NotEmpty(t, f.chat(11).Topics)
	f.receive(message(4, time.Now(), "/stop"))
	assert.Empty(t, f.chat(11).Topics, "a date in the future must not outrank an opt-out")
}

func TestForwardedUpdatesAreRecordedInSilence(t *testing.T) {
	f := setup(t)
	subscribe := f.telegram.Write(ann, "/subscribe news").JSON
	batch := []json.RawMessage{subscribe, subscribe, f.telegram.Press(ann, 1, "join:2").JSON, []byte(`{"update_id": 1, "message": 7}`)}

	_, err := f.receiver.Forward(t.Context(), admin, f.bot.ID, append(batch, []byte(`{}`)))
	assert.Equal(t, models.CodeInvalid, models.CodeOf(err))
	batch[3] = []byte(`{"update_id": -1, "message": 7}`)
	result, err := f.receiver.Forward(t.Context(), admin, f.bot.ID, batch)
	require.NoError(t, err)
	assert.Equal(t, intake.BatchResult{Recorded: 2, Repeated: 1, Failed: 1}, result)
	assert.Equal(t, []string{"news", "offers"}, f.chat(ann.ID).Topics)
	assert.Empty(t, f.replies())
	assert.Zero(t, f.telegram.Calls()["answerCallbackQuery"])
}

func TestUpdateThatCannotBeAppliedBlocksNoOther(t *testing.T) {
	f := setup(t)
	f.exec(`ALTER TABLE deliveries ADD CONSTRAINT refuses_one CHECK (chat_id <> 13)`)
	f.telegram.PushUpdate("message", `{"chat": "nonsense \u0000"}`)
	f.telegram.Write(simulator.Person{ID: 13}, "/subscribe news")
	f.telegram.Write(ann, "/status")
	f.run()

	f.eventually("all are confirmed", func() bool { return f.telegram.PendingUpdates() == 0 })
	assert.Len(t, f.replies(), 1)
	require.Len(t, f.failed(), 2)
	assert.Contains(t, f.failed()[1].Payload, "nonsense")
	_, err := f.config.Subscribers.Get(t.Context(), admin, f.bot.ID, 13)
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err), "half an update is not applied")
}

func TestUpdateIsConfirmedOnlyOnceStored(t *testing.T) {
	f := setup(t)
	f.exec(`ALTER TABLE updates RENAME TO away`)
	f.telegram.Write(ann, "/status")
	f.run()
	f.eventually("it is fetched again", func() bool { return f.telegram.Calls()["getUpdates"] >= 2 })
	assert.Equal(t, 1, f.telegram.PendingUpdates())

	f.exec(`ALTER TABLE away RENAME TO updates`)
	f.eventually("it is answered", func() bool { return len(f.replies()) == 1 })
}

func (f *fixture) fault() bot.FaultKind {
	faults, err := f.config.Bots.Troubles(f.t.Context(), admin)
	require.NoError(f.t, err)
	if len(faults) == 0 {
		return ""
	}
	return faults[0].Fault.Kind
}

func TestOneProcessPollsAndAnotherTakesOver(t *testing.T) {
	f := setup(t)
	answered := func(count int) {
		f.telegram.Write(ann, "/status")
		f.eventually("the command is confirmed", func() bool { return f.telegram.PendingUpdates() == 0 })
		assert.Len(t, f.replies(), count)
	}
	stopFirst := f.run()
	answered(1)
	f.run()
	f.run()
	var lockers int
	f.eventually("all three have asked for the lock", func() bool {
		return f.db.With(t.Context()).Raw(`SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND state = 'idle' AND query LIKE 'SELECT ARRAY%advisory%'`).Scan(&lockers).Error == nil && lockers == 3
	})
	answered(2)
	assert.Empty(t, f.fault(), "two polls at once would conflict")

	stopFirst()
	answered(3)
	f.exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'SELECT ARRAY%advisory%'`)
	answered(4)
}

func TestPollingFaultIsShownAndThenCleared(t *testing.T) {
	f := setup(t)
	f.telegram.SetWebhook("http://127.0.0.1:1/another-program", "")
	began := time.Now()
	f.run()
	f.eventually("the fault is recorded", func() bool { return f.fault() == bot.FaultWebhookSet })
	f.eventually("it tries again", func() bool { return f.telegram.Calls()["getUpdates"] >= 2 })
	assert.GreaterOrEqual(t, time.Since(began), time.Second, "no fast retry")

	f.telegram.SetWebhook("", "")
	f.eventually("the fault is cleared", func() bool { return f.fault() == "" })
}

func FuzzReceive(f *testing.F) {
	fx := newFixture(f)
	member := simulator.Person{ID: 22, GroupID: -50}
	moved, _ := fx.telegram.UpgradeGroup(simulator.Person{ID: 22, GroupID: -60}, -10060)
	for _, seed := range []simulator.Update{
		fx.telegram.Write(ann, "/subscribe news"), fx.telegram.Write(ann, "/timezone <\x00>"), fx.telegram.Write(member, "/stop"),
		fx.telegram.Press(ann, 1, "leave:1"), fx.telegram.Block(member), moved, {JSON: []byte(`{"update_id": 1, "callback_query": {"message": {}}}`)},
	} {
		f.Add([]byte(seed.JSON))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		fx := *fx
		fx.t = t
		fx.exec(`WITH gone AS (DELETE FROM updates) DELETE FROM deliveries`)
		if err := fx.receiver.Receive(t.Context(), fx.bot, payload); err != nil {
			require.Equal(t, models.CodeInvalid, models.CodeOf(err), "anything else would be offered again for ever: %v", err)
		}
		require.LessOrEqual(t, len(fx.replies()), 1)
		for _, update := range fx.failed() {
			require.NotContains(t, update.Error, "SQLSTATE")
		}
	})
}
