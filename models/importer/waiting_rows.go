package importer

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/importer/internal/sheet"
)

// waitingRow is a person's row in the file of an import that has not ended.
type waitingRow struct {
	ImportID int64    `json:"import_id"`
	Line     int64    `json:"line"`
	Headings []string `json:"headings"`
	Cells    []string `json:"cells"`
}

// WaitingRows returns a person's rows in a bot's unfinished imports as JSON, or
// nil. It reads the files over connections of its own, so call it outside any transaction.
func (s *Store) WaitingRows(ctx context.Context, botID int64, chatIDs []int64) (json.RawMessage, error) {
	open, err := unfinishedImports(s.db.With(ctx), botID)
	if err != nil {
		return nil, err
	}
	var rows []waitingRow
	for _, imp := range open {
		var found []waitingRow
		err := survive(func() (err error) {
			found, err = s.rowsInFile(ctx, imp, chatIDs)
			return err
		})
		// A damaged file gives the rows that can be read, and one that has ended meanwhile is gone.
		if err != nil && models.CodeOf(err) == "" {
			if now, findErr := findImport(s.db.With(ctx), imp.ID); findErr != nil || !now.Ended() {
				return nil, fmt.Errorf("look for a person in import %d: %w", imp.ID, err)
			}
		}
		rows = append(rows, found...)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	return json.Marshal(rows)
}

func (s *Store) rowsInFile(ctx context.Context, imp Import, chatIDs []int64) (rows []waitingRow, err error) {
	book, err := s.openBook(ctx, imp)
	if err != nil {
		return nil, err
	}
	err = sheet.Each(book, func(name string, row sheet.Row) error {
		// Another person's row may mention them, and is not theirs to have.
		if chatID, err := imp.Layout.chatIDOf(row); err == nil && name == imp.Layout.Sheet && slices.Contains(chatIDs, chatID) {
			rows = append(rows, waitingRow{imp.ID, row.Line, imp.Layout.headings(), slices.Clone(row.Cells)})
		}
		return ctx.Err()
	})
	return rows, err
}
