package e2e

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// server is `sluice serve`, through any number of restarts.
type server struct {
	*process
	shell shell
	// url changes at each start unless SLUICE_LISTEN is set: a port that was let go may be taken.
	url     string
	earlier []*process
}

// serve starts a server and waits until it listens.
func (s shell) serve() *server {
	s.t.Helper()
	return s.serveTogether(1)[0]
}

// serveTogether starts n servers at the same moment, and waits for them all.
func (s shell) serveTogether(n int) []*server {
	s.t.Helper()
	require.True(s.t, slices.ContainsFunc(s.env, func(entry string) bool {
		return strings.HasPrefix(entry, "SLUICE_TELEGRAM_API_URL=http://127.0.0.1:")
	}), "a server under test must call a simulator: start from newSite or newShell")

	servers := make([]*server, n)
	for i := range servers {
		servers[i] = &server{shell: s, process: s.spawn("serve")}
	}
	for _, server := range servers {
		server.awaitListening()
	}
	return servers
}

// start runs the server again after stop or kill.
func (s *server) start() {
	s.t.Helper()
	require.False(s.t, s.running(), "the server still runs")
	s.earlier = append(s.earlier, s.process)
	s.process = s.shell.spawn("serve")
	s.awaitListening()
}

// restart is SIGTERM, then start.
func (s *server) restart() {
	s.t.Helper()
	s.stop()
	s.start()
}

func (s *server) awaitListening() {
	s.t.Helper()
	s.url = s.awaitOutput(`Sluice is listening on (\S+)\n`)
}

// setupLink is the one-time link that a server prints while no user exists.
func (s *server) setupLink() string {
	s.t.Helper()
	return s.awaitOutput(`(\S+/setup/\S+)\n`)
}

// wholeLog is the output of every run so far.
func (s *server) wholeLog() string {
	var log strings.Builder
	for _, p := range s.earlier {
		log.WriteString(p.log())
	}
	return log.String() + s.log()
}

// The system gives out ports from 32768 up, and could give away one of those between
// freeAddress and the server's start. The first port is random, to keep two runs apart.
var (
	firstFixedPort = 20_000 + rand.IntN(10_000)
	fixedPortsUsed atomic.Int64
)

// freeAddress is for a server whose address must be known before it starts, as a webhook's must.
func freeAddress(t testing.TB) (address string) {
	t.Helper()
	waitFor(t, "a free port", func() bool {
		address = fmt.Sprintf("127.0.0.1:%d", firstFixedPort+int(fixedPortsUsed.Add(1)))
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		return err == nil && listener.Close() == nil
	})
	return address
}
