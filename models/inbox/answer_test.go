package inbox_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

func TestAnAnswerIsQueuedOnStandbyAndErasedWithItsPerson(t *testing.T) {
	d := newDesk(t)
	d.receive(says(1, "Hello?"), says(2, "Hello?"))
	d.Exec(`UPDATE installation SET standby_since = now(), standby_cause = 'restored'`)
	for chatID, text := range map[int64]string{1: "secret", 2: "Hello!"} {
		_, err := d.answer(maria, chatID, text, text)
		require.NoError(t, err)
	}
	assert.True(t, d.newest(1).Fate.Waiting())

	people := subscriber.NewStore(d.DB, installation.ChatKey{}, importer.NewStore(d.DB, installation.ChatKey{}))
	_, err := people.Erase(t.Context(), sendtest.Operator, 1, 1, subscriber.EveryBot)
	require.NoError(t, err)
	d.Exec(`UPDATE installation SET standby_since = NULL, standby_cause = DEFAULT`)
	assert.Equal(t, []int64{2}, sendtest.ChatsOf(d.Drain()))
	assert.Zero(t, d.count(`deliveries d WHERE d::text LIKE '%secret%' OR status = 'pending'`))
	_, err = d.answer(maria, 1, "secret", "secret")
	assert.Equal(t, models.CodeNotFound, models.CodeOf(err))
}

func TestAnAnswerNeedsAConnectedBotButNoInboxThatIsOn(t *testing.T) {
	d := newDesk(t)
	d.receive(says(1, "Hello?"))
	d.Exec(`UPDATE bots SET inbox_choice = false`)
	first, err := d.answer(maria, 1, "first", "Hello!")
	require.NoError(t, err)
	assert.Len(t, d.Drain(), 1)

	d.Exec(`UPDATE bots SET disconnected_at = now()`)
	_, err = d.answer(maria, 1, "second", "Hello!")
	require.ErrorIs(t, err, bot.ErrDisconnected)
	again, err := d.answer(maria, 1, "first", "Hello!")
	require.NoError(t, err, "a repeated request learns what became of the first")
	assert.Equal(t, first.ID, again.ID)
}

func TestAKeyAnswersOneChatAndIsFreeForADirectMessage(t *testing.T) {
	d := newDesk(t)
	d.receive(says(1, "Hello?"), says(2, "Hello?"))
	var scripts errgroup.Group
	for _, chatID := range []int64{1, 2} {
		scripts.Go(func() error {
			_, err := d.answer(maria, chatID, "key", "Hello!")
			return err
		})
	}
	assert.Equal(t, models.CodeConflict, models.CodeOf(scripts.Wait()))
	assert.Equal(t, 1, d.count(`conversations WHERE waiting_since IS NOT NULL`))

	_, err := d.Outbox.SendDirect(t.Context(), sendtest.Operator, 1, "key", outbox.Direct{ChatID: 3, Single: content.Single{Text: "Hi"}})
	require.NoError(t, err)
	assert.Len(t, d.Drain(), 2)
}
