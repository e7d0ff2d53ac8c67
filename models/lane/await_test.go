package lane_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/installation"
)

func TestAwaitedPermitKeepsToWhatStopsTheSender(t *testing.T) {
	first, second := setup(t)
	await := func(ctx context.Context, chatID int64) error {
		_, err := second.lanes.AwaitPermit(ctx, botID, chatID, 1)
		return err
	}
	require.NoError(t, await(t.Context(), 1))

	first.exec(`INSERT INTO chat_rests VALUES (1, 2, now() + interval '50 seconds')`)
	brief, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	require.Error(t, await(brief, 2), "the chat rests")

	// Each of these outranks the one before.
	first.exec(`UPDATE lanes SET not_before = now() + interval '1 hour'`)
	require.ErrorContains(t, await(t.Context(), 3), "told the bot to wait")
	first.exec(`UPDATE lanes SET refused_revision = (SELECT token_revision FROM bots)`)
	require.ErrorContains(t, await(t.Context(), 3), "held")
	first.exec(`UPDATE installation SET standby_since = now(), standby_cause = 'restored'`)
	require.ErrorIs(t, await(t.Context(), 3), installation.ErrStandby)
}
