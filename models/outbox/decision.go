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

// Decision is what a person chooses for deliveries that Sluice will not settle by itself.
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

// decisionUpdates has the SET clause of each decision.
var decisionUpdates = map[Decision]clause.Expr{
	MarkSent: closeAs(Sent, ReasonMarkedSent),
	GiveUp:   closeAs(Failed, ReasonGivenUp),
	SendAgain: gorm.Expr(`
		status = 'pending', reason = '', detail = '', may_have_arrived = may_have_arrived OR status = 'unknown',
		due_at = clock_timestamp(), ahead = true, earlier_attempts = earlier_attempts + attempts, attempts = 0,
		floods = 0, refused_version = 0, failing_since = NULL`),
	Undo: gorm.Expr(`
		status = before_decision->>'status', reason = before_decision->>'reason', detail = before_decision->>'detail'`),
}

// closeAs ends a delivery, and keeps what it replaces for an undo.
func closeAs(status Status, reason Reason) clause.Expr {
	return gorm.Expr(`
		status = ?, reason = ?, detail = '', may_have_arrived = may_have_arrived OR status = 'unknown',
		before_decision = jsonb_build_object('status', status, 'reason', reason, 'detail', detail)`, status, reason)
}

// Fits reports whether the decision can be made on such deliveries.
func (d Decision) Fits(kind Kind, status Status, reason Reason) bool {
	return d.whyUnfit(kind, status, reason).IsZero()
}

// whyUnfit says why the decision cannot be made. An empty status is unknown or held.
func (d Decision) whyUnfit(kind Kind, status Status, reason Reason) i18n.Text {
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

// DecisionResult is the result of a DecisionRequest.
type DecisionResult struct {
	Count int64 `json:"decided"`
	// Waits says why what was queued again does not go at once, if that is so.
	Waits i18n.Text `json:"waits"`
}

// Decide applies a decision for an operator. It is CodeConflict if nothing matches,
// if the deliveries are not those that the actor saw, if the duplicate warning
// was not accepted, or if the broadcast can send no more.
func (s *Store) Decide(ctx context.Context, actor account.Actor, request DecisionRequest) (decided DecisionResult, err error) {
	tx := s.db.With(ctx)
	if request, err = request.check(tx, actor); err != nil {
		return decided, err
	}
	for changed := int64(decisionChunk); changed == decisionChunk; decided.Count += changed {
		err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			changed, err = request.applyChunk(tx, actor)
			return err
		})
		if err != nil {
			return decided, err
		}
	}
	if decided.Count == 0 {
		return decided, errDecidedAlready()
	}
	if request.Decision == SendAgain {
		_, decided.Waits, err = request.obstacleAndWait(tx)
	}
	return decided, err
}

func errDecidedAlready() error {
	return models.Conflict("Nothing was done, because none of these is as it was shown. Someone may have decided on them already.")
}

// check validates the request, and fixes the deliveries that it is for. From then on
// the set can only shrink, since a row that changes gets a later time than AsOf.
func (r DecisionRequest) check(tx *gorm.DB, actor account.Actor) (DecisionRequest, error) {
	var one *Delivery
	var err error
	if r.Selection, one, err = r.resolve(tx, actor); err != nil {
		return r, err
	}
	if one != nil && r.Decision == Undo && r.Reason == "" && one.Reason.decided() {
		r.Status, r.Reason = one.Status, one.Reason
	}
	if _, known := decisionUpdates[r.Decision]; !known {
		return r, models.Invalid("decision", "The decision must be %s, %s, %s or %s.", MarkSent, GiveUp, SendAgain, Undo)
	}
	if why := r.Decision.whyUnfit(r.Kind, r.Status, r.Reason); !why.IsZero() && one == nil {
		return r, models.Invalid("reason", "%s", why)
	}
	if err := r.requireAllowed(tx); err != nil {
		return r, err
	}
	batch, err := r.batch(tx, r.AsOf)
	switch {
	case err != nil:
		return r, err
	case batch.Count == 0:
		return r, errDecidedAlready()
	case one != nil && !r.Decision.Fits(one.Kind, one.Status, one.Reason):
		return r, models.Conflict("%s", r.Decision.whyUnfit(one.Kind, one.Status, one.Reason))
	}
	if err := actor.Seen.Require(batch.Facts()); err != nil {
		return r, err
	}
	if r.Decision == SendAgain && batch.MayHaveArrived > 0 && !r.AcceptDuplicates {
		return r, &models.Error{Code: models.CodeConflict, Field: "accept_duplicates", Message: duplicateWarning(batch.MayHaveArrived)}
	}
	r.AsOf = batch.AsOf
	if r.Decision == MarkSent && r.Status == "" {
		r.Status = Unknown
		if batch, err = r.batch(tx, r.AsOf); err == nil && batch.Count == 0 {
			err = models.Conflict("%s", MarkSent.whyUnfit(r.Kind, Held, r.Reason))
		}
	}
	return r, err
}

func (r DecisionRequest) applyChunk(tx *gorm.DB, actor account.Actor) (int64, error) {
	// The lock keeps the broadcast from finishing, or being pruned, unaware of the decision.
	// Direct messages have no broadcast, so finding none is no fault.
	lock := tx.Table("broadcasts").Select("id").Where("id = ?", r.BroadcastID).Clauses(clause.Locking{Strength: "NO KEY UPDATE"})
	if _, _, err := models.ReadOne[int64](lock); err != nil {
		return 0, fmt.Errorf("lock broadcast %d: %w", r.BroadcastID, err)
	}
	if err := r.requireAllowed(tx); err != nil {
		return 0, err
	}
	chunk := r.rows(tx.Table("deliveries d")).Select("d.id").Where("d.changed_at <= ?", r.AsOf).Limit(decisionChunk)
	var chatIDs []int64
	err := tx.Raw(`UPDATE deliveries SET ?, changed_at = clock_timestamp() WHERE id = ANY (ARRAY(? FOR NO KEY UPDATE)) RETURNING chat_id`,
		decisionUpdates[r.Decision], chunk).Scan(&chatIDs).Error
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
	deed := account.Deed{
		Action: "review." + account.Action(r.Decision), BotID: r.BotID, BroadcastID: r.BroadcastID,
		Summary: r.summary(len(chatIDs)),
	}
	if len(chatIDs) == 1 {
		deed.ChatID = chatIDs[0]
	}
	if err := account.Audit(tx, actor, deed); err != nil {
		return 0, err
	}
	return int64(len(chatIDs)), models.Notify(tx, models.LaneHasWork, r.BotID)
}

// summary words the decision for the audit log.
func (r DecisionRequest) summary(count int) i18n.Text {
	deliveries, why := r.Kind.countedInAudit(count), r.Reason.Explain().What
	switch r.Decision {
	case MarkSent:
		return i18n.T("Marked as sent %s. %s", deliveries, why)
	case GiveUp:
		return i18n.T("Gave up on %s. %s", deliveries, why)
	case SendAgain:
		return i18n.T("Queued again %s. %s", deliveries, why)
	case Undo:
		return i18n.T("Put back in Review %s. %s", deliveries, why)
	}
	return i18n.Text{}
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

// requireAllowed refuses to queue what would not be sent, or to put back what Review would not show.
func (r DecisionRequest) requireAllowed(tx *gorm.DB) error {
	var obstacle i18n.Text
	var err error
	if r.Decision == SendAgain {
		obstacle, _, err = r.obstacleAndWait(tx)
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
