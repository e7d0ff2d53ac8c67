// Package alert tells chosen Telegram chats what would otherwise need watching.
// An alert goes out once, and holds counts but never a subscriber.
package alert

import (
	"strings"
	"time"

	"example.com/sluice/models"
)

// Trigger is a kind of thing worth an alert. The values are stored, and the API calls them events.
type Trigger string

// The triggers.
const (
	Finished       Trigger = "finished"
	Halted         Trigger = "halted"
	PausedItself   Trigger = "paused_itself"
	AwaitsApproval Trigger = "awaits_approval"
	NeedsReview    Trigger = "needs_review"
	LaneHeld       Trigger = "lane_held"
	LongWait       Trigger = "long_wait"
	IntakeFailing  Trigger = "intake_failing"
	MirrorFailed   Trigger = "mirror_failed"

	ConversationsWaiting Trigger = "conversations_waiting"
)

// Triggers lists every trigger.
func Triggers() []Trigger {
	return []Trigger{Finished, Halted, PausedItself, AwaitsApproval, NeedsReview, LaneHeld, LongWait, IntakeFailing, MirrorFailed, ConversationsWaiting}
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
