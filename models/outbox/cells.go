package outbox

import (
	"maps"

	"example.com/sluice/models/content"
)

// cellsSQL selects the row of its broadcast's sheet that fills a candidate, d, of a queue, q. It comes with the queues,
// so it costs no round trip. An edit stays with a group's old id while the row follows the group. A preview names its line.
const cellsSQL = `CASE
	WHEN q.sheet_id <> 0 THEN (SELECT cells FROM sheet_rows WHERE sheet_id = q.sheet_id AND chat_id = d.chat_id AND omission = '')
	WHEN d.kind = 'edit' THEN (
		SELECT cells FROM sheet_rows WHERE sheet_id = ` + sheetOfDeliverySQL + ` AND omission = ''
		  AND chat_id = COALESCE((SELECT new_chat_id FROM chat_moves WHERE bot_id = q.bot_id AND old_chat_id = d.chat_id), d.chat_id))
	WHEN d.kind = 'preview' THEN (
		SELECT cells FROM sheet_rows WHERE sheet_id = ` + sheetOfDeliverySQL + ` AND line = (SELECT sheet_line FROM deliveries WHERE id = d.id))
	END`

const sheetOfDeliverySQL = `(SELECT sheet_id FROM broadcasts WHERE id = d.broadcast_id)`

// withBorrowedRow fits a preview's values to a row that may be someone else's, and was not checked. A misfit shows
// as a gap does. No cell is stored with the preview, where the erasure of the row's person would miss it.
func (f filling) withBorrowedRow(t *content.Template) filling {
	f.values.Stored = maps.Clone(f.values.Stored)
	for _, column := range t.Columns() {
		delete(f.values.Stored, content.RowPrefix+column)
	}
	for range t.Columns() {
		misfit, found := t.Misfit(f.language, f.values)
		if !found {
			break
		}
		delete(f.values.Row, misfit.Column)
	}
	return f
}
