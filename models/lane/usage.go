package lane

import (
	"math"
	"time"
)

// Use is what a call spends the pace on.
type Use int

// The uses.
const (
	ForCopy Use = iota
	// ForMessage is for replies, direct messages, alerts and previews.
	ForMessage
	// ForAmendment is for edits and deletions.
	ForAmendment
)

// usageMemory is the time over which Usage is averaged.
const usageMemory = 2 * time.Second

// Usage is the messages a second that a lane has lately given to each Use.
type Usage struct {
	// Copies are the unpaid ones.
	Copies     float64 `json:"copies,omitzero"`
	PaidCopies float64 `json:"paid_copies,omitzero"`
	Messages   float64 `json:"messages,omitzero"`
	Amendments float64 `json:"amendments,omitzero"`
}

// Total is the messages a second of all uses.
func (u Usage) Total() float64 { return u.Copies + u.PaidCopies + u.Messages + u.Amendments }

// usage is a Usage as of the lane's latest permit.
type usage struct {
	Usage
	At time.Time `json:"at"`
}

// asOf lets the rates fade for the time in which no permit was given.
func (u *usage) asOf(now time.Time) Usage {
	left := math.Exp(-max(now.Sub(u.At), 0).Seconds() / usageMemory.Seconds())
	return Usage{Copies: u.Copies * left, PaidCopies: u.PaidCopies * left, Messages: u.Messages * left, Amendments: u.Amendments * left}
}

func (u *usage) add(now time.Time, request Request) {
	u.Usage, u.At = u.asOf(now), now
	switch rate := float64(request.Messages) / usageMemory.Seconds(); {
	case request.Use == ForMessage:
		u.Messages += rate
	case request.Use == ForAmendment:
		u.Amendments += rate
	case request.Paid:
		u.PaidCopies += rate
	default:
		u.Copies += rate
	}
}
