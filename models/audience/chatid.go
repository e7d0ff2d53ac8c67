package audience

// ErasedChatBase, plus its own id, is the chat id of each delivery to an erased person.
const ErasedChatBase = 1 << 62

// Erased reports whether a delivery's chat id stands for a person who was erased.
func Erased(chatID int64) bool { return chatID >= ErasedChatBase }
