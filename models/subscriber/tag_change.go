package subscriber

import (
	"cmp"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// TagChange adds some tags and removes others, whatever else a chat has.
type TagChange struct {
	Add    Tags `json:"add_tags" gorm:"column:add_tags;serializer:json"`
	Remove Tags `json:"remove_tags" gorm:"column:remove_tags;serializer:json"`
}

// ParseTagChange reads the lists add_tags and remove_tags.
func ParseTagChange(add, remove []string) (TagChange, error) {
	added, addErr := ParseTags("add_tags", add)
	removed, removeErr := ParseTags("remove_tags", remove)
	if err := cmp.Or(addErr, removeErr); err != nil {
		return TagChange{}, err
	}
	for _, tag := range added {
		if removed.Has(tag) {
			return TagChange{}, models.Invalid("remove_tags", "The tag %q cannot be both added and removed.", tag)
		}
	}
	return TagChange{Add: added, Remove: removed}, nil
}

// RequireTags refuses a change that names no tag.
func (c TagChange) RequireTags() error {
	if len(c.Add)+len(c.Remove) == 0 {
		return models.Invalid("add_tags", "Name a tag to add or to remove.")
	}
	return nil
}

// Words tell the change as an order: "Add vip; remove trial".
func (c TagChange) Words() i18n.Text {
	switch {
	case len(c.Remove) == 0:
		return i18n.T("Add “%s”", c.Add.String())
	case len(c.Add) == 0:
		return i18n.T("Remove “%s”", c.Remove.String())
	}
	return i18n.T("Add “%s” and remove “%s”", c.Add.String(), c.Remove.String())
}

// changeTags is for those who can be told that a chat is full. Removing comes first, to make room.
func (e *Editor) changeTags(c TagChange) error {
	e.RemoveTags(c.Remove)
	wanted := len(e.row.Tags) + len(c.Add.Without(e.row.Tags))
	if !e.AddTags(c.Add) {
		return models.Invalid("add_tags", "The subscriber would have %d tags; the limit is %d.", wanted, MaxTags)
	}
	return nil
}

// setTags takes a script's whole list, if there is one, and then what it adds and removes.
func (e *Editor) setTags(changes Changes) error {
	if changes.Tags != nil {
		tags, err := ParseTags("tags", *changes.Tags)
		if err != nil {
			return err
		}
		e.row.Tags, e.named = tags, append(e.named, fieldTags)
		e.row.Choices.endLoans()
	}
	change, err := ParseTagChange(changes.AddTags, changes.RemoveTags)
	if err != nil {
		return err
	}
	return e.changeTags(change)
}
