package importer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// UndoRecord is what is on record to undo an import by.
type UndoRecord string

// The records.
const (
	RecordWhole UndoRecord = "whole"
	// RecordSubscriptions is that of an import from before Sluice could undo one.
	RecordSubscriptions UndoRecord = "subscriptions"
	RecordExpired       UndoRecord = "expired"
)

// Undo is the undoing of an import, whose own status and counts stay as they were.
type Undo struct {
	// Status is StatusRunning or StatusDone.
	Status  Status `json:"status"`
	Percent int    `json:"percent"`
	// Counts of what was changed are of all its runs, and those of what was left are of the latest.
	Counts subscriber.UndoCounts `json:"counts"`
	// Repeatable says that a later import has been undone since, so another run may find more to do.
	Repeatable bool `json:"repeatable"`
	// Reason is set once a run has been asked to take back the opt-outs.
	Reason     string     `json:"reason"`
	StartedBy  string     `json:"started_by"`
	StartedAt  time.Time  `json:"started_at"`
	FinishedAt *time.Time `json:"finished_at"`
}

// undoSQL is the Undo of the import i, as JSON, or NULL.
const undoSQL = `(SELECT to_jsonb(u) || jsonb_build_object('status', CASE WHEN u.finished_at IS NULL THEN 'running' ELSE 'done' END)
	FROM import_undos u WHERE import_id = i.id)`

// UndoRequest says how far an undo goes.
type UndoRequest struct {
	// OptOuts also takes back the opt-outs that the file recorded, and needs a Reason.
	OptOuts bool   `json:"opt_outs"`
	Reason  string `json:"reason"`
}

const maxReason = 500

// Undoing reports whether an undo is under way.
func (i Import) Undoing() bool { return i.Undo != nil && i.Undo.Status == StatusRunning }

// CanUndo reports whether an undo that begins now may change anything.
func (i Import) CanUndo() bool {
	return i.requireUndoable() == nil && !i.Undoing() && (i.NeedsUndo() || i.UndoRecord == RecordWhole && i.keptOptOuts())
}

// NeedsUndo reports whether an undo has work apart from the opt-outs. A first one always has, even if the
// import changed nothing: until then, whatever it repeated of an earlier import stands against that one's undo.
func (i Import) NeedsUndo() bool { return i.Undo == nil || i.Undo.Repeatable }

// keptOptOuts reports whether an undo that has ended left opt-outs to take back.
func (i Import) keptOptOuts() bool { return i.Undo.Counts.OptOutsKept > 0 || i.mayRepeatOptOuts() }

// mayRepeatOptOuts reports whether the file may say of someone who was out already that they left. That changes
// nothing, and yet keeps an earlier file's opt-out from being taken back, until this one's are.
func (i Import) mayRepeatOptOuts() bool {
	tellsWhoLeft := i.Mode == ModeOptOut || len(i.Layout.columnsOf(FieldStatus)) > 0
	return tellsWhoLeft && i.OptedOut > 0 && (i.Undo == nil || i.Undo.Reason == "")
}

func (i Import) requireUndoable() error {
	switch {
	case i.Status == StatusRunning:
		return models.Conflict("This import is still running. Stop it first, or wait for its end.")
	case !i.Ended():
		return models.Conflict("This import has not started, so there is nothing to undo.")
	case i.UndoRecord == RecordExpired:
		return models.Conflict("An import can be undone for %d days, and this one is older.", undoDays)
	}
	return nil
}

// checked returns the request as it is stored.
func (r UndoRequest) checked(imp Import) (_ UndoRequest, err error) {
	if r.Reason, err = models.OptionalText("reason", i18n.T("reason"), r.Reason, maxReason); err != nil {
		return r, err
	}
	switch {
	case !r.OptOuts:
		r.Reason = ""
	case r.Reason == "":
		err = models.Invalid("reason", "Say why the file's opt-outs were a mistake. That stays in each person's history.")
	case imp.UndoRecord != RecordWhole:
		err = models.Conflict("This import ran before Sluice could undo one, so its opt-outs cannot be told from people's own, and they stay.")
	}
	return r, err
}

