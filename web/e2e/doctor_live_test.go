package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// The whole check takes half a minute, so this one is cut short by a flood. TestRealLiveCheck runs it to the end.
func TestLiveCheckWritesOnlyToATestAccountAndKeepsAFloodWait(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	c := site.openChannel(site.serve(), channelSpec{subscribers: 1, telegram: simulator.BotConfig{Limits: simulator.TelegramLimits()}})
	check := func(chat int64) result {
		return site.run("doctor", "--live", "--bot", fmt.Sprint(c.botID), "--chat", fmt.Sprint(chat))
	}
	require.Contains(t, check(firstChat).stderr, "not a test account")
	require.Contains(t, site.run("doctor", "--live").stderr, "--bot")
	require.Zero(t, c.bot.Totals().Deliveries)

	c.bot.Script(
		simulator.Rule{Skip: 1, Times: 1, Fault: simulator.Reject(http.StatusBadRequest, "Bad Request: MADE_UP")},
		simulator.Rule{Method: "sendPhoto", Times: 1, Fault: simulator.Flood(600)},
	)
	got := check(testChat)
	require.Equal(t, 1, got.exitCode)
	require.Regexp(t, `\nok +assumed: A text takes .*\nDIFF +assumed: .*MADE_UP`, got.stdout)
	require.Contains(t, got.stderr, "left in the chat, for you to delete: 1")
	require.NotContains(t, got.stdout+got.stderr, c.bot.Token())

	require.Contains(t, check(testChat).stderr, "told the bot to wait")
	require.Equal(t, 3, c.bot.Totals().Deliveries, "none is inside the wait")
}
