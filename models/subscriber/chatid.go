package subscriber

// ErasedChatBase plus a delivery's own id is its chat id once the person is erased.
const ErasedChatBase = 1 << 62

// Erased reports whether a delivery's chat id stands for a person who was erased.
func Erased(chatID int64) bool { return chatID >= ErasedChatBase }
