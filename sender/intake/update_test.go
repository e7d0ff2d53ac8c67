package intake

import (
	"testing"

	"github.com/PaulSonOfLars/gotgbot/v2"
	"github.com/stretchr/testify/require"

	"example.com/sluice/models/audience"
)

func TestOnlyARestrictionWithoutAnEndMakesAGroupUnreachable(t *testing.T) {
	t.Parallel()
	muted := gotgbot.MergedChatMember{Status: "restricted", IsMember: true}
	require.Equal(t, audience.Unreachable, reachOf(audience.Group, muted))
	muted.UntilDate = 1_900_000_000
	require.Equal(t, audience.Reachable, reachOf(audience.Group, muted))
}
