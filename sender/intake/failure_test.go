package intake_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/lane"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
)

var bob = simulator.Person{ID: 12, FirstName: "Bob"}

// failWrites makes the database refuse, with an error code, every write to Ann's rows of a table.
func (f *fixture) failWrites(table, code string) {
	f.exec(fmt.Sprintf(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'made up' USING ERRCODE = '%s'; END $$`, code))
	f.exec(fmt.Sprintf(`CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON %s FOR EACH ROW WHEN (NEW.chat_id = %d) EXECUTE FUNCTION refuse()`, table, ann.ID))
}

func (f *fixture) hold() *bot.Hold {
	gate, err := lane.GateOf(f.db.With(f.t.Context()), f.bot.ID)
	require.NoError(f.t, err)
	return gate.CopiesWait
}

func TestOptOutIsRecordedThoughItsReplyCannotBe(t *testing.T) {
	f := setup(t)
	f.ask(ann, "/subscribe news")
	f.ask(ann, "/subscribe offers")
	f.failWrites("deliveries", "P0001")

	assert.Empty(t, f.receive(f.telegram.Write(ann, "/unsubscribe news")))
	assert.Equal(t, []string{"offers"}, f.chat(ann.ID).Topics)
	assert.Empty(t, f.receive(f.telegram.Write(ann, "STOP")))
	assert.Empty(t, f.chat(ann.ID).Topics)
	assert.Contains(t, f.failed()[0].Error, "The opt-out was recorded")
}

func TestPanicOnAnOptOutHoldsTheCopiesAndNoOtherUpdate(t *testing.T) {
	f := setup(t)
	f.ask(ann, "/subscribe news")
	// Sluice never stores this, and cannot write to it.
	f.exec(`UPDATE subscribers SET choices = '{}'`)
	f.exec(`ALTER TABLE subscribers DISABLE TRIGGER journal_words`)
	f.exec(`UPDATE subscribers SET choices = 'null'`)
	f.telegram.Write(bob, "/subscribe news")
	f.telegram.Write(ann, "/stop")
	f.telegram.Write(bob, "/subscribe offers")
	f.pollAll()

	assert.Equal(t, []string{"news", "offers"}, f.chat(bob.ID).Topics)
	require.Len(t, f.failed(), 1)
	assert.Equal(t, "The opt-out was not recorded: panic: assignment to entry in nil map", f.failed()[0].Error)
	require.NotNil(t, f.hold())
	assert.Equal(t, bot.HoldOptOutFailed, f.hold().Cause)

	_, err := f.config.Bots.GoOn(t.Context(), admin, f.bot.ID, bot.HoldOptOutFailed)
	require.NoError(t, err)
	assert.Zero(t, f.count(`bots WHERE opt_out_failed_at IS NOT NULL`))
}

func TestErrorThatShouldPassCountsAsLastingInTheEnd(t *testing.T) {
	f := setup(t)
	f.failWrites("subscribers", "40P01")
	batch := []simulator.Update{f.telegram.Write(ann, "/start"), f.telegram.Write(bob, "/subscribe news")}
	for range 3 {
		_, err := f.forward(batch...)
		require.Error(t, err)
		assert.NotEmpty(t, f.chat(bob.ID).Topics, "the later update does not wait")
	}
	result, err := f.forward(batch...)
	require.NoError(t, err)
	assert.Equal(t, intake.BatchResult{Repeated: 1, Failed: 1}, result)
}

func TestOutdatedStatementIsNoFaultOfTheUpdate(t *testing.T) {
	f := setup(t)
	f.failWrites("subscribers", "0A000")
	join := f.telegram.Write(ann, "/subscribe news")
	require.Error(t, f.receiver.Receive(t.Context(), f.bot, join.JSON))
	f.exec(`DROP TRIGGER refuse ON subscribers`)
	f.receive(join)
	assert.Equal(t, []string{"news"}, f.chat(ann.ID).Topics)
}

func TestFullDiskFailsOnlyItsOwnWebhookCallAndNeverForGood(t *testing.T) {
	f := setup(t)
	f.failWrites("subscribers", "53100")
	stop := f.telegram.Write(ann, "/stop")
	var calls errgroup.Group
	for _, update := range f.crowdWrites(6, "/start") {
		calls.Go(func() error { return f.receiver.Receive(t.Context(), f.bot, update.JSON) })
		calls.Go(func() error {
			assert.Error(t, f.receiver.Receive(t.Context(), f.bot, stop.JSON))
			return nil
		})
	}
	require.NoError(t, calls.Wait())
	assert.Empty(t, f.failed())
}

func TestStopIsHeardInAMessageWithPartsThatSluiceCannotRead(t *testing.T) {
	f := setup(t)
	for _, part := range []string{
		`"external_reply": {"origin": {"type": "invented_next_year"}}`,
		`"reply_to_message": {"forward_origin": {"type": "invented_next_year"}}`,
		`"entities": "nonsense"`,
	} {
		f.ask(ann, "/subscribe news")
		f.receive(f.telegram.PushUpdate("message", `{"message_id": 9, `+part+`, "text": "/stop", "chat": {"id": 11, "type": "private"}}`))
		assert.Empty(t, f.chat(ann.ID).Topics, part)
	}
	assert.Len(t, f.failed(), 1, "only the malformed one is kept")
}
