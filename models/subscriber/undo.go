package subscriber

import (
	"cmp"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Undo is the undoing of an import. It goes by the history, in which every entry of an import has its id.
type Undo struct {
	ImportID, BotID int64
	// DryRun says that nothing will be saved, so no row is locked.
	DryRun bool
	// Whole is false for an import that recorded only its subscriptions.
	Whole bool
	// OptOuts takes back the file's opt-outs too. By says who asked for that, and Reason why.
	OptOuts    bool
	By, Reason string
	// Undone are the imports whose word no longer counts. That of their opt-outs still does, unless they are among TakenBack.
	Undone, TakenBack []int64
	// Mirrored are the topics that a later mirror has settled, for the chats that it did not list too.
	Mirrored []int64
}

// UndoCounts count chats. One may be in several, as when its subscription goes and a detail is left.
type UndoCounts struct {
	// Unsubscribed lose a subscription that the import gave, and Resubscribed get back one that a mirror removed.
	Unsubscribed     int64 `json:"unsubscribed"`
	Resubscribed     int64 `json:"resubscribed"`
	DetailsRestored  int64 `json:"details_restored"`
	OptOutsTakenBack int64 `json:"opt_outs_taken_back"`
	// OptOutsKept are out by the file's word alone, and stay so.
	OptOutsKept int64 `json:"opt_outs_kept"`
	// These keep something of the import, since the person or support, a script or a later import has set it since.
	// A tag or an attribute from the console, a link or an answer button counts as a script's.
	LeftForChoice int64 `json:"left_for_choice"`
	LeftForScript int64 `json:"left_for_script"`
	LeftForImport int64 `json:"left_for_import"`
}

// Changes reports whether any chat is changed.
func (c UndoCounts) Changes() bool {
	return c.Unsubscribed+c.Resubscribed+c.DetailsRestored+c.OptOutsTakenBack > 0
}

// UndoPlace is how far an undo has come, in the order of the subscribers' ids. A merge keeps the later of two rows, so none is missed.
type UndoPlace struct {
	Position int64
	Percent  int
	Ended    bool
}

// Step undoes the import for the next few chats after a position, and adds them to counts.
func (u Undo) Step(tx *gorm.DB, position int64, counts *UndoCounts) (UndoPlace, error) {
	if err := cmp.Or(BlockErasures(tx, u.BotID), preferIndexes(tx)); err != nil {
		return UndoPlace{}, err
	}
	chats, place, err := u.read(tx, position)
	if err != nil {
		return place, fmt.Errorf("read the chats of import %d: %w", u.ImportID, err)
	}
	locked := &LockedChats{tx: tx, botID: u.BotID}
	var datings []dating
	for _, chat := range chats {
		if chat.undo(counts); !u.DryRun && chat.keepUndone() {
			locked.all = append(locked.all, chat.lockedChat)
		}
		datings = append(datings, chat.datings...)
	}
	if u.DryRun || len(locked.all)+len(datings) == 0 {
		return place, nil
	}
	// The journal then takes a choice that goes for a mistake, and not the one that comes back for a new one.
	if err := models.ExecLater(tx, "tell the journal of an undo", `SET LOCAL sluice.undoing = on`); err != nil {
		return place, err
	}
	if err := locked.Save(); err != nil {
		return place, err
	}
	return place, saveDatings(tx, u.ImportID, true, datings)
}

// keepUndone makes the edit part of the chat, with entries that name the import. It reports whether there was one.
func (c *undoneChat) keepUndone() bool {
	was, u := c.row, c.Undo
	changes := c.edit.row.detailsReplaced(&was)
	changes.Choices = c.edit.row.Choices.replacedSince(was.Choices)
	c.edit.origin = Origin{Source: SourceImport, Note: fmt.Sprintf(undoNote, u.ImportID)}
	entry := newEntry{SubscriberID: was.ID, At: c.now, Kind: HistoryChanged, Source: SourceImport}
	if len(changes.Details) > 0 {
		entry.Note, entry.Replaced = c.edit.origin.Note, &replaced{Details: changes.Details}
		entry.Before = was.pastDetails()
		c.history = append(c.history, entry)
	}
	if len(changes.Choices) > 0 {
		c.edit.origin.Note = fmt.Sprintf(takenBackNote, u.ImportID, u.By, u.Reason)
		entry.Note, entry.Replaced, entry.Before = c.edit.origin.Note, &replaced{Choices: changes.Choices}, nil
		c.history = append(c.history, entry)
	}
	// The changes have their entries, so keep must find none.
	c.row = c.edit.row
	c.keep(c.edit)
	for i := range c.history {
		c.history[i].UndoneID = u.ImportID
	}
	return len(c.history) > 0
}

// counts reports whether what another import, or given zero a script, said of a field still holds.
func (u Undo) counts(importID int64, f field) bool {
	if f == fieldLeft {
		return importID != u.ImportID && !slices.Contains(u.TakenBack, importID)
	}
	return importID != u.ImportID && !slices.Contains(u.Undone, importID)
}
