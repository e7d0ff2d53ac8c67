// Package tagging adds and removes the tags of many subscribers, in the background.
// Who they are is fixed when the count is confirmed, so nothing that happens later adds anyone.
package tagging

import (
	"context"
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Store carries the use cases of this package. Each needs EditSubscribers.
type Store struct {
	db          *models.DB
	subscribers *subscriber.Store
}

// NewStore returns a Store on db.
func NewStore(db *models.DB, subscribers *subscriber.Store) *Store {
	return &Store{db: db, subscribers: subscribers}
}

// Status says whether a tagging has ended, and how.
type Status string

// The statuses. One that waits for its turn is running too.
const (
	Running   Status = "running"
	Done      Status = "done"
	Cancelled Status = "cancelled"
)

// Tagging is one change of the tags of many subscribers.
type Tagging struct {
	ID    int64 `json:"id"`
	BotID int64 `json:"bot_id"`
	subscriber.TagChange
	// Chosen words who they are.
	Chosen i18n.Text `json:"chosen" gorm:"-"`
	// StoredChosen is Chosen as the database has it.
	StoredChosen i18n.Stored `json:"-" gorm:"column:chosen"`
	Status       Status      `json:"status"`
	// Waiting says that it is running, but held up by an earlier one, or by a broadcast whose audience is being listed.
	Waiting bool `json:"waiting"`
	// Subscribers were chosen, and Processed of them have had their turn. Of those, Changed gained or lost a tag, and NoRoom had too many to gain one.
	Subscribers int64 `json:"subscribers"`
	Processed   int64 `json:"processed"`
	Changed     int64 `json:"changed"`
	NoRoom      int64 `json:"no_room"`
	// UndoOf is the tagging that this one takes back. UndoneBy is the one that takes this one back, unless that was cancelled.
	UndoOf     *int64     `json:"undo_of"`
	UndoneBy   *int64     `json:"undone_by"`
	StartedBy  string     `json:"started_by"`
	StartedAt  time.Time  `json:"started_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

// CanUndo reports whether there is something to take back.
func (t Tagging) CanUndo() bool { return t.Status != Running && t.Changed > 0 && t.UndoneBy == nil }

// waitsSQL is the condition for a running tagging, t, that may not go on yet. A bot's taggings go in their order.
// They also give way to the enqueueing of its broadcasts, which has to read the history of each chat that changed since the launch.
// That only saves work, so they do not wait long for one that stands still, as on standby.
const waitsSQL = `(EXISTS (SELECT FROM taggings WHERE bot_id = t.bot_id AND id < t.id AND status = 'running')
	OR EXISTS (SELECT FROM broadcasts WHERE bot_id = t.bot_id AND copy_cursor IS NOT NULL AND status <> 'draft' AND finished_at IS NULL
		AND launched_at > now() - interval '10 minutes'))`

// read returns the taggings, t, that follow a WHERE.
func read(tx *gorm.DB, where string, args ...any) ([]Tagging, error) {
	var found []Tagging
	err := tx.Raw(`
		SELECT t.*, status = 'running' AND `+waitsSQL+` AS waiting, (SELECT id FROM taggings WHERE undo_of = t.id AND status <> 'cancelled') AS undone_by
		FROM taggings t WHERE `+where, args...).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("read taggings: %w", err)
	}
	for i := range found {
		found[i].Chosen = found[i].StoredChosen.Text
	}
	return found, nil
}

func find(tx *gorm.DB, botID, id int64) (Tagging, error) {
	found, err := read(tx, `bot_id = ? AND id = ?`, botID, id)
	if err != nil {
		return Tagging{}, err
	}
	if len(found) == 0 {
		return Tagging{}, models.NotFound("There is no such change of tags. One is kept for %d days.", KeptDays)
	}
	return found[0], nil
}

// Get returns one of a bot's taggings.
func (s *Store) Get(ctx context.Context, actor account.Actor, botID, id int64) (Tagging, error) {
	if err := actor.RequireOnBot(account.EditSubscribers, botID); err != nil {
		return Tagging{}, err
	}
	return find(s.db.With(ctx), botID, id)
}

// List returns a bot's taggings, newest first.
func (s *Store) List(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[Tagging], error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditSubscribers, botID); err != nil {
		return models.Page[Tagging]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(t Tagging) int64 { return t.ID }, func(before int64, limit int) ([]Tagging, error) {
		return read(s.db.With(ctx), `bot_id = ? AND id < ? ORDER BY id DESC LIMIT ?`, botID, before, limit)
	})
}

// RequireSettled refuses, as CodeConflict, to choose people by tags that a tagging is still changing: only some of them would be found.
func RequireSettled(tx *gorm.DB, botID int64, tags []string) error {
	if len(tags) == 0 {
		return nil
	}
	running, err := read(tx, `bot_id = ? AND status = 'running' ORDER BY id`, botID)
	for _, t := range running {
		for _, tag := range tags {
			if t.Add.Has(tag) || t.Remove.Has(tag) {
				return models.Conflict("The tag %q is still being changed in bulk: %d of %d subscribers are done. Wait for that, or stop it under Tags.",
					tag, i18n.Count(t.Processed), i18n.Count(t.Subscribers))
			}
		}
	}
	return err
}
