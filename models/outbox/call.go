package outbox

import (
	"io"

	"example.com/sluice/models/content"
)

// Call is what the Bot API client needs to carry out one delivery.
type Call struct {
	// Kind tells an edit or a deletion from the kinds that send a new message.
	Kind   Kind
	ChatID int64
	// Message is what to send, or what an edit should leave in the chat.
	Message content.Message
	// Files has one entry for each of the message's media, in order.
	Files []File
	// MessageIDs are the messages that an edit or a deletion acts on. An edit
	// changes the text or caption and the buttons of the first.
	MessageIDs []int64
	// Paid allows the call to spend Stars.
	Paid bool
}

// File is media for a call: by RemoteID if this bot has uploaded it before,
// else by uploading what Open reads.
type File struct {
	RemoteID string
	Name     string
	Open     func() io.Reader
}
