package subscriber_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/internal/peopletest"
)

func TestFailedUpdatesAreListedNewestFirst(t *testing.T) {
	f := peopletest.New(t)
	f.Exec(`
		INSERT INTO updates (bot_id, update_id, chat_id, sent_at, error, payload)
		VALUES (1, 11, 5, now(), 'erased since', NULL), (1, 12, 5, now(), NULL, NULL), (1, 13, 5, now(), 'broken', '{}')`)

	first, err := f.Subscribers.FailedUpdates(t.Context(), account.Shell(), peopletest.BotID, models.PageRequest{Limit: 1})
	require.NoError(t, err)
	require.Len(t, first.Items, 1)
	assert.EqualValues(t, 13, first.Items[0].UpdateID)
	assert.Equal(t, "broken", first.Items[0].Error)
	assert.Equal(t, "{}", first.Items[0].Payload)

	rest, err := f.Subscribers.FailedUpdates(t.Context(), account.Shell(), peopletest.BotID, models.PageRequest{After: first.Next})
	require.NoError(t, err)
	require.Len(t, rest.Items, 1)
	assert.EqualValues(t, 11, rest.Items[0].UpdateID)
}
