package sandbox

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestStarterSheetReachesPeopleOfEveryTopic(t *testing.T) {
	t.Parallel()
	sheet, err := os.ReadFile("../../static/made-up-sheet.csv")
	require.NoError(t, err)
	const people = 12
	for n := range people {
		require.Contains(t, string(sheet), fmt.Sprintf("\n%d,", nthPerson(n).ID))
		require.Equal(t, simulator.Reachable, chatState(n))
	}
	for _, topic := range topics {
		require.GreaterOrEqual(t, topic.subscribers, people)
	}
}
