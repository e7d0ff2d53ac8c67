package audience

import (
	"example.com/sluice/models"
)

// ErasedChatBase, plus its own id, is the chat id of each delivery to an erased person.
const ErasedChatBase = 1 << 62

// PossibleChatID reports whether Telegram could have issued id.
func PossibleChatID(id int64) bool { return models.PossibleChatID(id) }

// Erased reports whether a delivery's chat id stands for a person who was erased.
func Erased(chatID int64) bool { return chatID >= ErasedChatBase }
