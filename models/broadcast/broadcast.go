// Package broadcast takes a message from draft to launch, steers it while it
// runs, and reports on it.
package broadcast

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/content"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// Broadcast is one message to one audience.
type Broadcast struct {
	ID        int64                  `json:"id"`
	BotID     int64                  `json:"bot_id"`
	Name      string                 `json:"name"`
	Status    outbox.BroadcastStatus `json:"status"`
	Audience  audience.Definition    `json:"audience" gorm:"serializer:json"`
	TopicID   int64                  `json:"-"`
	Author    string                 `json:"author"`
	CreatedAt time.Time              `json:"created_at" gorm:"->"`
	// LaunchedBy confirmed the launch or the schedule.
	LaunchedBy string `json:"launched_by"`
	// DeclinedBy declined the last request for approval, until the next is made.
	DeclinedBy string `json:"approval_declined_by"`
	// Revision counts the changes to the plan, from one.
	Revision int `json:"revision"`
	// Version is the newest, and SendingVersion the confirmed one that goes out.
	Version        int `json:"version"`
	SendingVersion int `json:"sending_version"`
	Options

	ConfirmedRecipients int64      `json:"confirmed_recipients"`
	StartsAt            *time.Time `json:"starts_at"`
	LaunchedAt          *time.Time `json:"launched_at"`
	FinishedAt          *time.Time `json:"finished_at"`
	CopyCursor          *int64     `json:"-"`

	// StopCause is set while the broadcast is paused or halted, and if a restore lost its launch. StopReason and
	// StopDetail are the refusal behind a halt.
	StopCause  outbox.StopCause `json:"stop_cause"`
	StopReason outbox.Reason    `json:"stop_reason"`
	StopDetail string           `json:"stop_detail"`

	CorrectedVersion int    `json:"corrected_version"`
	Recalled         bool   `json:"recalled"`
	AmendCursor      *int64 `json:"-"`
	HaltedCorrection int    `json:"-"`
	// Pruned says that retention has removed deliveries; the counts stay whole.
	Pruned bool `json:"pruned"`

	BotUsername string `json:"bot_username" gorm:"->"`
	TopicName   string `json:"topic_name" gorm:"->"`
	// BotPaid and BotRate are the bot's settings, which say what paying can buy.
	BotPaid bool `json:"-" gorm:"->"`
	BotRate int  `json:"-" gorm:"->"`
	// StarsSpent is the most that PaidMessages, those that have or may have arrived, can have cost.
	PaidMessages int64 `json:"-" gorm:"->"`
	StarsSpent   int64 `json:"stars_spent" gorm:"-"`
	// InCanary says that nobody has gone on from the canary yet.
	InCanary bool `json:"-" gorm:"->"`
	// Languages are the variants of the newest version.
	Languages []string `json:"-" gorm:"->;serializer:json"`
	// Previewed says that each variant of the newest version reached a test account.
	Previewed bool `json:"previewed" gorm:"-"`
	// Counts are of copies alone; Tallies are of every kind.
	Counts  outbox.Counts  `json:"counts" gorm:"-"`
	Tallies outbox.Tallies `json:"-" gorm:"-"`
}

// AwaitsConfirmation reports whether Launch is the way on: for a draft, and for
// a scheduled broadcast that halted because its audience grew.
func (b Broadcast) AwaitsConfirmation() bool {
	return b.Status == outbox.BroadcastDraft || b.StopCause == outbox.StopAudienceGrew
}

// ExpectedCounts takes recipients who are still to be copied as pending, so
// that the total does not grow while the audience is copied.
func (b Broadcast) ExpectedCounts() outbox.Counts {
	counts := b.Counts
	if b.CopyCursor != nil {
		uncopied := max(b.ConfirmedRecipients-counts.Total, 0)
		counts.Total += uncopied
		counts.Pending += uncopied
	}
	return counts
}

func (b Broadcast) expired(now time.Time) bool { return b.ExpiresAt != nil && !b.ExpiresAt.After(now) }

// Store holds the use cases on broadcasts. Reading needs any role, unless it
// lists people, and writing needs an operator.
type Store struct{ db *models.DB }

// NewStore returns a Store on db.
func NewStore(db *models.DB) *Store { return &Store{db: db} }

// Get returns a broadcast, or CodeNotFound.
func (s *Store) Get(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return findAs(s.db.With(ctx), actor, account.ReadReports, id)
}

func selectBroadcasts(tx *gorm.DB) *gorm.DB {
	return tx.Table("broadcasts").Select(`broadcasts.*,
		(SELECT username FROM bots WHERE id = broadcasts.bot_id) AS bot_username,
		(SELECT paid FROM bots WHERE id = broadcasts.bot_id) AS bot_paid,
		(SELECT rate FROM bots WHERE id = broadcasts.bot_id) AS bot_rate,
		(SELECT paid_messages FROM meters WHERE broadcast_id = broadcasts.id) AS paid_messages,
		(SELECT canary IS NOT NULL FROM meters WHERE broadcast_id = broadcasts.id) AS in_canary,
		(SELECT name FROM topics WHERE id = broadcasts.topic_id) AS topic_name,
		(SELECT jsonb_agg(language) FROM content_versions v, jsonb_object_keys(v.body->'variants') AS language
		 WHERE v.broadcast_id = broadcasts.id AND v.number = broadcasts.version) AS languages`)
}

