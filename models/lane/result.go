package lane

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
)

// AnswerKind is as much as a lane needs to know of how a call ended.
type AnswerKind int

// The kinds of answer.
const (
	// NoCall: the permit was not used.
	NoCall AnswerKind = iota
	// NoAnswer: the call failed on the way, or Telegram's server did.
	NoAnswer
	// Accepted: the call did its work.
	Accepted
	// Refused: Telegram refused the call, and asked for no wait.
	Refused
	// Flooded: Telegram asked for a wait.
	Flooded
	// FloodedUnclearly: Telegram refused the call for flooding, and named no usable wait.
	FloodedUnclearly
)

// Answer is how a call ended.
type Answer struct {
	Kind AnswerKind
	// Wait goes with Flooded.
	Wait time.Duration
	// Hold is set for a refusal after which nothing can be sent until an admin has acted.
	Hold HoldReason
	// TokenRevision is that of the token which made the call.
	TokenRevision int
}

// FloodWait returns how long the whole lane must wait because of this answer.
func (a Answer) FloodWait() (wait time.Duration, flooded bool) {
	if a.Kind == FloodedUnclearly {
		return unclearBackoff.First, true
	}
	return a.Wait, a.Kind == Flooded
}

// changesHealthyLane reports whether Record changes even a lane that has met no trouble.
func (a Answer) changesHealthyLane() bool {
	return a.Kind == NoAnswer || a.Kind == FloodedUnclearly || a.Hold != ""
}

// Result is a permit, and what came of it.
type Result struct {
	Permit Permit
	Answer Answer
}

// LockForResults takes the lanes that the results would change. Everyday results on
// healthy lanes change none, and so never delay a permit. It also takes those of
// the results' lanes that are in alsoBotIDs, an SQL array, for a caller whose own rows they guard.
func LockForResults(tx *gorm.DB, results []Result, alsoBotIDs clause.Expr) ([]*Lane, error) {
	var all, changing []int64
	for _, result := range results {
		all = append(all, result.Permit.botID)
		if result.Answer.changesHealthyLane() {
			changing = append(changing, result.Permit.botID)
		}
	}
	return lockWhere(tx, "lock lanes to record results", `
		WHERE l.bot_id = ANY (?) AND (l.bot_id = ANY (?) OR l.strikes > 0 OR l.unclear_floods > 0 OR l.bot_id = ANY (?))`,
		models.Array(all), models.Array(changing), alsoBotIDs)
}

// Record applies a result to the breaker, the hold and the count of unclear floods.
// It does not replace StoreFloodWait, which cannot wait for a batch of results.
func (l *Lane) Record(tx *gorm.DB, result Result) error {
	l.changed = true
	l.moveBreaker(result)
	l.holdIfAsked(result.Answer)
	return l.countUnclearFloods(tx, result)
}
