package broadcast

import (
	"maps"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

// versionsToCorrect returns the older versions that chats hold, or else the one
// that is going out. It refuses a version that would leave every copy as it is.
func (b Broadcast) versionsToCorrect(tx *gorm.DB, version int) ([]int, error) {
	if !b.Correctable() {
		return nil, nil
	}
	shown, err := outbox.ShownVersions(tx, b.ID, b.Tallies)
	if err != nil {
		return nil, err
	}
	shown = slices.DeleteFunc(shown, func(v outbox.ShownVersion) bool { return v.Version >= version })
	if len(shown) == 0 {
		if b.SendingVersion < version {
			return []int{b.SendingVersion}, nil
		}
		return b.versionsOut(version), nil
	}
	next, err := b.content(tx, version)
	if err != nil {
		return nil, err
	}
	contents, changes := map[int]content.Content{}, false
	for _, v := range shown {
		if _, read := contents[v.Version]; !read {
			if contents[v.Version], err = b.content(tx, v.Version); err != nil {
				return nil, err
			}
		}
		changes = changes || editChanges(contents[v.Version], next, v.Language)
	}
	if !changes {
		if changes, err = b.givesFileToNonAlbum(tx, contents, next, version); err != nil {
			return nil, err
		}
	}
	// While a correction is under way, a version that changes nothing is allowed: it is how that correction is stopped.
	if earlier := b.AmendmentProgress(); !changes && version != b.CorrectedVersion && (earlier == nil || earlier.Done) {
		return nil, models.Conflict("Version %d would change nothing in any chat: an edit can change only the text, the buttons, "+
			"the link preview and a single file, in the language that each chat got. To send only the unsent rest as version %[1]d, pause and resume on it.", version)
	}
	return slices.Sorted(maps.Keys(contents)), nil
}

// givesFileToNonAlbum covers the copies that show only the words of an album's version, since
// they were not sent as albums. Unlike that version's own, they can take a file.
func (b Broadcast) givesFileToNonAlbum(tx *gorm.DB, shown map[int]content.Content, next content.Content, version int) (bool, error) {
	if !slices.ContainsFunc(slices.Collect(maps.Values(shown)), func(c content.Content) bool { return c.Form() == content.FormAlbum }) {
		return false, nil
	}
	for _, number := range b.versionsOut(version) {
		if sent, err := b.content(tx, number); err != nil || sent.Form().TakesFileOf(next.Form()) {
			return err == nil, err
		}
	}
	return false, nil
}

// editChanges reports whether an edit to next changes what a chat of one language sees.
func editChanges(current, next content.Content, language string) bool {
	seen := func(c content.Content) content.Content {
		tag, _ := c.Variant(language)
		variant, part := c.Variants[tag], c
		if !part.UnsubscribeButton {
			variant.UnsubscribeLabel = ""
		} else if variant.UnsubscribeLabel == "" {
			variant.UnsubscribeLabel = content.DefaultUnsubscribeLabel(tag)
		}
		part.DefaultLanguage, part.Variants = "", map[string]content.Variant{"": variant}
		return part
	}
	return !seen(current).Equal(seen(current.EditedTo(next)))
}
