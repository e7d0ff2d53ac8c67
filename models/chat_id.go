package models

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/sluice/models/i18n"
)

const (
	// The Bot API's ids have at most 52 significant bits.
	chatIDBound = 1 << 52
	// Above it are timestamps in milliseconds and phone numbers, but no people.
	lastUserID = 1<<40 - 1
)

var (
	usernameShape = regexp.MustCompile(`^(@\w+|(https?://)?t\.me/\S+|[A-Za-z]\w{3,31})$`)
	exponentShape = regexp.MustCompile(`^-?\d([.,]\d+)?[Ee]\+?\d+$`)
	phoneShape    = regexp.MustCompile(`^\+[\d ()-]+$`)
)

// UsernameRefusal says why a username will not do for a chat id.
var UsernameRefusal = i18n.T("A bot cannot write to a username, only to the numeric chat id of someone who has started it.")

// HasExponent reports whether text is a number as a spreadsheet rounds it for show: "1.23E+09".
func HasExponent(text string) bool { return exponentShape.MatchString(text) }

// PossibleChatID reports whether an id may stand in an update or a stored row.
// One that a person brings has to pass CheckChatID.
func PossibleChatID(id int64) bool { return id != 0 && id > -chatIDBound && id < chatIDBound }

// CheckChatID refuses a number that Telegram gives to no chat.
func CheckChatID(field string, id int64) error {
	switch {
	case id == 0:
		return Invalid(field, "Give the numeric id of a chat, which is never 0. That of a group starts with a minus.")
	case id > lastUserID:
		return Invalid(field, "Telegram has no chat id of this size: a person's is at most %d, and a group's starts with a minus.", lastUserID)
	case !PossibleChatID(id):
		return Invalid(field, "Telegram has no chat id of this size.")
	}
	return nil
}

// ParseChatID takes only what is surely a chat id: a wrong guess would write to a stranger.
func ParseChatID(field, typed string) (int64, error) {
	id, err := ReadChatID(field, typed)
	if err == nil {
		err = CheckChatID(field, id)
	}
	if err != nil {
		return 0, err
	}
	return id, nil
}

// ReadChatID is ParseChatID without CheckChatID, so that whatever is stored can be found and removed.
func ReadChatID(field, typed string) (int64, error) {
	typed = strings.TrimSpace(typed)
	// Spreadsheets keep digits as text with '123 or ="123", and pandas writes 123.0.
	digits := strings.TrimPrefix(typed, "'")
	if inner, ok := strings.CutPrefix(digits, `="`); ok {
		digits = strings.TrimSuffix(inner, `"`)
	}
	if whole, fraction, _ := strings.Cut(digits, "."); fraction == "0" || fraction == "00" {
		digits = whole
	}
	id, err := strconv.ParseInt(digits, 10, 64)
	if err == nil && strconv.FormatInt(id, 10) == digits {
		return id, nil
	}
	reason := i18n.T("A chat id is a whole number, with no spaces, separators or leading zeros.")
	switch {
	case typed == "":
		reason = i18n.T("The chat id is missing.")
	case usernameShape.MatchString(typed):
		reason = i18n.Sentences(i18n.T("This looks like a username."), UsernameRefusal)
	case HasExponent(typed):
		reason = i18n.T("A spreadsheet has rounded this number, so digits may be lost. Format the column as text and export it again.")
	case phoneShape.MatchString(typed):
		reason = i18n.T("This looks like a phone number. A bot can write only to a chat id.")
	}
	return 0, Invalid(field, "%s", reason)
}
