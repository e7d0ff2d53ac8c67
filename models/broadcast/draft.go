package broadcast

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

const maxNameLength = 200

// Plan is everything about a draft but its content.
type Plan struct {
	Name     string              `json:"name"`
	Audience audience.Definition `json:"audience"`
	Options
}

// Plan returns the broadcast's plan, to revise or to duplicate.
func (b Broadcast) Plan() Plan { return Plan{Name: b.Name, Audience: b.Audience, Options: b.Options} }

// adopt checks a plan and makes it the broadcast's.
func (b *Broadcast) adopt(tx *gorm.DB, actor account.Actor, plan Plan) error {
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return err
	}
	if b.Name, err = models.RequiredText("name", i18n.T("name"), plan.Name, maxNameLength); err != nil {
		return err
	}
	if b.Audience, err = audience.Resolve(tx, actor, b.BotID, plan.Audience); err != nil {
		return err
	}
	topic, err := bot.FindTopic(tx, b.BotID, b.Audience.Topic)
	if err != nil {
		return err
	}
	b.TopicID = topic.ID
	b.Options, err = plan.checked(b.Options, sender)
	return err
}

// Revise lets edit change a draft's plan. After a launch it is CodeConflict.
func (s *Store) Revise(ctx context.Context, actor account.Actor, id int64, edit func(*Plan) error) (Broadcast, error) {
	return s.change(ctx, actor, account.DraftBroadcasts, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		if b.Status != outbox.BroadcastDraft {
			return models.Conflict("Only a draft can change its name, audience or timing, and this broadcast is %s.", b.Status.Label())
		}
		// A second reading, since edit may write into the slices of its plan.
		revised, err := find(tx, id)
		if err != nil {
			return err
		}
		plan := revised.Plan()
		if err := edit(&plan); err != nil {
			return err
		}
		// Rules that stay as they are may ask about a bot which only their author could see.
		author := actor
		if plan.Audience.HasRulesOf(b.Audience) {
			author = account.Sluice()
		}
		if err := revised.adopt(tx, author, plan); err != nil {
			return err
		}
		changes := revised.Plan().Facts().ChangesSince(b.Plan().Facts())
		if changes.IsZero() {
			return nil
		}
		revised.Revision++
		if err := tx.Table("broadcasts").Select("*").Updates(&revised).Error; err != nil {
			return fmt.Errorf("revise broadcast %d: %w", id, err)
		}
		// An approval covers all of the plan but its name, which no subscriber sees.
		b.Name = revised.Name
		if len(revised.Plan().Facts().Changed(b.Plan().Facts())) > 0 {
			if err := b.voidApproval(tx); err != nil {
				return err
			}
		}
		return revised.auditWork(tx, actor, actionRevised, i18n.T("Changed “%s”: %s", revised.Name, changes))
	})
}

// Delete removes a draft for good. Anything launched is CodeConflict.
func (s *Store) Delete(ctx context.Context, actor account.Actor, id int64) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		b, err := lockAs(tx, actor, account.DraftBroadcasts, id, withLane)
		if err != nil {
			return err
		}
		if b.Status != outbox.BroadcastDraft {
			return models.Conflict("Only a draft can be deleted, and this broadcast is %s.", b.Status.Label())
		}
		if err := outbox.DropPreviews(tx, id); err != nil {
			return err
		}
		if err := tx.Table("broadcasts").Where("id = ?", id).Delete(&Broadcast{}).Error; err != nil {
			return fmt.Errorf("delete broadcast %d: %w", id, err)
		}
		if err := b.discardSheet(tx); err != nil {
			return err
		}
		return b.audit(tx, actor, actionDeleted, i18n.T("Deleted the draft “%s”", b.Name))
	})
}
