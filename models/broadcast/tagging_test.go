package broadcast_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/sendtest"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
)

func TestABroadcastWaitsForATagThatIsBeingChangedInBulk(t *testing.T) {
	w := sendtest.New(t, 1, 2)
	id := scheduled(t, w, berlinMorning).ID
	w.Exec(`UPDATE subscribers SET tags = '{vip}' WHERE chat_id = 1`)
	w.Exec(`UPDATE broadcasts SET audience = audience || '{"include": [{"kind": "tag", "values": ["vip"]}]}'`)
	taggings := tagging.NewStore(w.DB, subscriber.NewStore(w.DB, installation.ChatKey{}, nil))
	_, err := taggings.Start(t.Context(), operator, w.BotID, tagging.Request{Add: []string{"vip"}, Subscribers: 2})
	require.NoError(t, err)

	check, err := w.Broadcasts.Preflight(t.Context(), operator, id)
	require.NoError(t, err)
	require.Len(t, check.Blockers, 1)
	require.Contains(t, check.Blockers[0].String(), "still being changed")
	comeDue(w)
	require.Equal(t, outbox.BroadcastScheduled, w.Get(id).Status)

	_, err = taggings.Step(t.Context())
	require.NoError(t, err)
	require.Equal(t, outbox.BroadcastRunning, w.Get(id).Status)
	require.Len(t, w.Drain(), 2)
}
