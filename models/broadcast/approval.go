package broadcast

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

// Approval is a request for a second person's consent to the newest version, the
// audience and the options. A change to any of them removes it.
type Approval struct {
	BroadcastID int64 `json:"broadcast_id" gorm:"primaryKey;autoIncrement:false"`
	Version     int   `json:"version"`
	Recipients  int64 `json:"recipients"`
	// Revision is the broadcast's, for the approver to repeat.
	Revision  int    `json:"revision" gorm:"-"`
	Requester string `json:"requester"`
	// RequesterID is the person, whether they acted in the console or by a token.
	RequesterID int64     `json:"-"`
	RequestedAt time.Time `json:"requested_at"`
	// Approver is empty while the request waits.
	Approver   string     `json:"approver"`
	ApprovedAt *time.Time `json:"approved_at"`
}

// NeedsApproval reports whether an audience is large enough for a second person.
func NeedsApproval(sender bot.Bot, recipients int64) bool {
	return sender.ApprovalAbove != nil && recipients > int64(*sender.ApprovalAbove)
}

// Outgrown reports whether an audience has grown too much for the approval to cover it.
func (a Approval) Outgrown(recipients int64) bool { return outgrew(recipients, a.Recipients) }

// Facts say whose request it is, and who has approved it.
func (a Approval) Facts() models.Facts {
	return models.Facts{{Name: i18n.T("person who asked"), Value: a.Requester}, {Name: i18n.T("approver"), Value: a.Approver}}
}

// Approval returns a broadcast's request for approval, and nil if it has none.
func (s *Store) Approval(ctx context.Context, actor account.Actor, id int64) (*Approval, error) {
	b, err := s.Get(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	return b.approval(s.db.With(ctx))
}

// RequestApproval asks for a second person's consent to the newest version,
// which must have been previewed.
func (s *Store) RequestApproval(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	unlocked, err := findAs(s.db.With(ctx), actor, account.DraftBroadcasts, id)
	if err != nil {
		return Broadcast{}, err
	}
	var unfit error
	if unlocked.Sheet != nil && !unlocked.AwaitsConfirmation() {
		unfit = unlocked.requireValues(s.db.With(ctx), unlocked.Version)
	}
	return s.changeAfterCount(ctx, actor, account.DraftBroadcasts, id, func(tx *gorm.DB, b Broadcast) error {
		if !b.awaitsChoiceOf(b.Version) {
			return models.Conflict("There is nothing to approve: no newer version of this broadcast can go out.")
		}
		if err := b.requirePreview(tx, b.Version); err != nil {
			return err
		}
		request := Approval{BroadcastID: id, Version: b.Version, Recipients: b.ConfirmedRecipients, Requester: actor.Name, RequesterID: actor.UserID}
		if b.AwaitsConfirmation() {
			counted, err := audience.Count(tx, b.BotID, b.Audience)
			if err != nil {
				return err
			}
			request.Recipients = counted.Recipients
		}
		if err := cmp.Or(b.requireSheetSettled(tx), unfit); err != nil {
			return err
		}
		existing, err := b.approval(tx)
		if err != nil || (existing != nil && !existing.Outgrown(request.Recipients)) {
			return err
		}
		if request.RequestedAt, err = models.Now(tx); err != nil {
			return err
		}
		if err := tx.Table("approvals").Clauses(clause.OnConflict{UpdateAll: true}).Create(&request).Error; err != nil {
			return fmt.Errorf("request approval of broadcast %d: %w", id, err)
		}
		if err := b.set(tx, columns{"declined_by": ""}); err != nil {
			return err
		}
		requested := ApprovalRequested{Name: b.Name, Version: request.Version, Recipients: request.Recipients, TopicName: b.TopicName, Options: b.Options}
		if err := b.record(tx, requested); err != nil {
			return err
		}
		return b.auditWork(tx, actor, actionApprovalRequested, requested.Summary())
	})
}

// awaitsChoiceOf reports whether a launch, a resume or a correction could still put a version into use.
func (b Broadcast) awaitsChoiceOf(version int) bool {
	return b.AwaitsConfirmation() || (version > b.SendingVersion && (!b.Status.Ended() || b.Correctable()))
}

// EndApproval removes a request, or an approval that has not been used: the person
// who asked withdraws it, and anyone else declines it. Without one it is CodeConflict.
func (s *Store) EndApproval(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	return s.change(ctx, actor, account.ApproveBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		request, err := b.approval(tx)
		switch {
		case err != nil:
			return err
		case request == nil:
			return models.Conflict("Nobody is asking for approval of this broadcast. The request may have been withdrawn, declined or voided by a change.")
		case request.ApprovedAt != nil && !b.awaitsChoiceOf(request.Version):
			return models.Conflict("Version %d was approved and launched already. Pause or cancel the broadcast to stop it.", request.Version)
		}
		if err := actor.Seen.Require(request.Facts()); err != nil {
			return err
		}
		if err := b.voidApproval(tx); err != nil {
			return err
		}
		if request.RequesterID == actor.UserID {
			return b.audit(tx, actor, actionApprovalWithdrawn, i18n.T("Withdrew the request for approval of “%s”, version %d", b.Name, request.Version))
		}
		if err := b.set(tx, columns{"declined_by": actor.Name}); err != nil {
			return err
		}
		return b.audit(tx, actor, actionApprovalDeclined, i18n.T("Declined to approve “%s”, version %d, for %s", b.Name, request.Version, request.Requester))
	})
}