// read completes the rows of a query from selectBroadcasts. Counts are read
// second, so a broadcast never shows as completed with counts from before.
func read(tx, query *gorm.DB) ([]Broadcast, error) {
	broadcasts := []Broadcast{}
	if err := query.Find(&broadcasts).Error; err != nil {
		return nil, fmt.Errorf("read broadcasts: %w", err)
	}
	if len(broadcasts) == 0 {
		return broadcasts, nil
	}
	ids := make([]int64, len(broadcasts))
	for i, b := range broadcasts {
		ids[i] = b.ID
	}
	tallies, err := outbox.TalliesOf(tx, ids...)
	if err != nil {
		return nil, err
	}
	for i := range broadcasts {
		b := &broadcasts[i]
		b.Tallies = tallies[b.ID]
		b.Counts = b.Tallies.Of(outbox.KindCopy).Counts()
		b.StarsSpent = outbox.StarsFor(b.PaidMessages)
		b.Previewed = b.Version > 0 && len(b.unpreviewed(b.Version, b.Languages)) == 0
		if b.Status == outbox.BroadcastRunning && b.CopyCursor != nil {
			b.Status = outbox.BroadcastPreparing
		}
	}
	return broadcasts, nil
}

func find(tx *gorm.DB, id int64) (Broadcast, error) {
	found, err := read(tx, selectBroadcasts(tx).Where("id = ?", id))
	if err != nil {
		return Broadcast{}, err
	}
	if len(found) == 0 {
		return Broadcast{}, models.NotFound("There is no such broadcast.")
	}
	return found[0], nil
}

// findAs checks the permission first, so that a refusal does not tell what exists.
func findAs(tx *gorm.DB, actor account.Actor, permission account.Permission, id int64) (Broadcast, error) {
	if err := actor.RequirePermission(permission); err != nil {
		return Broadcast{}, err
	}
	b, err := find(tx, id)
	if err != nil {
		return Broadcast{}, err
	}
	if err := actor.RequireOnBot(permission, b.BotID); err != nil {
		return Broadcast{}, err
	}
	return b, nil
}

// lock takes a broadcast's row until tx ends, and returns it as it then stands.
func lock(tx *gorm.DB, id int64) (Broadcast, error) {
	var locked []int64
	err := tx.Table("broadcasts").Where("id = ?", id).Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Pluck("id", &locked).Error
	if err != nil {
		return Broadcast{}, fmt.Errorf("lock broadcast %d: %w", id, err)
	}
	return find(tx, id)
}

// scope is how much a change must lock.
type scope int

const (
	rowOnly scope = iota
	// withLane is for changes that a claim must not miss: once they commit, no
	// new recipient starts under the old state.
	withLane
	// withChats is for changes that write chats' ids into new rows, which an erasure would miss.
	withChats
)

// lockAs locks a broadcast for an actor with the permission, if it still is as they saw it.
func lockAs(tx *gorm.DB, actor account.Actor, permission account.Permission, id int64, locks scope) (Broadcast, error) {
	b, err := findAs(tx, actor, permission, id)
	if err != nil {
		return Broadcast{}, err
	}
	switch locks {
	case withLane:
		err = lane.Lock(tx, b.BotID)
	case withChats:
		err = subscriber.BlockErasures(tx, b.BotID)
	case rowOnly:
	}
	if err != nil {
		return Broadcast{}, err
	}
	if b, err = lock(tx, id); err != nil {
		return Broadcast{}, err
	}
	return b, actor.Seen.Require(b.Facts())
}

// change runs a use case on a locked broadcast, and returns the
// broadcast as the use case left it.
func (s *Store) change(ctx context.Context, actor account.Actor, permission account.Permission, id int64, locks scope, apply func(tx *gorm.DB, b Broadcast) error) (Broadcast, error) {
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		b, err := lockAs(tx, actor, permission, id, locks)
		if err != nil {
			return err
		}
		return apply(tx, b)
	})
	if err != nil {
		return Broadcast{}, err
	}
	return find(s.db.With(ctx), id)
}

// changeStatus makes a change that the caller has found to be allowed.
func (b Broadcast) changeStatus(tx *gorm.DB, update outbox.StatusUpdate) error {
	changed, err := outbox.ChangeStatus(tx, b.ID, update)
	if err == nil && !changed {
		return fmt.Errorf("the status of broadcast %d does not allow the change %q", b.ID, update.Change)
	}
	return err
}

// set updates a broadcast's row, apart from its status; assignments is SQL such as "name = ?".
func (b Broadcast) set(tx *gorm.DB, assignments string, args ...any) error {
	if err := tx.Exec(`UPDATE broadcasts SET `+assignments+` WHERE id = ?`, append(args, b.ID)...).Error; err != nil {
		return fmt.Errorf("update broadcast %d: %w", b.ID, err)
	}
	return nil
}

// wake tells the senders and the chores to look at the broadcast.
func (b Broadcast) wake(tx *gorm.DB) error {
	if err := models.Notify(tx, models.ChoreWaiting, b.BotID); err != nil {
		return err
	}
	return models.Notify(tx, models.LaneHasWork, b.BotID)
}

func (b Broadcast) content(tx *gorm.DB, version int) (content.Content, error) {
	found, err := content.FindVersion(tx, b.ID, version)
	return found.Content, err
}
