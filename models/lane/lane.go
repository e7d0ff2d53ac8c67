// Package lane decides when a bot may call Telegram: its pace, each chat's
// spacing, flood waits, the breaker and holds. It knows nothing of deliveries.
//
// No call starts before a stored flood deadline if its caller keeps to these steps:
//
//  1. In one transaction, TryLock the lane, Take a permit, and Save.
//  2. After the commit, Confirm the permit.
//  3. At the permit's StartAt make the call, unless the permit has Expired.
//  4. If Telegram asks for a wait, call StoreFloodWait at once.
//  5. In a later transaction, LockForResults, Record the result, and Save.
package lane

import (
	"time"

	"example.com/sluice/models/bot"
)

// Lane is a bot's lane, locked by one transaction. Whoever holds the lock decides
// what the bot sends next. Its methods change it in memory, and Save stores it.
type Lane struct {
	Settings
	state state
	// now is the database's clock, read after the lock was taken.
	now time.Time
	// localNow is this process's clock at that moment, or a little later.
	localNow time.Time
	// ahead is how far from now its permits are reserved.
	ahead time.Duration
	// chatsFreeAt has the chats that this transaction gave permits for.
	chatsFreeAt map[int64]time.Time
	// changed says that Save has something to write.
	changed bool
	// savedAt is when Save was called, by this process's clock.
	savedAt time.Time
}

// Settings are the parts of a bot's row that govern its sending.
type Settings struct {
	BotID         int64
	TokenRevision int
	Username      string
	Rate          int
	ReservedRate  int
	Paid          bool
	// TakesCallbacks says that a program of the team's answers callback buttons.
	TakesCallbacks bool
	Timezone       string
	QuietHours     bot.QuietHours
	Intake         bot.Intake `gorm:"embedded"`
}

// state is a row of the table lanes.
type state struct {
	// NotBefore is the flood deadline.
	NotBefore time.Time `json:"not_before"`
	// UnclearFloods counts floods in a row that named no wait; the last came at UnclearFloodAt.
	UnclearFloods  int       `json:"unclear_floods"`
	UnclearFloodAt time.Time `json:"unclear_flood_at"`

	// NextSlot is when the next permit is earned; NextFreeSlot, the next for an unpaid message.
	NextSlot     time.Time `json:"next_slot"`
	NextFreeSlot time.Time `json:"next_free_slot"`
	Pacing       pacing    `json:"pacing"`
	Turn         int64     `json:"turn"`

	// Strikes counts calls in a row that got no answer from Telegram.
	Strikes int `json:"strikes"`
	// Probes counts the pauses since the breaker tripped. No call starts before ProbeAt.
	Probes      int       `json:"probes"`
	ProbeAt     time.Time `json:"probe_at"`
	ProbePassed bool      `json:"probe_passed"`
	// LostTrials counts trials that were left in doubt. The next is due at TrialAt.
	LostTrials int       `json:"lost_trials"`
	TrialAt    time.Time `json:"trial_at"`

	// The lane is held while RefusedRevision is that of the bot's token.
	RefusedRevision int        `json:"refused_revision"`
	HoldReason      HoldReason `json:"hold_reason"`
}

// LastServed returns the id last given to SetLastServed, by any process.
func (l *Lane) LastServed() int64 { return l.state.Turn }

// SetLastServed notes whose turn it was, for a caller that shares permits in turn.
func (l *Lane) SetLastServed(id int64) { l.state.Turn, l.changed = id, true }
