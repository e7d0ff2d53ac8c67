package datasheet

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Conflict is the first of the chats whose rows have different values.
type Conflict struct {
	ChatID int64
	// Line and OtherLine are two of its rows that differ. Chats counts all such chats.
	Line, OtherLine, Chats int64
}

// contenders selects the rows of the chats that may have several, or that left. Each has what is true of its chat.
const contenders = `
	SELECT line, chat_id, cells, bool_or(omission = 'left') OVER chat AS has_left,
		min(line) OVER chat AS first, max(line) OVER chat AS last,
		first_value(cells) OVER chat AS first_cells, last_value(cells) OVER chat AS last_cells
	FROM sheet_rows WHERE sheet_id = @sheet AND omission <> '' AND omission IN ('conflicting', 'left')
	WINDOW chat AS (PARTITION BY chat_id ORDER BY line ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)`

// Settle leaves each chat of a written sheet one good row at most, and none if any row says that it left.
// Without a choice of Repeats, it returns the conflict that needs one, and the sheet is of no further use.
func (s Sheet) Settle(tx *gorm.DB) (*Conflict, error) {
	if err := s.renew(tx); err != nil {
		return nil, err
	}
	// On a wrong guess of the sheet's size, a nested loop would read all of it for each row.
	if err := tx.Exec(`SET LOCAL enable_nestloop = off`).Error; err != nil {
		return nil, fmt.Errorf("plan the repeats of sheet %d: %w", s.ID, err)
	}
	names := map[string]any{"sheet": s.ID, "bot": s.BotID, "repeats": string(s.Reading.Repeats)}
	// A group under its former id contends with its rows under the present one.
	for _, statement := range []string{`
		UPDATE sheet_rows r SET chat_id = new_chat_id, omission = CASE omission WHEN '' THEN 'conflicting' ELSE omission END
		FROM chat_moves m WHERE m.bot_id = @bot AND r.chat_id = m.old_chat_id AND ` + groupRows, `
		UPDATE sheet_rows SET omission = 'conflicting' WHERE sheet_id = @sheet AND omission = ''
			AND chat_id IN (SELECT chat_id FROM sheet_rows WHERE sheet_id = @sheet AND omission <> '' AND chat_id IS NOT NULL)`,
	} {
		if err := tx.Exec(statement, names).Error; err != nil {
			return nil, fmt.Errorf("gather the repeats of sheet %d: %w", s.ID, err)
		}
	}
	if s.Reading.Repeats == "" {
		conflict, found, err := models.ReadOne[Conflict](tx.Raw(`
			SELECT chat_id, first AS line, min(line) AS other_line, count(*) OVER () AS chats
			FROM (`+contenders+`) c WHERE NOT has_left AND cells <> first_cells GROUP BY chat_id, first ORDER BY first LIMIT 1`, names))
		if err != nil {
			return nil, fmt.Errorf("look for conflicts in sheet %d: %w", s.ID, err)
		}
		if found {
			return &conflict, nil
		}
	}
	// A row that an erasure has blanked meanwhile is no longer conflicting, and stays blank.
	err := tx.Exec(`
		UPDATE sheet_rows r SET omission = verdict, cells = CASE verdict WHEN '' THEN r.cells END
		FROM (
			SELECT line, CASE
				WHEN has_left THEN 'left'
				WHEN @repeats = 'leave_out' AND bool_or(cells <> first_cells) OVER (PARTITION BY chat_id) THEN 'conflicting'
				WHEN line = CASE @repeats WHEN 'last' THEN last ELSE first END THEN ''
				WHEN cells = CASE @repeats WHEN 'last' THEN last_cells ELSE first_cells END THEN 'repeated'
				ELSE 'conflicting' END AS verdict
			FROM (`+contenders+`) c
		) v WHERE r.sheet_id = @sheet AND r.omission <> '' AND r.omission = 'conflicting' AND r.line = v.line`, names).Error
	if err != nil {
		return nil, fmt.Errorf("settle the repeats of sheet %d: %w", s.ID, err)
	}
	return nil, nil
}
