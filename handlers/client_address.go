package handlers

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
)

// clientAddress follows X-Forwarded-For from its end, for as long as the hop that
// wrote each entry is loopback or a trusted proxy. Echo's own gives up at a port.
func clientAddress(proxies []netip.Prefix, log *slog.Logger) echo.IPExtractor {
	trusted := func(ip netip.Addr) bool {
		return ip.IsLoopback() || slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(ip) })
	}
	var advice sync.Once
	return func(request *http.Request) string {
		client := parseHop(request.RemoteAddr)
		forwarded := strings.Join(request.Header.Values(echo.HeaderXForwardedFor), ",")
		if forwarded != "" && client.IsPrivate() && !trusted(client) {
			advice.Do(func() {
				log.WarnContext(request.Context(), "ignoring X-Forwarded-For; if this address is your proxy, add it to SLUICE_TRUSTED_PROXIES", "address", client.String())
			})
		}
		for _, entry := range slices.Backward(strings.Split(forwarded, ",")) {
			hop := parseHop(entry)
			if !trusted(client) || !hop.IsValid() {
				break
			}
			client = hop
		}
		return client.String()
	}
}

// parseHop reads an address with or without a port. Anything else is not valid.
func parseHop(text string) netip.Addr {
	text = strings.TrimSpace(text)
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		ip = withPort.Addr()
	}
	return ip.Unmap().WithZone("")
}
