package handlers

import (
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClientAddressIsTheLastHopThatIsNotTrusted(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	address := clientAddress([]netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}, slog.New(slog.NewTextHandler(&log, nil)))
	for name, test := range map[string]struct {
		peer  string
		lines []string
		want  string
	}{
		"NoHeader":        {"127.0.0.1:9", nil, "127.0.0.1"},
		"Loopback":        {"[::1]:9", []string{"203.0.113.1"}, "203.0.113.1"},
		"PrivatePeer":     {"10.2.0.1:9", []string{"203.0.113.1"}, "10.2.0.1"},
		"AnotherPrivate":  {"192.168.0.1:9", []string{"203.0.113.1"}, "192.168.0.1"},
		"LinkLocalPeer":   {"[fe80::1%eth0]:9", []string{"203.0.113.1"}, "fe80::1"},
		"NamedProxy":      {"[::ffff:10.1.0.1]:9", []string{"198.51.100.1, 203.0.113.1"}, "203.0.113.1"},
		"SeveralLines":    {"127.0.0.1:9", []string{"198.51.100.1", "203.0.113.1", "10.1.0.1:443"}, "203.0.113.1"},
		"Port":            {"127.0.0.1:9", []string{"203.0.113.1:50000"}, "203.0.113.1"},
		"IPv6WithPort":    {"127.0.0.1:9", []string{"[2001:db8::1]:50000"}, "2001:db8::1"},
		"IPv6InBrackets":  {"127.0.0.1:9", []string{"[2001:db8::1]"}, "2001:db8::1"},
		"UnreadableEntry": {"127.0.0.1:9", []string{"198.51.100.1, unknown, 10.1.0.1"}, "10.1.0.1"},
	} {
		assert.Equal(t, test.want, address(&http.Request{RemoteAddr: test.peer, Header: http.Header{"X-Forwarded-For": test.lines}}), name)
	}
	assert.Equal(t, 1, strings.Count(log.String(), "SLUICE_TRUSTED_PROXIES"), "the advice comes once")
}
