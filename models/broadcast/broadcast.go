// Package broadcast takes a message from draft to launch, steers it while it
// runs, and reports on it.
package broadcast

import (
	"context"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/outbox"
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
	// SheetID and Sheet are nil unless a sheet is attached.
	SheetID *int64           `json:"-"`
	Sheet   *datasheet.Sheet `json:"sheet,omitempty" gorm:"-"`
	// AwaitsSheet says that the draft was meant for a sheet and has none. Launched so, it would go to the whole topic.
	AwaitsSheet bool `json:"awaits_sheet"`

	ConfirmedRecipients int64      `json:"confirmed_recipients"`
	StartsAt            *time.Time `json:"starts_at"`
	LaunchedAt          *time.Time `json:"launched_at"`
	FinishedAt          *time.Time `json:"finished_at"`
	// CopyCursor is how far the audience has been enqueued. It is nil unless that is under way.
	CopyCursor *int64 `json:"-"`

	// StopCause is set while the broadcast is paused or halted, and if a restore lost its launch. StopReason and
	// StopDetail are the refusal behind a halt.
	StopCause  outbox.StopCause `json:"stop_cause"`
	StopReason outbox.Reason    `json:"stop_reason"`
	StopDetail string           `json:"stop_detail"`

	CorrectedVersion  int        `json:"corrected_version"`
	Recalled          bool       `json:"recalled"`
	AmendCursor       *int64     `json:"-"`
	HaltedCorrection  int        `json:"-"`
	AnswersClosedAt   *time.Time `json:"-" gorm:"->"`
	AnswersReopenedAt *time.Time `json:"-" gorm:"->"`
	// Pruned says that retention has removed deliveries; the counts stay whole.
	Pruned bool `json:"pruned"`

	BotUsername string `json:"bot_username" gorm:"->"`
	TopicName   string `json:"topic_name" gorm:"->"`
	// BotPaid and BotRate are the bot's settings, which say what paying can buy.
	BotPaid bool `json:"-" gorm:"->"`
	BotRate int  `json:"-" gorm:"->"`
	// OtherBots says that there is another bot to duplicate it to.
	OtherBots bool `json:"-" gorm:"->"`
	// StarsSpent is the most that PaidMessages, those that have or may have arrived, can have cost.
	PaidMessages int64 `json:"-" gorm:"->"`
	StarsSpent   int64 `json:"stars_spent" gorm:"-"`
	// InCanary says that the broadcast has a canary, and nobody has resumed it past that yet.
	InCanary bool `json:"-" gorm:"->"`
	// Languages are the variants of the newest version.
	Languages []string `json:"-" gorm:"->;serializer:json"`
	// Previewed says that each variant of the newest version reached a test account.
	Previewed bool `json:"previewed" gorm:"-"`
	// Counts are of copies alone; Tallies are of every kind.
	Counts  outbox.Counts  `json:"counts" gorm:"-"`
	Tallies outbox.Tallies `json:"-" gorm:"-"`
	// Slowdown is set by Watch, while the broadcast is under way and something is known to hold it back.
	Slowdown *Slowdown `json:"slowdown,omitempty" gorm:"-"`
}

// AwaitsConfirmation reports whether Launch is the way on: for a draft, and for
// a scheduled broadcast that halted because its audience grew.
func (b Broadcast) AwaitsConfirmation() bool {
	return b.Status == outbox.BroadcastDraft || b.StopCause == outbox.StopAudienceGrew
}

// ExpectedCounts takes recipients who are still to be enqueued as pending, so
// that the total does not grow meanwhile.
func (b Broadcast) ExpectedCounts() outbox.Counts {
	if b.CopyCursor == nil {
		return b.Counts
	}
	return b.Counts.Expecting(b.ConfirmedRecipients)
}

// CutShort reports whether the expiry ended the broadcast before everyone had their turn.
func (b Broadcast) CutShort() bool {
	return b.Status == outbox.BroadcastCompleted && b.Counts.Expired > 0
}

func (b Broadcast) expired(now time.Time) bool { return b.ExpiresAt != nil && !b.ExpiresAt.After(now) }

// Store holds the use cases on broadcasts. Reading needs any role, unless it
// lists people, and writing needs an operator.
type Store struct {
	db      *models.DB
	chatKey installation.ChatKey
}

// NewStore returns a Store on db.
func NewStore(db *models.DB, chatKey installation.ChatKey) *Store {
	return &Store{db: db, chatKey: chatKey}
}

// Get returns a broadcast, or CodeNotFound.
func (s *Store) Get(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return findAs(s.db.With(ctx), actor, account.ReadReports, id)
}
