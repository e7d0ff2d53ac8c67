package content

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"example.com/sluice/models/i18n"
)

// LinkAdvice goes with every refusal of an address.
var LinkAdvice = i18n.T("Telegram can link only to web pages (https:// or http://), to places in Telegram (tg://) and to TON (ton:// or tonsite://). " +
	"Write an email address or a phone number as plain text: Telegram's apps make it tappable.")

// origin matches an address's scheme and host, and the character that ends the host.
// The schemes of apps need no slashes, as in tg:resolve?domain=telegram.
var origin = regexp.MustCompile(`^((?i:https?://|(?:tg|ton|tonsite):(?://)?)[^/?#]+)([/?#]?)`)

// parseOrigin returns an address's scheme and host, or nil if it has none that Telegram could link to.
func parseOrigin(address string) *url.URL {
	match := origin.FindStringSubmatch(address)
	if match == nil {
		return nil
	}
	scheme, host, _ := strings.Cut(match[1], ":")
	u, err := url.Parse(scheme + "://" + strings.TrimPrefix(host, "//"))
	if err != nil {
		return nil
	}
	return u
}

// appHosts has the hosts that Telegram takes after each scheme that is not the web's.
var appHosts = map[string]*regexp.Regexp{"tg": appHost, "ton": appHost, "tonsite": regexp.MustCompile(`^[\w.-]+$`)}

// OpensApp reports whether an address has a scheme that Telegram links to and that is not the web's.
func OpensApp(address string) bool {
	u := parseOrigin(address)
	return u != nil && appHosts[u.Scheme] != nil
}

// hasWrongAppHost tells whether Telegram refuses the host of an address that opens an app.
func hasWrongAppHost(u *url.URL) bool {
	host := appHosts[u.Scheme]
	return host != nil && !host.MatchString(u.Host)
}

var (
	webHost = regexp.MustCompile(`^\[.*\]$|^([\w\-[:^ascii:]]+\.)+[\w\-[:^ascii:]]*$`)
	appHost = regexp.MustCompile(`^[\w-]+$`)
	// unfilled matches a placeholder, whose fallback is encoded when it is filled in.
	unfilled = regexp.MustCompile(`\{\{.*?\}\}`)
)

// isStray tells whether r is an unseen character that copying leaves in an
// address. The two joiners are not: Persian words and emoji are spelled with them.
func isStray(r rune) bool {
	return unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r)
}

// cleanAddress drops what nobody sees in a typed address, and so nobody can remove.
func cleanAddress(address string) string {
	return strings.TrimFunc(strings.Map(func(r rune) rune {
		if isStray(r) {
			return -1
		}
		return r
	}, address), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Join_Control, r) })
}

// addressFlaw says why an address that passes isAddress still does not lead where its author meant,
// or is zero. It quotes written. Only new text is checked, so that stored text can still be sent.
func addressFlaw(address, written string) i18n.Text {
	for _, r := range unfilled.ReplaceAllString(address, "x") {
		if unicode.IsSpace(r) {
			return i18n.T("%.60q holds a space. Remove it, or write it as %%20.", written)
		}
		if isStray(r) {
			return i18n.T("%.60q holds the invisible character %U. Type the address again.", written, r)
		}
	}
	switch u := parseOrigin(address); {
	case u == nil || u.User != nil:
		return i18n.T("%.60q is an email address, or has a user's name before its host. %s", written, LinkAdvice)
	case hasWrongAppHost(u):
		return i18n.T("%.60q is no place in Telegram. Use one such as tg://resolve?domain=telegram, or start a web address with https://.", written)
	case appHosts[u.Scheme] == nil && !webHost.MatchString(strings.TrimSuffix(u.Host, ":"+u.Port())):
		return i18n.T("%.60q has a slip in its host name. Use one such as example.com.", written)
	}
	return i18n.Text{}
}

// isAddress tells whether Telegram may take address for a button. Only the origin
// is parsed: Telegram encodes whatever follows it, a stray % or a space too.
func isAddress(address string) bool {
	u := parseOrigin(address)
	if u == nil || strings.ContainsFunc(address, unicode.IsControl) || strings.ContainsAny(u.Host, `<>"`) {
		return false
	}
	if appHosts[u.Scheme] != nil {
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
	if u := parseOrigin(address); u != nil && hasWrongAppHost(u) {
		return "", false
	}
	return address, isAddress(address)
}

// placeInAddress admits a placeholder only once the host has ended, so that no
// subscriber's name decides which site a link opens. See wholeAddress for one at the very start.
func placeInAddress(before string) (escaping, i18n.Text) {
	if before == "" {
		return asAddress, i18n.Text{}
	}
	if match := origin.FindStringSubmatch(before); match == nil || match[2] == "" {
		return 0, misplacedInAddress
	}
	return asURL, i18n.Text{}
}

var misplacedInAddress = i18n.T("a placeholder cannot form the scheme or host of an address. Write those out and put it after them, as in https://example.com/{{username}}. " +
	"Only a sheet's cell can be a whole address: {{row.link}}, with nothing around it.")
