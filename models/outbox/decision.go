package outbox

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
)

// Decision is what a person makes of deliveries that a machine cannot settle.
type Decision string

// The decisions. Undo takes back one of the first two.
const (
	MarkSent  Decision = "mark_sent"
	GiveUp    Decision = "give_up"
	SendAgain Decision = "send_again"
	Undo      Decision = "undo"
)

// decisionChunk keeps a large decision from holding its broadcast's row for long.
const decisionChunk = 5000

type effect struct {
	set  clause.Expr
	told string
}

// closing keeps what it replaces, for an undo.
func closing(status Status, reason Reason, told string) effect {
	return effect{gorm.Expr(`
		status = ?, reason = ?, detail = '', may_have_arrived = may_have_arrived OR status = 'unknown',
		before_decision = jsonb_build_object('status', status, 'reason', reason, 'detail', detail)`, status, reason), told}
}

var effects = map[Decision]effect{
	MarkSent: closing(Sent, ReasonMarkedSent, "Marked as sent"),
	GiveUp:   closing(Failed, ReasonGivenUp, "Gave up on"),
	SendAgain: {gorm.Expr(`
		status = 'pending', reason = '', detail = '', may_have_arrived = may_have_arrived OR status = 'unknown',
		due_at = clock_timestamp(), ahead = true, earlier_attempts = earlier_attempts + attempts, attempts = 0,
		floods = 0, refused_version = 0, failing_since = NULL`), "Queued again"},
	Undo: {gorm.Expr(`
		status = before_decision->>'status', reason = before_decision->>'reason', detail = before_decision->>'detail'`), "Put back in Review"},
}

// Fits reports whether the decision can be made on such deliveries.
func (d Decision) Fits(kind Kind, status Status, reason Reason) bool {
	return d.misfit(kind, status, reason).IsZero()
}

// misfit says why the decision cannot be made. An empty status is unknown or held.
func (d Decision) misfit(kind Kind, status Status, reason Reason) i18n.Text {
	undecided := status == "" || status.AwaitsReview()
	switch {
	case !kind.traits().reviewed:
		return i18n.T("A delivery of the kind %q is not reviewed. If it is a preview, send another.", kind)
	case d == Undo && !reason.decided():
		return i18n.T("Only a decision to give up or to mark as sent can be undone.")
	case d == MarkSent && kind == KindEdit:
		return i18n.T("Marking would change no chat, so edits can only be tried again or given up.")
	case d == MarkSent && kind == KindDelete:
		return i18n.T("Marking would change no chat, so deletions can only be tried again or given up.")
	case d == MarkSent && status == Held:
		return i18n.T("A held delivery was refused, so it cannot be marked as sent. Send it again, or give up.")
	case d == Undo, undecided:
		return i18n.Text{}
	case status == Failed && (d != SendAgain || !reason.Explain().RetryHelps):
		return i18n.T("Failed deliveries can only be sent again, and only for a reason where that can help.")
	case status != Failed:
		return i18n.T("This no longer waits for a decision: its status is %s.", status.Label())
	}
	return i18n.Text{}
}

// decided reports whether the reason is a person's decision.
func (r Reason) decided() bool { return r == ReasonMarkedSent || r == ReasonGivenUp }

// DecisionRequest is a decision on a selection.
type DecisionRequest struct {
	Selection
	Decision Decision `json:"decision"`
	// AcceptDuplicates is needed to send again what may have arrived.
	AcceptDuplicates bool `json:"accept_duplicates"`
	// AsOf is that of the Batch that was shown. What has changed since is left alone.
	AsOf *time.Time `json:"as_of"`
}

// DecisionResult is the result of a ruling.
type DecisionResult struct {
	Count int64 `json:"decided"`
	// Waits says why what was queued again does not go at once, if that is so.
	Waits i18n.Text `json:"waits"`
}

// Decide applies a ruling for an operator. It is CodeConflict if nothing matches,
// if the deliveries are not those that the actor saw, if the duplicate warning
// was not accepted, or if the broadcast can send no more.
func (s *Store) Decide(ctx context.Context, actor account.Actor, ruling DecisionRequest) (decided DecisionResult, err error) {
	tx := s.db.With(ctx)
	if ruling, err = ruling.admit(tx, actor); err != nil {
		return decided, err
	}
	for changed := int64(decisionChunk); changed == decisionChunk; decided.Count += changed {
		err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			changed, err = ruling.applyChunk(tx, actor)
			return err
		})
		if err != nil {
			return decided, err
		}
	}
	if decided.Count == 0 {
		return decided, errDecidedAlready()
	}
	if ruling.Decision == SendAgain {
		_, decided.Waits, err = ruling.prospects(tx)
	}
	return decided, err
}

func errDecidedAlready() error {
	return models.Conflict("Nothing was done, because none of these is as it was shown. Someone may have decided on them already.")
}

