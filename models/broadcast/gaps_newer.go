package broadcast

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

// These checks of a newer version may read every copy and every row of the sheet, so they run before the
// lane or the broadcast is locked. The sheet is frozen, and the claim guards whatever else changes meanwhile.

// requireValues refuses, as CodeConflict, to move the unsent copies to a version that some would have a gap or a misfit in.
func (b Broadcast) requireValues(tx *gorm.DB, version int) error {
	if b.Status == outbox.BroadcastCancelled || version <= b.SendingVersion {
		return nil
	}
	people, err := b.unsent(tx)
	if err != nil {
		return err
	}
	if err := b.refuseNewUnfitCallbacks(tx, version, people, []int{b.SendingVersion}); err != nil {
		return err
	}
	if err := b.refuseNewGaps(tx, version, people, []int{b.SendingVersion}, unsentCopies); err != nil {
		return err
	}
	next, err := b.template(tx, version)
	if err != nil {
		return err
	}
	return b.refuseNewMisfits(tx, next, b.SendingVersion, people)
}

// requireValuesToCorrect is requireValues for the sent copies too. They come last, so that a copy which goes out meanwhile is not missed.
func (b Broadcast) requireValuesToCorrect(tx *gorm.DB, version int) error {
	if err := b.requireValues(tx, version); err != nil {
		return err
	}
	sent, present := b.toCorrect(version), b.versionsOut(version)
	if err := b.refuseNewUnfitCallbacks(tx, version, sent, present); err != nil {
		return err
	}
	if err := b.refuseNewGaps(tx, version, sent, present, sentCopies); err != nil {
		return err
	}
	planned, err := b.editsTo(tx, version)
	if err != nil {
		return err
	}
	for _, number := range present {
		for _, result := range planned.results[number] {
			if err := b.refuseNewMisfits(tx, result, number, sent); err != nil {
				return err
			}
		}
	}
	return nil
}

// refuseNewGaps ignores a missing value that the present version needs as well. A sent
// copy has stored that value, and an unsent one would be closed without it in any case,
// so neither should block the correction of a typo.
func (b Broadcast) refuseNewGaps(tx *gorm.DB, version int, people clause.Expr, present []int, checked checkedCopies) error {
	next, err := b.template(tx, version)
	if err != nil {
		return err
	}
	if err := b.requireColumns(next); err != nil {
		return err
	}
	templates, asksMore := map[int]*content.Template{}, false
	for _, number := range present {
		if templates[number], err = b.template(tx, number); err != nil {
			return err
		}
		asksMore = asksMore || next.NeedsMoreThan(templates[number])
	}
	// The usual correction is of a typo, and should not wait for every copy to be read.
	if !asksMore {
		return nil
	}
	groups, err := b.countMissing(tx, people, next.Needs())
	if err != nil {
		return err
	}
	groups = slices.DeleteFunc(groups, func(g missingGroup) bool {
		now, known := templates[g.Version]
		return known && !slices.ContainsFunc(next.Gaps(g.Language, g.values(next)), func(name string) bool {
			return !slices.Contains(now.Gaps(g.Language, g.values(now)), name)
		})
	})
	return gapIn(next, groups).refusal(checked)
}
