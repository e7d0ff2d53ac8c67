// Package alert tells chosen Telegram chats what would otherwise need watching.
// An alert goes out once, and holds counts but never a subscriber.
package alert

import (
	"strings"
	"time"

	"example.com/sluice/models"
)

// Event is a kind of thing worth an alert. The values are stored, and appear in the API.
type Event string

// The events.
const (
	Finished       Event = "finished"
	Halted         Event = "halted"
	PausedItself   Event = "paused_itself"
	AwaitsApproval Event = "awaits_approval"
	NeedsReview    Event = "needs_review"
	LaneHeld       Event = "lane_held"
	LongWait       Event = "long_wait"
	IntakeFailing  Event = "intake_failing"
)

// Events lists every event.
func Events() []Event {
	return []Event{Finished, Halted, PausedItself, AwaitsApproval, NeedsReview, LaneHeld, LongWait, IntakeFailing}
}

// Store holds the use cases on alerts. All but Check need an admin.
type Store struct {
	db        *models.DB
	publicURL string
	startedAt time.Time
}

// NewStore returns a Store on db. Alerts link to the console at publicURL, unless that is empty.
func NewStore(db *models.DB, publicURL string) *Store {
	return &Store{db: db, publicURL: strings.TrimRight(publicURL, "/"), startedAt: time.Now()}
}
