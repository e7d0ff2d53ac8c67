package tagging

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// Cancel stops a tagging, whose changes so far stay. Once it returns, no more are made. One that has ended stays as it is.
func (s *Store) Cancel(ctx context.Context, actor account.Actor, botID, id int64) (t Tagging, err error) {
	if err := actor.RequireOnBot(account.EditSubscribers, botID); err != nil {
		return t, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		stopped := tx.Exec(`UPDATE taggings SET status = 'cancelled', finished_at = clock_timestamp() WHERE bot_id = ? AND id = ? AND status = 'running'`, botID, id)
		if stopped.Error != nil {
			return fmt.Errorf("stop tagging %d: %w", id, stopped.Error)
		}
		if t, err = find(tx, botID, id); err != nil || stopped.RowsAffected == 0 {
			return err
		}
		if err := tx.Exec(`DELETE FROM tagging_parts WHERE tagging_id = ? AND NOT done`, id).Error; err != nil {
			return fmt.Errorf("drop the rest of tagging %d: %w", id, err)
		}
		summary := i18n.T("Stopped a change of tags after %d of %d subscribers: %s", i18n.Count(t.Processed), i18n.Count(t.Subscribers), t.Words())
		return account.Audit(tx, actor, account.Deed{Action: "tagging.cancel", Summary: summary, BotID: botID})
	})
	return t, err
}

// Undo starts a tagging that takes back what one has changed: whoever had a tag before keeps it,
// and only those who lost one get it back. A tag that was set again since stays as that left it. Asking again returns the same.
func (s *Store) Undo(ctx context.Context, actor account.Actor, botID, id int64) (undo Tagging, err error) {
	if err := actor.RequireOnBot(account.EditSubscribers, botID); err != nil {
		return undo, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := lockStarts(tx, botID); err != nil {
			return err
		}
		t, err := find(tx, botID, id)
		switch {
		case err != nil:
			return err
		case t.UndoneBy != nil:
			undo, err = find(tx, botID, *t.UndoneBy)
			return err
		case t.Status == Running:
			return models.Conflict("This change is still running. Stop it first, or wait for its end.")
		case t.Changed == 0:
			return models.Conflict("This changed nobody's tags, so there is nothing to undo.")
		}
		undo, err = begin(tx, actor, plan{
			botID: botID, change: subscriber.TagChange{Add: t.Remove, Remove: t.Add}, chosen: t.Chosen, undoOf: &id,
			parts: gorm.Expr(`SELECT remove_tags, add_tags, subscriber_ids, changed_at FROM tagging_parts WHERE tagging_id = ? AND done ORDER BY id`, id),
		})
		if err != nil {
			return err
		}
		summary := i18n.N(undo.Subscribers, "Undid a change of the tags of %d subscriber: %s", "Undid a change of the tags of %d subscribers: %s", t.Words())
		return account.Audit(tx, actor, account.Deed{Action: "tagging.undo", Summary: summary, BotID: botID})
	})
	return undo, err
}
