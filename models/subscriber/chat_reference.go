package subscriber

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.com/sluice/models"
)

// ChatReference is a chat as someone names it in a search: by its id, or else by its username.
type ChatReference struct {
	ID       int64
	Username string
	// marked says that it was written as a username or a link, and so is not part of a name.
	marked bool
}

var (
	linkHosts    = []string{"t.me", "telegram.me", "telegram.dog"}
	groupedDigit = regexp.MustCompile(`^-?\d{1,3}([\pZ,.'’_]\d{3})+$`)
	hasScheme    = regexp.MustCompile(`^[A-Za-z]+:`)
)

// ReadChatReference takes an id, also with its digits in groups, a username, or
// any of Telegram's links to a chat. It is used only to search, so it is lenient.
func ReadChatReference(typed string) ChatReference {
	// Text that is copied from a chat brings marks of direction along.
	name := strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	linked := linkedChat(name)
	name = cmp.Or(linked, name)
	if groupedDigit.MatchString(name) {
		name = strings.Map(func(r rune) rune {
			if r == '-' || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, name)
	}
	// The ids that erased people's deliveries keep are not possible ones, so they find nothing.
	if id, err := models.ReadChatID("chat", name); err == nil && models.PossibleChatID(id) {
		return ChatReference{ID: id}
	}
	username, marked := strings.CutPrefix(name, "@")
	return ChatReference{Username: username, marked: marked || linked != ""}
}

// linkedChat returns the id or the username in a link, and nothing for other text.
func linkedChat(text string) string {
	if !hasScheme.MatchString(text) {
		text = "//" + text
	}
	link, err := url.Parse(text)
	if err != nil {
		return ""
	}
	host := strings.TrimPrefix(strings.ToLower(link.Hostname()), "www.")
	first, rest, _ := strings.Cut(strings.TrimPrefix(link.Path, "/"), "/")
	second, _, _ := strings.Cut(rest, "/")
	subdomain, domain, _ := strings.Cut(host, ".")
	switch query, plain := link.Query(), slices.Contains(linkHosts, host); {
	case link.Scheme == "tg":
		return cmp.Or(query.Get("domain"), query.Get("id"), query.Get("user_id"))
	case host == "web.telegram.org":
		return link.Fragment
	case slices.Contains(linkHosts, domain):
		return subdomain
	case plain && first == "c":
		return "-100" + second
	case plain && first == "s":
		return second
	case plain:
		return first
	}
	return ""
}
