package audience

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/sluice/models"
)

const (
	// Telegram's ids have at most 52 significant bits.
	chatIDBound = 1 << 52
	// The deliveries of an erased person take this, plus their own id, as chat id.
	erasedChatBase = 1 << 62
)

// PossibleChatID reports whether Telegram could have issued id.
func PossibleChatID(id int64) bool { return id != 0 && id > -chatIDBound && id < chatIDBound }

// Erased reports whether a delivery's chat id stands for a person who was erased.
func Erased(chatID int64) bool { return chatID >= erasedChatBase }

const usernameRefusal = "A bot cannot write to a username, only to the numeric chat id of someone who has started it."

var (
	usernameShape = regexp.MustCompile(`^(@\w+|(https?://)?t\.me/\S+|[A-Za-z]\w{3,31})$`)
	exponentShape = regexp.MustCompile(`^-?\d([.,]\d+)?[Ee]\+?\d+$`)
	phoneShape    = regexp.MustCompile(`^\+[\d ()-]+$`)
)

// parseChatID takes only what is surely a chat id: a wrong guess would write to a stranger.
func parseChatID(cell string) (int64, error) {
	// Spreadsheets keep digits as text with '123 or ="123", and pandas writes 123.0.
	digits := strings.TrimPrefix(cell, "'")
	if inner, ok := strings.CutPrefix(digits, `="`); ok {
		digits = strings.TrimSuffix(inner, `"`)
	}
	if whole, fraction, _ := strings.Cut(digits, "."); fraction == "0" || fraction == "00" {
		digits = whole
	}
	id, err := strconv.ParseInt(digits, 10, 64)
	reason := "A chat id is a whole number, with no spaces, separators or leading zeros."
	switch {
	case err == nil && strconv.FormatInt(id, 10) == digits:
		if PossibleChatID(id) {
			return id, nil
		}
		reason = "Telegram has no chat id of this size."
	case cell == "":
		reason = "The chat id is missing."
	case usernameShape.MatchString(cell):
		reason = "This looks like a username. " + usernameRefusal
	case exponentShape.MatchString(cell):
		reason = "A spreadsheet has rounded this number, so digits may be lost. Format the column as text and export it again."
	case phoneShape.MatchString(cell):
		reason = "This looks like a phone number. A bot can write only to a chat id."
	}
	return 0, models.Invalid("chat_id", "%s", reason)
}

func isChatID(cell string) bool {
	_, err := parseChatID(cell)
	return err == nil
}
