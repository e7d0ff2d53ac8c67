package content

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// origin matches an address's scheme and host, and the character that ends the host.
var origin = regexp.MustCompile(`^((?i:https?|tg)://[^/?#]+)([/?#]?)`)

// appLink matches the other addresses that Telegram keeps as links. Sluice draws them as text.
var appLink = regexp.MustCompile(`^(?i:tg:|ton://)[\w-]+([/?#]|$)|^(?i:tonsite://)[\w.-]+([/?#]|$)`)

// isAddress tells whether Telegram takes address for a button. Only the origin
// is parsed: Telegram encodes whatever follows it, a stray % or a space too.
func isAddress(address string) bool {
	match := origin.FindStringSubmatch(address)
	if match == nil || strings.ContainsFunc(address, unicode.IsControl) {
		return false
	}
	u, err := url.Parse(match[1])
	if err != nil || strings.ContainsAny(u.Host, `<>"`) {
		return false
	}
	if u.Scheme == "tg" {
		return u.User == nil && u.Port() == ""
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return false
	}
	// A host without a dot, such as localhost, is a "Wrong HTTP URL".
	return strings.ContainsAny(strings.Trim(u.Hostname(), "."), ".:")
}

// linkAddress is where an href leads, if Telegram keeps the link. Unlike a
// button's address, it may leave out the scheme.
func linkAddress(href string) (string, bool) {
	address := strings.Trim(href, spaces)
	if !origin.MatchString(address) {
		// What looks like a user or a host here is a scheme, as in mailto:a@example.com or ht.tp://example.com.
		if host, _, _ := strings.Cut(address, "/"); strings.ContainsAny(host, "@;,") || strings.HasSuffix(host, ":") {
			return "", false
		}
		address = "http://" + address
	}
	if rest, ok := strings.CutPrefix(lowerASCII(address), "tg://"); ok && !appLink.MatchString("tg:"+rest) {
		return "", false
	}
	return address, isAddress(address)
}

// placeInAddress admits a placeholder only once the host has ended, so that no
// subscriber's name decides which site a link opens.
func placeInAddress(before string) (escaping, string) {
	if match := origin.FindStringSubmatch(before); match == nil || match[2] == "" {
		return 0, "a placeholder cannot form the scheme or host of an address. Write those out and put it after them, as in https://example.com/{{username}}."
	}
	return asURL, ""
}
