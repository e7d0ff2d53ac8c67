package audience

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/i18n"
)

const maxSegmentName = 100

// Segment is a definition saved under a name.
type Segment struct {
	ID         int64      `json:"id"`
	BotID      int64      `json:"bot_id"`
	Name       string     `json:"name"`
	Definition Definition `json:"audience" gorm:"serializer:json"`
	UpdatedAt  time.Time  `json:"updated_at"`
}

// Facts are the segment's name and definition.
func (s Segment) Facts() models.Facts {
	return append(models.Facts{{Name: i18n.T("name"), Value: s.Name}}, s.Definition.Facts()...)
}

// lockSegment refuses a segment that is no longer as the actor saw it.
func lockSegment(tx *gorm.DB, actor account.Actor, botID, id int64) (Segment, error) {
	segment, err := findSegment(tx.Clauses(clause.Locking{Strength: "UPDATE"}), botID, id)
	if err != nil {
		return segment, err
	}
	return segment, actor.Seen.Require(segment.Facts())
}

func findSegment(tx *gorm.DB, botID, id int64) (Segment, error) {
	segment, found, err := models.ReadOne[Segment](tx.Table("segments").Where("bot_id = ? AND id = ?", botID, id))
	if err != nil {
		return segment, fmt.Errorf("read segment %d: %w", id, err)
	}
	if !found {
		return segment, models.NotFound("There is no such segment.")
	}
	return segment, nil
}

// Segment returns one saved segment.
func (s *Store) Segment(ctx context.Context, actor account.Actor, botID, id int64) (Segment, error) {
	if err := actor.RequireOnBot(account.ReadAudiences, botID); err != nil {
		return Segment{}, err
	}
	return findSegment(s.db.With(ctx), botID, id)
}

// Segments lists a bot's saved segments, oldest first.
func (s *Store) Segments(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[Segment], error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ReadAudiences, botID); err != nil {
		return models.Page[Segment]{}, err
	}
	return models.ReadPage(page, 0, func(segment Segment) int64 { return segment.ID }, func(after int64, limit int) (found []Segment, err error) {
		err = s.db.With(ctx).Table("segments").Where("bot_id = ? AND id > ?", botID, after).Order("id").Limit(limit).Find(&found).Error
		return found, err
	})
}

// SaveSegment changes a segment, or adds one if id is zero. Broadcasts that
// were made from it keep the rules that it had then.
func (s *Store) SaveSegment(ctx context.Context, actor account.Actor, botID, id int64, name string, d Definition) (segment Segment, err error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.EditAudiences, botID); err != nil {
		return segment, err
	}
	if name, err = models.RequiredText("name", i18n.T("name"), name, maxSegmentName); err != nil {
		return segment, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		var before Segment
		if id != 0 {
			if before, err = lockSegment(tx, actor, botID, id); err != nil {
				return err
			}
		}
		if d, err = Resolve(tx, actor, botID, d); err != nil {
			return err
		}
		encoded, err := json.Marshal(d)
		if err != nil {
			return err
		}
		write := gorm.Expr(`INSERT INTO segments (name, definition, bot_id) VALUES (?, ?, ?)`, name, string(encoded), botID)
		if id != 0 {
			write = gorm.Expr(`UPDATE segments SET name = ?, definition = ?, updated_at = DEFAULT WHERE bot_id = ? AND id = ?`, name, string(encoded), botID, id)
		}
		switch err := tx.Raw(`? RETURNING *`, write).Scan(&segment).Error; {
		case models.Violates(err, "segments_name_unique"):
			return &models.Error{Code: models.CodeConflict, Field: "name", Message: i18n.T("This bot already has a segment named %q.", name)}
		case err != nil:
			return fmt.Errorf("save a segment: %w", err)
		}
		summary := i18n.T("Saved the segment %q", name)
		if changes := segment.Facts().ChangesSince(before.Facts()); id != 0 && !changes.IsZero() {
			summary = i18n.T("Saved the segment %q: %s", name, changes)
		}
		return account.Audit(tx, actor, account.Deed{Action: "segment.save", Summary: summary, BotID: botID})
	})
	return segment, err
}

// DeleteSegment removes a saved segment. Broadcasts made from it keep its rules.
func (s *Store) DeleteSegment(ctx context.Context, actor account.Actor, botID, id int64) error {
	if err := actor.RequireOnBot(account.EditAudiences, botID); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		segment, err := lockSegment(tx, actor, botID, id)
		if err != nil {
			return err
		}
		if err := tx.Table("segments").Where("id = ?", id).Delete(&Segment{}).Error; err != nil {
			return fmt.Errorf("delete segment %d: %w", id, err)
		}
		return account.Audit(tx, actor, account.Deed{Action: "segment.delete", Summary: i18n.T("Deleted the segment %q", segment.Name), BotID: botID})
	})
}
