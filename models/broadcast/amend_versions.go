package broadcast

import (
	"maps"
	"slices"
	"strconv"
	"strings"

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
	holdings, err := outbox.ShownVersions(tx, b.ID, b.Tallies)
	if err != nil {
		return nil, err
	}
	holdings = slices.DeleteFunc(holdings, func(h outbox.ShownVersion) bool { return h.Version >= version })
	if len(holdings) == 0 {
		if b.SendingVersion < version {
			return []int{b.SendingVersion}, nil
		}
		return b.versionsOut(version), nil
	}
	next, err := b.content(tx, version)
	if err != nil {
		return nil, err
	}
	held, changes := map[int]content.Content{}, false
	for _, h := range holdings {
		if _, read := held[h.Version]; !read {
			if held[h.Version], err = b.content(tx, h.Version); err != nil {
				return nil, err
			}
		}
		changes = changes || editChanges(held[h.Version], next, h.Language)
	}
	// A version like the one that chats hold is the way to stop a correction that is under way.
	if earlier := b.AmendmentProgress(); !changes && version != b.CorrectedVersion && (earlier == nil || earlier.Done) {
		return nil, models.Conflict("Version %d would change nothing in any chat: an edit can change only the text, the buttons, "+
			"the link preview and a single file, in the language that each chat got. To send only the unsent rest as version %[1]d, pause and resume on it.", version)
	}
	return slices.Sorted(maps.Keys(held)), nil
}

// editChanges reports whether an edit to next changes what a chat of one language sees.
func editChanges(held, next content.Content, language string) bool {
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
	return !seen(held).Equal(seen(held.EditedTo(next)))
}

// nameVersions is "version 1", or "versions 1, 2".
func nameVersions(versions []int) string {
	numbers := make([]string, len(versions))
	for i, version := range versions {
		numbers[i] = strconv.Itoa(version)
	}
	if len(numbers) == 1 {
		return "version " + numbers[0]
	}
	return "versions " + strings.Join(numbers, ", ")
}
