package subscriber

import "time"

// ChatState is what can be known of a locked chat without editing it, which would give a stranger a row.
type ChatState struct {
	// IDs has the present id first, then those that a group had before.
	IDs      []int64
	Language string
	// Erased holds until the chat subscribes again, though it may talk to the bot before that.
	Erased bool
	// Now is the database's clock, read after the lock was taken.
	Now time.Time
}

// State describes one of the locked chats, with the edits so far.
func (c *LockedChats) State(chatID int64) ChatState {
	chat := c.byID[chatID]
	return ChatState{IDs: append([]int64{chat.row.ChatID}, chat.formerIDs...), Language: chat.row.Language, Erased: chat.mark.stands(), Now: chat.now}
}

// Attribute returns a value with the changes so far. Empty is none.
func (e *Editor) Attribute(name string) string { return e.row.Attributes[name] }

// PressedBefore reports whether one button press was made before another, from their updates' ids and when they arrived.
func PressedBefore(updateID int64, arrived time.Time, otherID int64, otherArrived time.Time) bool {
	return stampOf(Update{ID: updateID}, arrived).olderThan(stampOf(Update{ID: otherID}, otherArrived))
}
