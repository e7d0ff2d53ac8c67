package outbox

import (
	"slices"

	"example.com/sluice/models/i18n"
)

// AlbumItem is what a recall has made of one message of an album.
type AlbumItem struct {
	MessageID int64 `json:"message_id"`
	Deleted   bool  `json:"deleted"`
	// Reason and Detail are set if Telegram refused to delete this message.
	Reason Reason `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
}

func (i AlbumItem) remains() bool { return !i.Deleted }

func (i AlbumItem) untried() bool { return !i.Deleted && i.Reason == "" }

// someDeletedSQL is the condition of a deletion that has taken at least one item out of its album.
const someDeletedSQL = `progress @> '{"items": [{"deleted": true}]}'`

// aimDeletion points a deletion at its copy's message, or at the next one of an album.
func (j *Job) aimDeletion(messageIDs []int64) {
	if len(messageIDs) == 1 {
		j.Call.MessageID = messageIDs[0]
		return
	}
	items := j.progress.Items
	if !slices.ContainsFunc(items, AlbumItem.untried) {
		// This is the first call, or a person has asked to try the refused items again.
		items = make([]AlbumItem, len(messageIDs))
		for i, id := range messageIDs {
			items[i] = AlbumItem{MessageID: id, Deleted: i < len(j.progress.Items) && j.progress.Items[i].Deleted}
		}
	}
	if next := slices.IndexFunc(items, AlbumItem.untried); next >= 0 {
		j.step, j.progress.Items, j.Call.MessageID = deleteItem, items, items[next].MessageID
	}
}

// AlbumRest says how much is left of an album that a deletion has taken only part of. Otherwise it is zero.
func (d Delivery) AlbumRest() i18n.Text {
	left := len(slices.DeleteFunc(slices.Clone(d.AlbumItems), func(i AlbumItem) bool { return i.Deleted }))
	if left == 0 || left == len(d.AlbumItems) {
		return i18n.Text{}
	}
	return i18n.T("Part of the album is deleted, but %d of its %d items may still be in the chat.", left, len(d.AlbumItems))
}
