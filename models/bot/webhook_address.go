package bot

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"example.com/sluice/models/i18n"
)

// WebhookObstacle says why no bot can get its updates by webhook, or is zero.
func (s *Store) WebhookObstacle() i18n.Text {
	if s.config.PublicURL == "" {
		return i18n.T("A webhook needs SLUICE_PUBLIC_URL, the HTTPS address at which Telegram reaches Sluice. Set it, or choose polling.")
	}
	// A self-hosted server in local mode calls any address.
	if !s.config.Telegram.IsOfficial() {
		return i18n.Text{}
	}
	return webhookAdvice(s.config.PublicURL)
}

// webhookAdvice is zero unless Telegram's own server is sure to refuse the address. It looks up no name.
func webhookAdvice(address string) i18n.Text {
	parsed, err := url.Parse(address)
	if err == nil && parsed.Scheme == "https" && slices.Contains([]string{"", "443", "80", "88", "8443"}, parsed.Port()) && mayBePublic(parsed.Hostname()) {
		return i18n.Text{}
	}
	return i18n.T("Telegram calls a webhook only over HTTPS, on port 443, 80, 88 or 8443 of a public IPv4 host, and SLUICE_PUBLIC_URL is %s. Change it, or choose polling.", address)
}

func mayBePublic(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Is4() && ip.IsGlobalUnicast() && !ip.IsPrivate()
	}
	_, domain, _ := strings.Cut(strings.ToLower(strings.TrimSuffix(host, ".")), ".")
	topLevel := domain[strings.LastIndexByte(domain, '.')+1:]
	return !slices.Contains([]string{"", "localhost", "local", "internal"}, topLevel)
}
