package sendtest

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/datasheet"
)

// AttachRows gives a draft a sheet with these columns. Its rows are in order of chat, from line 2.
func (w *World) AttachRows(id int64, names []string, rows map[int64][]string) broadcast.Broadcast {
	w.t.Helper()
	columns := make([]datasheet.Column, len(names))
	for i, name := range names {
		columns[i] = datasheet.Column{Name: name, Heading: name}
		for _, cells := range rows {
			if columns[i].Longest = max(columns[i].Longest, utf8.RuneCountInString(cells[i])); cells[i] == "" {
				columns[i].Empty++
			}
		}
	}
	var sheetID int64
	require.NoError(w.t, w.DB.With(w.t.Context()).Raw(`
		INSERT INTO sheets (bot_id, file_name, columns, rows, attached_at) SELECT bot_id, 'codes.csv', ?, ?, now() FROM broadcasts WHERE id = ? RETURNING id`,
		models.JSON(columns), len(rows), id).Scan(&sheetID).Error)
	for i, chatID := range slices.Sorted(maps.Keys(rows)) {
		cells := map[string]string{}
		for column, name := range names {
			cells[name] = rows[chatID][column]
		}
		w.Exec(`INSERT INTO sheet_rows (sheet_id, line, chat_id, cells) VALUES (?, ?, ?, ?)`, sheetID, i+2, chatID, models.JSON(cells))
	}
	w.Exec(`UPDATE broadcasts SET sheet_id = ?, awaits_sheet = false, revision = revision + 1 WHERE id = ?`, sheetID, id)
	return w.Get(id)
}
