package importer

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/heavy"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// UndoPlan is what undoing an import would do now, with its opt-outs kept.
type UndoPlan struct {
	Import Import                `json:"-"`
	Counts subscriber.UndoCounts `json:"counts"`
	// CanTakeBackOptOuts says that Counts.OptOutsKept would go on request, or that the file may only repeat opt-outs.
	CanTakeBackOptOuts bool `json:"can_take_back_opt_outs"`
	// Limits say what it cannot restore.
	Limits []i18n.Text `json:"limits"`

	later later
}

// Facts are what an undo depends on. The counts are not among them: a person's choice or a script can only
// make it do less than was shown, and on a large list one comes every few seconds.
func (p UndoPlan) Facts() models.Facts { return p.later.facts() }

// UndoLimits say what an undo of the import cannot restore.
func (i Import) UndoLimits() []i18n.Text {
	if i.UndoRecord != RecordSubscriptions {
		return nil
	}
	return []i18n.Text{
		i18n.T("This import ran before Sluice could undo one. Only the subscriptions that it gave can be taken back: its details and its opt-outs stay."),
		i18n.T("If an import or a script from that time listed the same people again, they lose the topic too. Import that list again afterwards."),
	}
}

// PlanUndo decides as an undo would, and changes nothing. It reads every chat that the import changed.
func (s *Store) PlanUndo(ctx context.Context, actor account.Actor, id int64) (plan UndoPlan, err error) {
	if plan.Import, err = s.Get(ctx, actor, id); err != nil {
		return plan, err
	}
	if err := plan.Import.requireUndoable(); err != nil {
		return plan, err
	}
	if plan.later, err = laterImports(s.db.With(ctx), plan.Import); err != nil {
		return plan, err
	}
	undo := plan.later.undoOf(plan.Import)
	undo.DryRun = true
	// As an export does, it gives way to others after each page.
	inTurn := heavy.Do[subscriber.UndoPlace]
	for place := (subscriber.UndoPlace{}); !place.Ended; inTurn = heavy.Continue[subscriber.UndoPlace] {
		place, err = inTurn(ctx, heavy.Exports, func(ctx context.Context) (next subscriber.UndoPlace, err error) {
			err = s.db.Tx(ctx, func(tx *gorm.DB) (err error) {
				next, err = undo.Step(tx, place.Position, &plan.Counts)
				return err
			})
			return next, err
		})
		if err != nil {
			return plan, err
		}
	}
	plan.CanTakeBackOptOuts = undo.Whole && (plan.Counts.OptOutsKept > 0 || plan.Import.mayRepeatOptOuts())
	plan.Limits, err = planLimits(s.db.With(ctx), plan.Import)
	return plan, err
}

// planLimits also name the imports that were undone out of turn, since this undo may bring back what they gave.
func planLimits(tx *gorm.DB, imp Import) ([]i18n.Text, error) {
	var earlier []int64
	err := tx.Raw(`
		SELECT i.id FROM imports i JOIN import_undos u ON u.import_id = i.id
		WHERE i.bot_id = ? AND i.finished_at < ? AND i.undo_record <> 'expired' AND (u.counts -> 'left_for_import')::bigint > 0
		ORDER BY i.finished_at DESC`, imp.BotID, imp.FinishedAt).Scan(&earlier).Error
	if err != nil {
		return nil, fmt.Errorf("read the undos before import %d: %w", imp.ID, err)
	}
	limits := imp.UndoLimits()
	for _, id := range earlier {
		limits = append(limits, i18n.T("Import %d was undone only in part, because of later imports. Undo it again after this one.", id))
	}
	return limits, nil
}

// later are the imports of a bot that ran after one of them had been uploaded, or are running.
type later []struct {
	ID int64
	// MirroredTopicID is set for a mirror that came to its end after that one.
	MirroredTopicID   int64
	Undone, TakenBack bool
}

func laterImports(tx *gorm.DB, imp Import) (found later, err error) {
	err = tx.Raw(`
		SELECT i.id, CASE WHEN i.mode = 'mirror' AND i.status = 'done' AND i.finished_at > @finished THEN i.topic_id ELSE 0 END AS mirrored_topic_id,
			u.finished_at IS NOT NULL AS undone, u.finished_at IS NOT NULL AND u.reason <> '' AS taken_back
		FROM imports i LEFT JOIN import_undos u ON u.import_id = i.id
		WHERE i.bot_id = @bot AND i.id <> @id AND (i.status = 'running' OR i.finished_at > @created) ORDER BY i.id`,
		map[string]any{"id": imp.ID, "bot": imp.BotID, "created": imp.CreatedAt, "finished": imp.FinishedAt}).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("read the imports after import %d: %w", imp.ID, err)
	}
	return found, nil
}

func (l later) facts() models.Facts {
	var states strings.Builder
	for _, other := range l {
		fmt.Fprintln(&states, other.ID, other.Undone, other.TakenBack)
	}
	return models.Facts{models.LongFact(i18n.T("the imports that came after it"), states.String())}
}

func (l later) undoOf(imp Import) subscriber.Undo {
	undo := subscriber.Undo{ImportID: imp.ID, BotID: imp.BotID, Whole: imp.UndoRecord == RecordWhole}
	for _, other := range l {
		if other.TakenBack {
			undo.TakenBack = append(undo.TakenBack, other.ID)
		}
		if other.Undone {
			undo.Undone = append(undo.Undone, other.ID)
		} else if other.MirroredTopicID != 0 {
			undo.Mirrored = append(undo.Mirrored, other.MirroredTopicID)
		}
	}
	return undo
}
