//go:build chaos

package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestRealLiveCheckFindsNoDifferenceBesideABroadcastAtFullPace(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	c := site.openChannel(site.serve(), channelSpec{subscribers: 1200, telegram: simulator.BotConfig{Limits: simulator.TelegramLimits()}})
	id := c.prepare(notice)
	c.api.launch(id)

	report := site.output("doctor", "--live", "--bot", fmt.Sprint(c.botID), "--chat", fmt.Sprint(testChat))
	t.Log(report)
	require.Contains(t, report, "Every answer was as Sluice assumes.")
	c.api.awaitStatus(id, "completed")
	c.requireOneCopyEach(id, notice)
	require.Zero(t, c.bot.Totals().Floods)
}