// admit checks a ruling, and fixes the deliveries that it is for. From then on
// the set can only shrink, since a row that changes gets a later time than AsOf.
func (r DecisionRequest) admit(tx *gorm.DB, actor account.Actor) (DecisionRequest, error) {
	var one *Delivery
	var err error
	if r.Selection, one, err = r.resolve(tx, actor); err != nil {
		return r, err
	}
	if one != nil && r.Decision == Undo && r.Reason == "" && one.Reason.decided() {
		r.Status, r.Reason = one.Status, one.Reason
	}
	if _, known := effects[r.Decision]; !known {
		return r, models.Invalid("decision", "The decision must be %s, %s, %s or %s.", MarkSent, GiveUp, SendAgain, Undo)
	}
	if misfit := r.Decision.misfit(r.Kind, r.Status, r.Reason); !misfit.IsZero() && one == nil {
		return r, models.Invalid("reason", "%s", misfit)
	}
	if err := r.requireCourse(tx); err != nil {
		return r, err
	}
	batch, err := r.batch(tx, r.AsOf)
	switch {
	case err != nil:
		return r, err
	case batch.Count == 0:
		return r, errDecidedAlready()
	case one != nil && !r.Decision.Fits(one.Kind, one.Status, one.Reason):
		return r, models.Conflict("%s", r.Decision.misfit(one.Kind, one.Status, one.Reason))
	}
	if err := actor.Seen.Require(batch.Facts()); err != nil {
		return r, err
	}
	if r.Decision == SendAgain && batch.MayHaveArrived > 0 && !r.AcceptDuplicates {
		return r, &models.Error{Code: models.CodeConflict, Field: "accept_duplicates", Message: i18n.T(
			"%d of these may have arrived, so sending again can give people a second copy. Accept that to go on.", batch.MayHaveArrived)}
	}
	r.AsOf = batch.AsOf
	if r.Decision == MarkSent && r.Status == "" {
		r.Status = Unknown
		if batch, err = r.batch(tx, r.AsOf); err == nil && batch.Count == 0 {
			err = models.Conflict("%s", MarkSent.misfit(r.Kind, Held, r.Reason))
		}
	}
	return r, err
}

func (r DecisionRequest) applyChunk(tx *gorm.DB, actor account.Actor) (int64, error) {
	effect := effects[r.Decision]
	// The lock keeps the broadcast from finishing, or being pruned, unaware of the decision.
	if err := tx.Exec(`SELECT FROM broadcasts WHERE id = ? FOR NO KEY UPDATE`, r.BroadcastID).Error; err != nil {
		return 0, fmt.Errorf("lock broadcast %d: %w", r.BroadcastID, err)
	}
	if err := r.requireCourse(tx); err != nil {
		return 0, err
	}
	chunk := r.rows(tx.Table("deliveries d")).Select("d.id").Where("d.changed_at <= ?", r.AsOf).Limit(decisionChunk)
	var chatIDs []int64
	err := tx.Raw(`UPDATE deliveries SET ?, changed_at = clock_timestamp() WHERE id = ANY (ARRAY(? FOR NO KEY UPDATE)) RETURNING chat_id`,
		effect.set, chunk).Scan(&chatIDs).Error
	if err != nil {
		return 0, fmt.Errorf("decide on deliveries: %w", err)
	}
	if len(chatIDs) == 0 {
		return 0, nil
	}
	if err := r.reopen(tx); err != nil {
		return 0, err
	}
	if err := NoteWork(tx, r.BroadcastID); err != nil {
		return 0, err
	}
	what := r.Reason.Explain().What
	deed := account.Deed{
		Action: "review." + account.Action(r.Decision), BotID: r.BotID, BroadcastID: r.BroadcastID,
		Summary: i18n.T("%s %d %s. %s", effect.told, len(chatIDs), r.Kind.Nouns(), what),
	}
	if len(chatIDs) == 1 {
		deed.ChatID, deed.Summary = chatIDs[0], i18n.T("%s one %s. %s", effect.told, r.Kind.Noun(), what)
	}
	if err := account.Audit(tx, actor, deed); err != nil {
		return 0, err
	}
	return int64(len(chatIDs)), models.Notify(tx, models.LaneHasWork, r.BotID)
}

// reopen lets the broadcast send what was queued again.
func (r DecisionRequest) reopen(tx *gorm.DB) error {
	switch again := r.Decision == SendAgain; {
	case again && r.Kind == KindEdit:
		return resumeCorrection(tx, r.BroadcastID)
	case again && r.Kind == KindCopy:
		return reopen(tx, r.BroadcastID, Pending)
	}
	return nil
}

// requireCourse refuses to queue what would not be sent, or to put back what Review would not show.
func (r DecisionRequest) requireCourse(tx *gorm.DB) error {
	var obstacle i18n.Text
	var err error
	if r.Decision == SendAgain {
		obstacle, _, err = r.prospects(tx)
	} else {
		var state BroadcastState
		state, err = stateOf(tx, r.BroadcastID)
		obstacle = state.forbids(r.Decision, r.Selection)
	}
	if err == nil && !obstacle.IsZero() {
		return models.Conflict("%s", obstacle)
	}
	return err
}
