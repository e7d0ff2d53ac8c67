// Package event reports what happened to the parts of Sluice that act on it.
//
// The transaction that makes a change writes one pending row for each interested reader, and a reader
// deletes its rows in the transaction that acts on them. A cursor over ids would skip
// events, since transactions do not commit in the order of their ids.
package event

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Kind names what happened. The values are stored.
type Kind string

// The kinds. The package that makes the change declares its Facts.
const (
	BroadcastFinished     Kind = "broadcast.finished"
	BroadcastHalted       Kind = "broadcast.halted"
	BroadcastPausedItself Kind = "broadcast.paused_itself"
	CorrectionHalted      Kind = "correction.halted"
	ApprovalRequested     Kind = "approval.requested"
	MirrorFailed          Kind = "mirror.failed"
	// AlertCarriedOver is an alert that was still untold at an upgrade. Only a migration writes it.
	AlertCarriedOver Kind = "alert.carried_over"
)

// Reader is a part of Sluice that acts on events. The values are stored.
type Reader string

// Alerts tells chosen Telegram chats.
const Alerts Reader = "alerts"

// readers says who is interested in each kind.
var readers = map[Kind][]Reader{
	BroadcastFinished:     {Alerts},
	BroadcastHalted:       {Alerts},
	BroadcastPausedItself: {Alerts},
	CorrectionHalted:      {Alerts},
	ApprovalRequested:     {Alerts},
	MirrorFailed:          {Alerts},
	AlertCarriedOver:      {Alerts},
}

// Facts are the details of one event, which are stored as JSON.
// They must hold no chat's id: an erasure does not look into them.
type Facts interface {
	EventKind() Kind
}

// Subject is what an event happened to. BroadcastID is zero where none applies.
type Subject struct {
	BotID, BroadcastID int64
}

// Event is something that happened, as one reader gets it.
type Event struct {
	ID   int64
	Kind Kind
	At   time.Time
	Subject
	// Facts are read with FactsOf.
	Facts json.RawMessage
}

// Record writes an event for its readers, in the transaction that makes the change.
func Record(tx *gorm.DB, subject Subject, facts Facts) error {
	kind := facts.EventKind()
	for _, reader := range readers[kind] {
		err := tx.Table("pending_events").Create(map[string]any{
			"reader":       reader,
			"kind":         kind,
			"bot_id":       subject.BotID,
			"broadcast_id": sql.NullInt64{Int64: subject.BroadcastID, Valid: subject.BroadcastID != 0},
			"facts":        models.JSON(facts),
		}).Error
		if err != nil {
			return fmt.Errorf("record %s: %w", kind, err)
		}
	}
	return nil
}

// PendingQuery selects the ids of the reader's events, for use inside another statement.
func (r Reader) PendingQuery(tx *gorm.DB) *gorm.DB {
	return tx.Raw(`SELECT id FROM pending_events WHERE reader = ?`, r)
}

// Take removes the reader's events and returns them, oldest first. If tx
// commits, no other process gets them; if it rolls back, they wait again.
func (r Reader) Take(tx *gorm.DB) ([]Event, error) {
	var events []Event
	err := tx.Raw(`
		WITH taken AS (DELETE FROM pending_events WHERE reader = ? RETURNING *)
		SELECT id, kind, at, bot_id, broadcast_id, facts FROM taken ORDER BY id`, r).Scan(&events).Error
	if err != nil {
		return nil, fmt.Errorf("take the events of %s: %w", r, err)
	}
	return events, nil
}

// FactsOf returns an event's facts, as the type that its kind was recorded with.
func FactsOf[F Facts](e Event) (facts F, err error) {
	if err := json.Unmarshal(e.Facts, &facts); err != nil {
		return facts, fmt.Errorf("read the facts of event %d: %w", e.ID, err)
	}
	return facts, nil
}