// Undo begins to undo an import that has ended, in the background. It needs EditSubscribers, as
// subscriber.Resubscribe does. Asking twice undoes it once.
func (s *Store) Undo(ctx context.Context, actor account.Actor, id int64, request UndoRequest) (imp Import, err error) {
	if _, err := s.Get(ctx, actor, id); err != nil {
		return imp, err
	}
	err = s.db.Tx(ctx, func(tx *gorm.DB) error {
		if imp, err = lockImport(tx, id); err != nil {
			return err
		}
		if err := imp.requireUndoable(); err != nil {
			return err
		}
		request, refusal := request.checked(imp)
		if needed, err := needsRun(tx, imp, request); err != nil || !needed {
			return cmp.Or(err, refusal)
		}
		later, err := laterImports(tx, imp)
		if err != nil {
			return err
		}
		if err := cmp.Or(actor.Seen.Require(later.facts()), refusal); err != nil {
			return err
		}
		if err := beginUndo(tx, actor, imp, request); err != nil {
			return err
		}
		imp, err = findImport(tx, id)
		return err
	})
	return imp, err
}

// needsRun reports whether a request asks for more than has been done, or is being done.
func needsRun(tx *gorm.DB, imp Import, request UndoRequest) (bool, error) {
	if !imp.Undoing() {
		return imp.NeedsUndo() || request.OptOuts && imp.keptOptOuts(), nil
	}
	var optOuts bool
	if err := tx.Table("import_undos").Select("opt_outs").Where("import_id = ?", imp.ID).Scan(&optOuts).Error; err != nil {
		return false, fmt.Errorf("read the undo of import %d: %w", imp.ID, err)
	}
	switch {
	case request.OptOuts && !optOuts:
		return false, models.Conflict("%s is undoing this import, but not its opt-outs. Take those back once that has ended.", imp.Undo.StartedBy)
	case !request.OptOuts && optOuts:
		return false, models.Conflict("%s is undoing this import already, and taking back its opt-outs too.", imp.Undo.StartedBy)
	}
	return false, nil
}

func beginUndo(tx *gorm.DB, actor account.Actor, imp Import, request UndoRequest) error {
	var counts subscriber.UndoCounts
	if imp.Undo != nil {
		// This run looks at what was left again.
		counts = imp.Undo.Counts
		counts.OptOutsKept, counts.LeftForChoice, counts.LeftForScript, counts.LeftForImport = 0, 0, 0, 0
	}
	err := tx.Exec(`
		INSERT INTO import_undos AS u (import_id, opt_outs, reason, counts, started_by) VALUES (?, ?, ?, ?::jsonb, ?)
		ON CONFLICT (import_id) DO UPDATE
		SET opt_outs = excluded.opt_outs, reason = COALESCE(NULLIF(excluded.reason, ''), u.reason), counts = excluded.counts, started_by = excluded.started_by,
			position = DEFAULT, percent = DEFAULT, repeatable = DEFAULT, started_at = DEFAULT, finished_at = NULL`,
		imp.ID, request.OptOuts, request.Reason, models.JSON(counts), actor.Name).Error
	if err != nil {
		return fmt.Errorf("begin to undo import %d: %w", imp.ID, err)
	}
	deed := account.Deed{Action: "import.undo", Summary: i18n.T("Undid import %d", imp.ID), BotID: imp.BotID}
	if request.OptOuts {
		deed.Summary = i18n.T("Undid import %d and took back its opt-outs, with the reason %q", imp.ID, request.Reason)
	}
	if err := account.Audit(tx, actor, deed); err != nil {
		return err
	}
	return models.Notify(tx, models.ChoreWaiting, imp.BotID)
}
