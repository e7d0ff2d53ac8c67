package outbox

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
)

// Decision is what a person makes of deliveries that a machine cannot settle.
type Decision string

// The decisions.
const (
	MarkSent  Decision = "mark_sent"
	GiveUp    Decision = "give_up"
	SendAgain Decision = "send_again"
)

// decisionChunk keeps a large decision from holding its broadcast's row for long.
const decisionChunk = 5000

type effect struct {
	status Status
	reason Reason
	told   string
}

var effects = map[Decision]effect{
	MarkSent:  {Sent, ReasonMarkedSent, "Marked as sent"},
	GiveUp:    {Failed, ReasonGivenUp, "Gave up on"},
	SendAgain: {Pending, "", "Queued again"},
}

// Ruling is a decision on a selection.
type Ruling struct {
	Selection
	Decision Decision `json:"decision" form:"decision"`
	// AcceptDuplicates is needed to send again what may have arrived.
	AcceptDuplicates bool `json:"accept_duplicates" form:"accept_duplicates"`
}

// Decide applies a ruling, and returns how many deliveries it changed. It needs
// an operator. It is CodeConflict if nothing matches, if the duplicate warning
// was not accepted, or if the broadcast can send no more.
func (s *Store) Decide(ctx context.Context, actor account.Actor, ruling Ruling) (decided int64, err error) {
	tx := s.db.With(ctx)
	if ruling.Selection, err = ruling.resolve(tx, actor); err != nil {
		return 0, err
	}
	if err := ruling.check(tx); err != nil {
		return 0, err
	}
	// Rows that go wrong again while the chunks run are not decided twice.
	began, err := models.Now(tx)
	if err != nil {
		return 0, err
	}
	for changed := int64(decisionChunk); changed == decisionChunk; decided += changed {
		err := s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
			changed, err = ruling.applyChunk(tx, actor, began)
			return err
		})
		if err != nil {
			return decided, err
		}
	}
	if decided == 0 {
		return 0, models.Conflict("Nothing here waits for a decision. Someone may have made it already.")
	}
	return decided, nil
}

func (r Ruling) check(tx *gorm.DB) error {
	switch _, known := effects[r.Decision]; {
	case !known:
		return models.Invalid("decision", "The decision must be %s, %s or %s.", MarkSent, GiveUp, SendAgain)
	case r.Status == Failed && (r.Decision != SendAgain || !r.Reason.Explain().RetryHelps):
		return models.Invalid("reason", "Failed deliveries can only be sent again, and only for a reason where that can help.")
	case r.Decision != SendAgain || r.AcceptDuplicates || r.Kind.repeatable():
		return nil
	}
	var risky int64
	if err := r.rows(tx.Table("deliveries d")).Where("(d.status = 'unknown' OR d.may_have_arrived)").Count(&risky).Error; err != nil {
		return fmt.Errorf("count possible duplicates: %w", err)
	}
	if risky > 0 {
		return &models.Error{Code: models.CodeConflict, Field: "accept_duplicates", Message: fmt.Sprintf(
			"%d of these may have arrived, so sending again can give people a second copy. Accept that to go on.", risky)}
	}
	return nil
}

func (r Ruling) applyChunk(tx *gorm.DB, actor account.Actor, began time.Time) (int64, error) {
	effect := effects[r.Decision]
	if r.Kind == KindCopy {
		if err := prepareBroadcast(tx, r.BroadcastID, effect.status); err != nil {
			return 0, err
		}
	}
	chunk := r.rows(tx.Table("deliveries d")).Select("d.id").Where("d.changed_at < ?", began).Limit(decisionChunk)
	var chatIDs []int64
	err := tx.Raw(`
		UPDATE deliveries
		SET status = ?, reason = ?, detail = '', changed_at = clock_timestamp(), due_at = clock_timestamp(), ahead = true,
		    may_have_arrived = may_have_arrived OR status = 'unknown',
		    attempts = CASE WHEN ? THEN 0 ELSE attempts END, floods = 0, refused_version = 0, failing_since = NULL
		WHERE id = ANY (ARRAY(? FOR NO KEY UPDATE))
		RETURNING chat_id`, effect.status, effect.reason, effect.status.waiting(), chunk).Scan(&chatIDs).Error
	if err != nil {
		return 0, fmt.Errorf("decide on deliveries: %w", err)
	}
	if len(chatIDs) == 0 {
		return 0, nil
	}
	if r.Kind == KindCopy {
		if err := reopen(tx, r.BroadcastID, effect.status); err != nil {
			return 0, err
		}
	}
	event := account.Event{
		Action: "review." + account.Action(r.Decision), BotID: r.BotID, BroadcastID: r.BroadcastID,
		Summary: fmt.Sprintf("%s %d deliveries. %s", effect.told, len(chatIDs), r.Reason.Explain().What),
	}
	if len(chatIDs) == 1 {
		event.ChatID, event.Summary = chatIDs[0], fmt.Sprintf("%s one delivery. %s", effect.told, r.Reason.Explain().What)
	}
	if err := account.Audit(tx, actor, event); err != nil {
		return 0, err
	}
	return int64(len(chatIDs)), models.Notify(tx, models.LaneHasWork, r.BotID)
}

// prepareBroadcast locks a broadcast, so that it cannot finish unaware of the
// decision, and refuses to queue copies that it would never send.
func prepareBroadcast(tx *gorm.DB, broadcastID int64, status Status) error {
	var ended bool
	err := tx.Raw(`
		SELECT status = 'cancelled' OR recalled OR COALESCE(expires_at <= clock_timestamp(), false)
		FROM broadcasts WHERE id = ? FOR NO KEY UPDATE`, broadcastID).Scan(&ended).Error
	if err != nil {
		return fmt.Errorf("lock broadcast %d: %w", broadcastID, err)
	}
	if ended && status.waiting() {
		return models.Conflict("This broadcast was cancelled, recalled or has expired, so it sends nothing more.")
	}
	return nil
}
