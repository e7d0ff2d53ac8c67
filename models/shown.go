package models

import (
	"cmp"
	"strings"
	"unicode"

	"example.com/sluice/models/i18n"
)

// Shown is a name or a value as it can stand among other words, and empty if it is
// Blank. It has no control that would turn the text after it around, and begins with
// no mark that would sit on the letter before it.
func Shown(value string) string {
	value = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, value)
	if Blank(value) {
		return ""
	}
	return strings.TrimLeftFunc(value, func(r rune) bool { return unicode.In(r, unicode.Mn, unicode.Me) })
}

// ChatName is the best there is to call a chat by.
func ChatName(firstName, lastName, username string, chatID int64) i18n.Text {
	if username = Shown(username); username != "" {
		username = "@" + username
	}
	if name := cmp.Or(strings.TrimSpace(Shown(firstName)+" "+Shown(lastName)), username); name != "" {
		return i18n.Verbatim(name)
	}
	return i18n.T("Chat %d", chatID)
}
