package pool

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// host is one of the servers that a URL names.
type host struct {
	name string
	port uint16
}

func hostOf(route *pgconn.FallbackConfig) host { return host{route.Host, route.Port} }

// hosts keeps a process on one host of its URL until that fails. pgx alone would begin
// each connection with the first host, and wait for a silent one every time.
type hosts struct {
	// routes are the hosts in the URL's order. One is there twice if TLS is optional.
	routes []*pgconn.FallbackConfig
	lookUp pgconn.LookupFunc

	mu      sync.Mutex
	current host
	// left is closed when another host becomes the current one.
	left    chan struct{}
	movedAt time.Time
}

// newHosts has config report the connections that it opens, if it names several hosts.
func newHosts(config *pgx.ConnConfig) *hosts {
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	h := &hosts{
		routes: append([]*pgconn.FallbackConfig{first}, config.Fallbacks...), lookUp: config.LookupFunc,
		current: hostOf(first), left: make(chan struct{}),
	}
	if slices.ContainsFunc(h.routes, func(route *pgconn.FallbackConfig) bool { return hostOf(route) != h.current }) {
		config.AfterConnect = h.follow
		// Without target_session_attrs, one failed attempt would move the process to a standby for good.
		if config.ValidateConnect == nil {
			config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
		}
	}
	return h
}

// MovedAt is when the process last moved to another host of its URL, or zero.
func (p *Pool) MovedAt() time.Time {
	p.hosts.mu.Lock()
	defer p.hosts.mu.Unlock()
	return p.hosts.movedAt
}

// putCurrentFirst orders the hosts of one attempt to connect.
func (h *hosts) putCurrentFirst(attempt *pgx.ConnConfig) {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := slices.IndexFunc(h.routes, func(route *pgconn.FallbackConfig) bool { return hostOf(route) == h.current })
	routes := slices.Concat(h.routes[at:], h.routes[:at])
	attempt.Host, attempt.Port, attempt.TLSConfig, attempt.Fallbacks = routes[0].Host, routes[0].Port, routes[0].TLSConfig, routes[1:]
}

// follow makes a new connection's host the current one. That cuts the connections to
// the one before, whose users would each wait for their own deadline if it is silent.
func (h *hosts) follow(ctx context.Context, conn *pgconn.PgConn) error {
	socket := conn.Conn()
	reached, known := h.find(ctx, socket.RemoteAddr())
	h.mu.Lock()
	defer h.mu.Unlock()
	if known && reached != h.current {
		close(h.left)
		h.current, h.left, h.movedAt = reached, make(chan struct{}), time.Now()
	}
	left, closed := h.left, conn.CleanupDone()
	go func() {
		select {
		case <-left:
			_ = socket.Close() // Its user gets the error.
		case <-closed:
		}
	}()
	return nil
}

// find returns the host that has an address. pgx does not say which one it has reached.
func (h *hosts) find(ctx context.Context, address net.Addr) (host, bool) {
	for _, route := range h.routes {
		names := []string{route.Host}
		if network, _ := pgconn.NetworkAddress(route.Host, route.Port); network == "tcp" {
			names, _ = h.lookUp(ctx, route.Host) // A name that does not resolve was not reached.
		}
		for _, name := range names {
			if _, candidate := pgconn.NetworkAddress(name, route.Port); candidate == address.String() {
				return hostOf(route), true
			}
		}
	}
	return host{}, false
}
