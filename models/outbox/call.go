package outbox

import (
	"io"
	"slices"

	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

// Call is what the Bot API client needs to carry out one delivery.
type Call struct {
	// Kind tells an edit or a deletion from the kinds that send a new message.
	Kind   Kind
	ChatID int64
	// Thread is where in the chat a new message goes. An edit or a deletion needs none.
	Thread subscriber.Thread
	// Message is what to send, or what an edit should leave in the chat.
	Message content.Message
	// Files has one entry for each of the message's media, in order.
	Files []File
	// MessageID is the one message that an edit or a deletion acts on.
	MessageID int64
	// Paid allows the call to spend Stars.
	Paid bool
	// BreakOff, once closed, gives the call back if its upload is not yet complete. It may be nil.
	BreakOff <-chan struct{}
}

// Uploads reports whether the call carries the bytes of a file or a cover.
func (c Call) Uploads() bool {
	return slices.ContainsFunc(c.Files, func(f File) bool { return f.isNew() || f.Cover != nil && f.Cover.isNew() })
}

// File is media for a call: by RemoteID if this bot has uploaded it before,
// else by uploading what Open reads.
type File struct {
	RemoteID string
	Name     string
	Size     int64
	Open     func() io.Reader
	content.Dimensions
	// Measure is set for a film whose Dimensions have yet to be read.
	Measure func() (content.Dimensions, error)
	// Cover is set for a video that has one.
	Cover *File
}

func (f File) isNew() bool { return f.RemoteID == "" }
