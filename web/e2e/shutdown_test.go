package e2e

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

const shutdownText = "Sent across a shutdown"

// launchWithCallInFlight returns once Telegram holds one copy whose answer waits for release.
func launchWithCallInFlight(c channel, release <-chan struct{}) int64 {
	id := c.prepare(shutdownText)
	c.bot.Script(simulator.Rule{ChatID: firstChat, Fault: simulator.Fault{}.HeldUntil(release)})
	c.api.launch(id)
	waitFor(c.api.t, "the call to arrive", func() bool { return len(c.bot.Messages(firstChat)) > 0 })
	return id
}

func TestSIGTERMRecordsTheCallsInFlightBeforeTheManagedDatabaseStops(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_DATABASE_URL=", "SLUICE_SECRET_KEY=", "SLUICE_DATA_DIR="+openDir(t))
	server := site.serve()
	news := site.openChannel(server, fast(200))
	release := make(chan struct{})
	id := launchWithCallInFlight(news, release)

	server.signal(syscall.SIGTERM)
	server.awaitOutput("stopping once")
	close(release)
	require.Zero(t, server.wait())

	server.start()
	news.api.awaitStatus(id, "completed")
	news.requireOneCopyEach(id, shutdownText)
	require.NotContains(t, server.wholeLog(), news.bot.Token())
	server.stop()
}

func TestSecondSignalExitsWithoutWaiting(t *testing.T) {
	t.Parallel()
	site := newSite(t, "SLUICE_SEND_TIMEOUT=10m")
	server := site.serve()
	launchWithCallInFlight(site.openChannel(server, channelSpec{subscribers: 1}), make(chan struct{}))

	server.signal(syscall.SIGTERM)
	server.awaitOutput("stopping once")
	server.signal(syscall.SIGINT)
	require.Equal(t, 1, server.wait())
}
