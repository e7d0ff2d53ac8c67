package outbox

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTurnPassesToTheNextBroadcastAndWrapsRound(t *testing.T) {
	for lastServed, want := range map[int64][]int64{0: {2, 5, 9}, 2: {5, 9, 2}, 6: {9, 2, 5}, 9: {2, 5, 9}} {
		var got []int64
		for _, r := range inTurnAfter(lastServed, []*run{{ID: 9}, {ID: 2}, {ID: 5}}) {
			got = append(got, r.ID)
		}
		require.Equal(t, want, got, "after %d", lastServed)
	}
}
