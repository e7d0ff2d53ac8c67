package dbtest

import (
	"context"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"
)

// Proxy stands between a test's database and its clients, as a network does.
// It delays what passes, counts round trips, and can go silent or hang up.
type Proxy struct {
	url              string
	network, address string
	delay            atomic.Int64
	roundTrips       atomic.Int64
	silent           atomic.Bool
	hangsUp          atomic.Bool
}

// NewProxy puts a database a round trip away, on a port of 127.0.0.1, until the test ends.
func NewProxy(t testing.TB, databaseURL string, roundTrip time.Duration) *Proxy {
	t.Helper()
	config, err := pgconn.ParseConfig(databaseURL)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)

	proxied := url.URL{
		Scheme: "postgres", User: url.UserPassword(config.User, config.Password),
		Host: listener.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable",
	}
	p := &Proxy{url: proxied.String()}
	p.network, p.address = pgconn.NetworkAddress(config.Host, config.Port)
	p.SetRoundTrip(roundTrip)

	// The test's own context ends before the cleanups, which may still use the database.
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			running.Go(func() { p.serve(ctx, client) })
		}
	})
	t.Cleanup(func() {
		stop()
		require.NoError(t, listener.Close())
		running.Wait()
	})
	return p
}

// URL is the database's address through the proxy.
func (p *Proxy) URL() string { return p.url }

// SetRoundTrip changes the delay, for open connections too. Each direction takes half.
func (p *Proxy) SetRoundTrip(roundTrip time.Duration) { p.delay.Store(int64(roundTrip / 2)) }

// RoundTrips counts how often the database has begun to answer a client, over all connections.
func (p *Proxy) RoundTrips() int { return int(p.roundTrips.Load()) }

// SetSilent drops whatever is sent, and closes nothing. A connection that
// has lost some bytes stays dead after the silence; new ones work.
func (p *Proxy) SetSilent(silent bool) { p.silent.Store(silent) }

// SetHangsUp closes each connection on which a client sends something, with no word from the database.
func (p *Proxy) SetHangsUp(hangsUp bool) { p.hangsUp.Store(hangsUp) }

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	server, err := new(net.Dialer).DialContext(ctx, p.network, p.address)
	if err != nil {
		_ = client.Close()
		return
	}
	hangUp := func() { _, _ = client.Close(), server.Close() }
	defer context.AfterFunc(ctx, hangUp)()

	var asked, dead atomic.Bool
	passes := func() bool {
		if p.silent.Load() {
			dead.Store(true)
		}
		return !dead.Load()
	}
	var directions sync.WaitGroup
	directions.Go(func() {
		defer hangUp()
		p.relay(client, server, func() bool {
			if p.hangsUp.Load() {
				hangUp()
			}
			asked.Store(true)
			return passes()
		})
	})
	directions.Go(func() {
		p.relay(server, client, func() bool {
			if asked.Swap(false) {
				p.roundTrips.Add(1)
			}
			return passes()
		})
		if passes() {
			hangUp()
		}
	})
	directions.Wait()
}

// relay copies what passes, each piece after the delay, until from ends.
// It reads on meanwhile, so the delay does not limit the throughput.
func (p *Proxy) relay(from, to net.Conn, passes func() bool) {
	type piece struct {
		bytes []byte
		due   time.Time
	}
	pieces := make(chan piece, 1024)
	go func() {
		defer close(pieces)
		buffer := make([]byte, 64<<10)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			if passes() {
				pieces <- piece{append([]byte(nil), buffer[:n]...), time.Now().Add(time.Duration(p.delay.Load()))}
			}
		}
	}()
	for next := range pieces {
		time.Sleep(time.Until(next.due))
		_, _ = to.Write(next.bytes) // The other direction notices a broken connection.
	}
}
