package broadcast

import (
	"context"
	"fmt"
	"reflect"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

const maxNameLength = 200

// Plan is everything about a draft but its content.
type Plan struct {
	Name     string              `json:"name"`
	Audience audience.Definition `json:"audience"`
	Options
}

// Plan returns the broadcast's plan, to revise or to copy.
func (b Broadcast) Plan() Plan { return Plan{Name: b.Name, Audience: b.Audience, Options: b.Options} }

// adopt checks a plan and makes it the broadcast's.
func (b *Broadcast) adopt(tx *gorm.DB, plan Plan) error {
	sender, err := bot.Find(tx, b.BotID)
	if err != nil {
		return err
	}
	if b.Name, err = models.RequiredText("name", plan.Name, maxNameLength); err != nil {
		return err
	}
	if b.Audience, err = audience.Resolve(tx, b.BotID, plan.Audience); err != nil {
		return err
	}
	topic, err := bot.FindTopic(tx, b.BotID, b.Audience.Topic)
	if err != nil {
		return err
	}
	b.TopicID = topic.ID
	b.Options, err = plan.checked(sender)
	return err
}

// Create makes a draft, with first as its version 1 unless that is nil. Bad
// input, an empty or unknown topic included, is CodeInvalid.
func (s *Store) Create(ctx context.Context, actor account.Actor, botID int64, plan Plan, first *content.Content) (Broadcast, error) {
	if err := actor.RequireOn(account.Operator, botID); err != nil {
		return Broadcast{}, err
	}
	b := Broadcast{BotID: botID, Status: Draft, Author: actor.Name, Revision: 1}
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		if _, err := bot.Find(tx, botID); models.CodeOf(err) == models.CodeNotFound {
			return models.Invalid("bot_id", "There is no bot with id %d.", botID)
		}
		if err := b.adopt(tx, plan); err != nil {
			return err
		}
		if err := tx.Create(&b).Error; err != nil {
			return fmt.Errorf("create a broadcast: %w", err)
		}
		if err := b.audit(tx, actor, actionCreated, "Created %s"); err != nil || first == nil {
			return err
		}
		return b.addVersion(tx, actor, *first)
	})
	if err != nil {
		return Broadcast{}, err
	}
	return find(s.db.With(ctx), b.ID)
}

// Duplicate makes a draft with the plan and newest content of another
// broadcast. Its times belong to the original, and are left out.
func (s *Store) Duplicate(ctx context.Context, actor account.Actor, id int64) (Broadcast, error) {
	tx := s.db.With(ctx)
	original, err := findAs(tx, actor, account.Operator, id)
	if err != nil {
		return Broadcast{}, err
	}
	plan := original.Plan()
	plan.Name = models.Storable("Copy of "+plan.Name, maxNameLength)
	// Stars are spent, and duplicates risked, only by a choice made for that very broadcast.
	plan.SendAt, plan.ExpiresAt, plan.Paid, plan.StarsCap, plan.Strict = "", nil, false, 0, true
	if original.Version == 0 {
		return s.Create(ctx, actor, original.BotID, plan, nil)
	}
	newest, err := original.content(tx, original.Version)
	if err != nil {
		return Broadcast{}, err
	}
	return s.Create(ctx, actor, original.BotID, plan, &newest)
}

// Revise lets edit change a draft's plan. After a launch it is CodeConflict.
func (s *Store) Revise(ctx context.Context, actor account.Actor, id int64, edit func(*Plan) error) (Broadcast, error) {
	return s.change(ctx, actor, id, rowOnly, func(tx *gorm.DB, b Broadcast) error {
		if b.Status != Draft {
			return models.Conflict("Only a draft can change its name, audience or timing, and this broadcast is %s.", b.Status)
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
		if err := revised.adopt(tx, plan); err != nil || reflect.DeepEqual(revised.Plan(), b.Plan()) {
			return err
		}
		revised.Revision++
		if err := tx.Select("*").Updates(&revised).Error; err != nil {
			return fmt.Errorf("revise broadcast %d: %w", id, err)
		}
		if reflect.DeepEqual(revised.Audience, b.Audience) {
			return revised.audit(tx, actor, actionRevised, "Changed the settings of %s")
		}
		if err := b.voidApproval(tx); err != nil {
			return err
		}
		return revised.audit(tx, actor, actionRevised, "Changed the audience of %s")
	})
}

// Delete removes a draft for good. Anything launched is CodeConflict.
func (s *Store) Delete(ctx context.Context, actor account.Actor, id int64) error {
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		b, err := lockAs(tx, actor, id, withLane)
		if err != nil {
			return err
		}
		if b.Status != Draft {
			return models.Conflict("Only a draft can be deleted, and this broadcast is %s.", b.Status)
		}
		if err := outbox.DropPreviews(tx, id); err != nil {
			return err
		}
		if err := tx.Exec(`DELETE FROM broadcasts WHERE id = ?`, id).Error; err != nil {
			return fmt.Errorf("delete broadcast %d: %w", id, err)
		}
		return b.audit(tx, actor, actionDeleted, "Deleted the draft %s")
	})
}
