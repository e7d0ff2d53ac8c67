package broadcast

import (
	"maps"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/outbox"
)

// edits are what a correction makes of the copies that went out.
type edits struct {
	// results has the messages that the copies of a version may become, since each keeps its form.
	results map[int][]*content.Template
	// unchangeable tells what the edits have to leave as it is.
	unchangeable []i18n.Text
}

func (e *edits) note(unchangeable i18n.Text) { e.unchangeable = append(e.unchangeable, unchangeable) }

// versionsOut lists the versions before a given one that went out, oldest first.
func (b Broadcast) versionsOut(before int) []int {
	versions := map[int]bool{}
	for _, t := range b.covered(outbox.Amendment{Kind: outbox.KindEdit, Version: before}).Where(wentOut) {
		versions[t.Version] = true
	}
	return slices.Sorted(maps.Keys(versions))
}

// editsTo compares a version with each one that went out, and refuses the differences that would fail an edit. It reads no copy.
func (b Broadcast) editsTo(tx *gorm.DB, version int) (edits, error) {
	next, err := b.content(tx, version)
	if err != nil {
		return edits{}, err
	}
	if err := b.requireOwnProgram(tx, version); err != nil {
		return edits{}, err
	}
	planned := edits{results: map[int][]*content.Template{}}
	for _, number := range b.versionsOut(version) {
		sent, err := b.content(tx, number)
		if err != nil {
			return edits{}, err
		}
		added, withFile, err := b.addedFile(tx, sent, number, next, version)
		if err != nil {
			return edits{}, err
		}
		if added > 0 {
			captioned, err := content.Compile(withFile.EditedTo(next))
			if err != nil {
				return edits{}, models.Conflict("The correction to version %d added a file, which no edit can remove, and version %d does not fit under it. %s", added, version, models.MessageOf(err))
			}
			planned.results[number] = append(planned.results[number], captioned)
			planned.note(i18n.T("Copies that got a file from the correction to version %d keep it: no edit can remove a file.", added))
		}
		edited := sent.EditedTo(next)
		result, err := content.Compile(edited)
		if err != nil {
			return edits{}, models.Conflict("The copies of version %d keep their form when edited, and version %d does not fit it. %s", number, version, models.MessageOf(err))
		}
		planned.results[number] = append(planned.results[number], result)
		if !slices.Equal(edited.Media, next.Media) {
			planned.note(i18n.T("Copies of version %d keep their attachments as they are: an edit can only add a single file to a text, or swap one for another.", number))
		}
		if !sent.Form().TakesButtons() && hasButtons(next) {
			planned.note(i18n.T("Copies of version %d are albums, which take no buttons.", number))
		}
		if edited.Protected != next.Protected {
			planned.note(i18n.T("Copies of version %d keep their protection from forwarding as it is.", number))
		}
	}
	return planned, nil
}

// addedFile is for copies that were sent as text. It returns the version whose
// correction gave them a file that an edit to next has to leave, or zero.
func (b Broadcast) addedFile(tx *gorm.DB, sent content.Content, from int, next content.Content, to int) (added int, withFile content.Content, err error) {
	if sent.Form().Captioned() || sent.Form().TakesFileOf(next.Form()) {
		return 0, withFile, nil
	}
	for _, tally := range b.Tallies.Of(outbox.KindEdit) {
		if tally.Version <= max(from, added) || tally.Version >= to || !wentOut(tally) && tally.Status != outbox.Retry {
			continue
		}
		between, err := b.content(tx, tally.Version)
		if err != nil {
			return 0, withFile, err
		}
		if sent.Form().TakesFileOf(between.Form()) {
			added, withFile = tally.Version, between
		}
	}
	return added, withFile, nil
}

func hasButtons(c content.Content) bool {
	return c.UnsubscribeButton || slices.ContainsFunc(slices.Collect(maps.Values(c.Variants)), func(v content.Variant) bool { return len(v.Buttons) > 0 })
}