// Approve consents to the request, as the actor saw it. The person who asked,
// or any token of theirs, is CodeForbidden.
func (s *Store) Approve(ctx context.Context, actor account.Actor, id int64, seen Confirmation) (Broadcast, error) {
	return s.change(ctx, actor, account.ApproveBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		request, err := b.approval(tx)
		switch {
		case err != nil:
			return err
		case seen.Revision != 0 && seen.Revision != b.Revision:
			return models.Conflict("The broadcast has changed from revision %d to %d since you looked. It now goes to “%s”, %s.", seen.Revision, b.Revision, b.TopicName, b.terms())
		case request == nil || request.Version != seen.Version || request.Recipients != seen.Recipients:
			return models.Conflict("Nobody is asking for approval of version %d to an audience of %d. The broadcast may have changed.", seen.Version, seen.Recipients)
		case request.RequesterID == actor.UserID:
			return models.Refuse(models.CodeForbidden, "You asked for this approval, so someone else must give it.")
		case request.ApprovedAt != nil:
			return nil
		}
		err = tx.Exec(`UPDATE approvals SET approver = ?, approved_at = clock_timestamp() WHERE broadcast_id = ?`, actor.Name, id).Error
		if err != nil {
			return fmt.Errorf("approve broadcast %d: %w", id, err)
		}
		return b.auditWork(tx, actor, actionApproved, i18n.T("Approved “%s”, version %d, to an audience of %d in “%s”, %s",
			b.Name, request.Version, request.Recipients, b.TopicName, b.terms()))
	})
}

func (b Broadcast) approval(tx *gorm.DB) (*Approval, error) {
	approval, found, err := models.ReadOne[Approval](tx.Where("broadcast_id = ?", b.ID))
	if err != nil {
		return nil, fmt.Errorf("read the approval of broadcast %d: %w", b.ID, err)
	}
	if !found {
		return nil, nil
	}
	approval.Revision = b.Revision
	return &approval, nil
}

// dropRequest removes a request that still waits, when there is no longer anything to approve.
func (b Broadcast) dropRequest(tx *gorm.DB) error {
	if err := tx.Table("approvals").Where("broadcast_id = ? AND approved_at IS NULL", b.ID).Delete(&Approval{}).Error; err != nil {
		return fmt.Errorf("drop the request for approval of broadcast %d: %w", b.ID, err)
	}
	return nil
}

func (b Broadcast) voidApproval(tx *gorm.DB) error {
	if err := tx.Table("approvals").Where("broadcast_id = ?", b.ID).Delete(&Approval{}).Error; err != nil {
		return fmt.Errorf("void the approval of broadcast %d: %w", b.ID, err)
	}
	return nil
}

// requireApproval refuses, as CodeConflict, a large send that lacks a second person.
func (b Broadcast) requireApproval(tx *gorm.DB, version int, recipients int64) error {
	sender, err := bot.Find(tx, b.BotID)
	if err != nil || !NeedsApproval(sender, recipients) {
		return err
	}
	switch approval, err := b.approval(tx); {
	case err != nil:
		return err
	case approval == nil || approval.Version != version || approval.ApprovedAt == nil:
		return approvalMissing(version, *sender.ApprovalAbove)
	case approval.Outgrown(recipients):
		return models.Conflict("The audience has grown by more than a tenth since it was approved. Ask for approval again.")
	}
	return nil
}

func approvalMissing(version, above int) error {
	if above == 0 {
		return models.Conflict("A second person must approve version %d, because this bot asks that of every broadcast.", version)
	}
	return models.Conflict("A second person must approve version %d, because it goes to more than %d recipients.", version, above)
}
