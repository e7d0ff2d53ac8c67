package intake

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models/subscriber"
)

func TestOnlyARestrictionWithoutAnEndMakesAGroupUnreachable(t *testing.T) {
	t.Parallel()
	muted := wireMember{Status: "restricted", IsMember: true}
	require.Equal(t, subscriber.Unreachable, reachOf(subscriber.Group, muted))
	muted.UntilDate = 1_900_000_000
	require.Equal(t, subscriber.Reachable, reachOf(subscriber.Group, muted))
}
