package audience

import (
	"regexp"

	"example.com/sluice/models"
)

// The deliveries of an erased person take this, plus their own id, as chat id.
const erasedChatBase = 1 << 62

// PossibleChatID reports whether Telegram could have issued id.
func PossibleChatID(id int64) bool { return models.PossibleChatID(id) }

// Erased reports whether a delivery's chat id stands for a person who was erased.
func Erased(chatID int64) bool { return chatID >= erasedChatBase }

const usernameRefusal = models.UsernameRefusal

var exponentShape = regexp.MustCompile(`^-?\d([.,]\d+)?[Ee]\+?\d+$`)

func parseChatID(cell string) (int64, error) { return models.ParseChatID("chat_id", cell) }

func isChatID(cell string) bool {
	_, err := parseChatID(cell)
	return err == nil
}
