package importer

import (
	"strconv"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/event"
	"example.com/sluice/models/i18n"
)

// DefaultMaxRemovedPercent is a mirror's limit, unless its upload names one.
const DefaultMaxRemovedPercent = 10

// ParseMaxRemovedPercent reads a limit as it was typed. Nothing gives nil.
func ParseMaxRemovedPercent(typed string) (*int, error) {
	if typed == "" {
		return nil, nil //nolint:nilnil // No limit is named.
	}
	percent, err := strconv.Atoi(typed)
	if err != nil {
		return nil, errLimitOutOfRange
	}
	return &percent, nil
}

var errLimitOutOfRange = models.Invalid("max_removed_percent", "The most that a mirror may remove is a whole number of percent, from 0 to 100.")

// setLimit keeps the limit as it is if none is given.
func (i *Import) setLimit(percent *int) error {
	switch {
	case percent == nil:
	case i.Mode != ModeMirror:
		return models.Invalid("max_removed_percent", "max_removed_percent is only for the mode %s, and this import's is %s.", ModeMirror, i.Mode)
	case *percent < 0 || *percent > 100:
		return errLimitOutOfRange
	default:
		i.MaxRemovedPercent = percent
	}
	return nil
}

// MissingPercent is the least limit that lets a mirror through.
func (i Import) MissingPercent() int {
	if i.Missing == 0 {
		return 0
	}
	return int((100*i.Missing-1)/i.Removable + 1)
}

// OverLimit reports whether a mirror's file lacks more people than it may remove.
func (i Import) OverLimit() bool {
	return i.MaxRemovedPercent != nil && i.MissingPercent() > *i.MaxRemovedPercent
}

// refusal says why a mirror must change nothing, or is empty. It quotes no cell, since an erasure does not search it.
func (c *comparison) refusal(imp Import) i18n.Text {
	var cause, wayOn i18n.Text
	switch {
	case c.good == 0:
		cause, wayOn = i18n.T("The file has no row with a good chat id, as when an export has failed."), i18n.T("Check the export, and import it again.")
	case imp.Missing == 0:
		return i18n.Text{}
	case c.cutOff:
		cause, wayOn = i18n.T("It ends in the middle of a row, so it was probably cut off."), i18n.T("Export it again or, if it is whole, complete its last row.")
	case c.lostAt > 0:
		cause = i18n.T("Some may be in it all the same: the chat id on line %d has lost its digits, as when a spreadsheet rounds it.", c.lostAt)
		wayOn = i18n.T("Export the ids as text, or take out such rows.")
	case imp.OverLimit():
		cause = i18n.T("That is more than the limit of %d%%, and a cut-off export looks just like that.", *imp.MaxRemovedPercent)
		wayOn = i18n.T("If the file is whole, import it with a limit (max_removed_percent) of %d.", imp.MissingPercent())
	default:
		return i18n.Text{}
	}
	var lacks, unheard i18n.Text
	if imp.Missing > 0 {
		lacks = i18n.T("The file lacks %d of the %d subscribers whom a mirror can remove.", i18n.Count(imp.Missing), i18n.Count(imp.Removable))
	}
	// No later import undoes an opt-out, so none is taken from a file that cannot be trusted. It must not go unnoticed.
	if leaving := c.leaving.size(); leaving > 0 {
		unheard = i18n.N(leaving,
			"It also says that %d subscriber left, which is not recorded either. To record that now, import the file only to update details (mode=update).",
			"It also says that %d subscribers left, which is not recorded either. To record that now, import the file only to update details (mode=update).")
	}
	return i18n.Sentences(lacks, cause, i18n.T("So the mirror changes nothing."), wayOn, unheard)
}

// MirrorFailed is the facts of event.MirrorFailed.
type MirrorFailed struct {
	ImportID int64  `json:"import_id"`
	Topic    string `json:"topic"`
	// Refusal is empty for any other failure, whose words may quote the file.
	Refusal i18n.Stored `json:"refusal"`
}

// EventKind is event.MirrorFailed.
func (MirrorFailed) EventKind() event.Kind { return event.MirrorFailed }

// Summary tells what happened.
func (f MirrorFailed) Summary() i18n.Text {
	return i18n.Sentences(i18n.T("Import %d did not bring the topic %s in step with its file.", f.ImportID, f.Topic), f.Refusal.Text)
}

// reportFailure tells the team of a mirror that failed: a nightly one has nobody watching.
func reportFailure(tx *gorm.DB, imp Import, refusal i18n.Text) error {
	if imp.Mode != ModeMirror || imp.Status != StatusRunning {
		return nil
	}
	// A leased import does not have its topic's key.
	imp, err := findImport(tx, imp.ID)
	if err != nil {
		return err
	}
	return event.Record(tx, event.Subject{BotID: imp.BotID}, MirrorFailed{ImportID: imp.ID, Topic: imp.Topic, Refusal: i18n.Stored{Text: refusal}})
}
