package datasheet

import (
	"context"
	"fmt"
	"math"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// settleBatch is about how many repeats an erasure may have to wait for.
const settleBatch = 5000

// Settle leaves each chat of a written sheet one good row at most, and none if any row says that it left.
// Without a choice of Repeats the first row counts, and the caller must look for a Conflict.
// It takes many commits, and begins each with blockErasures.
func (s Sheet) Settle(ctx context.Context, db *models.DB, blockErasures func(tx *gorm.DB, botID int64) error) error {
	step := func(work func(tx *gorm.DB) error) error {
		return db.Tx(ctx, func(tx *gorm.DB) error {
			if err := blockErasures(tx, s.BotID); err != nil {
				return err
			}
			if err := s.renew(tx); err != nil {
				return err
			}
			return work(tx)
		})
	}
	err := step(s.followEarlierMoves)
	for after, more := int64(math.MinInt64), true; more && err == nil; {
		err = step(func(tx *gorm.DB) (err error) {
			after, more, err = s.settleAfter(tx, after)
			return err
		})
	}
	return err
}

// settleAfter settles the next chats that left or may have several rows, and returns the last of them.
func (s Sheet) settleAfter(tx *gorm.DB, after int64) (last int64, found bool, err error) {
	names := map[string]any{"sheet": s.ID, "after": after, "batch": settleBatch, "repeats": string(s.Reading.Repeats)}
	const omitted = `sheet_id = @sheet AND omission <> '' AND chat_id > @after `
	last, found, err = models.ReadOne[int64](tx.Raw(`
		SELECT chat_id FROM (SELECT chat_id FROM sheet_rows WHERE `+omitted+` ORDER BY chat_id LIMIT @batch) r ORDER BY chat_id DESC LIMIT 1`, names))
	if err != nil {
		return 0, false, fmt.Errorf("find the repeats of sheet %d: %w", s.ID, err)
	}
	if !found {
		return 0, false, nil
	}
	names["last"] = last
	// The rows that lose go first, to make room in the index of good rows. Only a winner then still has cells.
	for _, statement := range []string{`
		WITH doubtful AS (
			SELECT ctid AS place, line, chat_id, omission, cells FROM sheet_rows WHERE ` + omitted + ` AND chat_id <= @last
		), rivals AS (
			SELECT * FROM doubtful UNION ALL
			SELECT good.* FROM (SELECT DISTINCT chat_id FROM doubtful) d, LATERAL (
				SELECT ctid, line, chat_id, omission, cells FROM sheet_rows WHERE sheet_id = @sheet AND omission = '' AND chat_id = d.chat_id LIMIT 1) good
		), ranked AS (
			SELECT place, chat_id, omission, bool_or(omission = 'left') OVER (PARTITION BY chat_id) AS has_left,
				row_number() OVER chat = 1 AS wins, cells <> first_value(cells) OVER chat AS differs
			FROM rivals WINDOW chat AS (PARTITION BY chat_id ORDER BY CASE @repeats WHEN 'last' THEN -line ELSE line END)
		), judged AS (
			SELECT place, CASE
				WHEN has_left THEN 'left'
				WHEN differs OR @repeats = 'leave_out' AND bool_or(differs) OVER (PARTITION BY chat_id) THEN 'conflicting'
				WHEN NOT wins THEN 'repeated' END AS verdict
			FROM ranked WHERE omission <> 'left'
		)
		UPDATE sheet_rows SET omission = verdict, cells = NULL FROM judged WHERE ctid = place AND verdict IS NOT NULL`, `
		UPDATE sheet_rows SET omission = '' WHERE ` + omitted + ` AND chat_id <= @last AND cells IS NOT NULL`,
	} {
		if err := tx.Exec(statement, names).Error; err != nil {
			return 0, false, fmt.Errorf("settle the repeats of sheet %d: %w", s.ID, err)
		}
	}
	return last, true, nil
}

// Conflict is the first of the chats whose rows have different values.
type Conflict struct {
	ChatID int64
	// Line and OtherLine are two of its rows that differ. Chats counts all such chats.
	Line, OtherLine, Chats int64
}

// Conflict is for a sheet that was settled without a choice of Repeats.
func (s Sheet) Conflict(tx *gorm.DB) (Conflict, bool, error) {
	conflict, found, err := models.ReadOne[Conflict](tx.Raw(`
		SELECT c.*, (SELECT line FROM sheet_rows WHERE sheet_id = @sheet AND omission = '' AND chat_id = c.chat_id) AS line FROM (
			SELECT chat_id, min(line) AS other_line, count(*) OVER () AS chats FROM sheet_rows
			WHERE sheet_id = @sheet AND omission <> '' AND omission = 'conflicting' GROUP BY chat_id ORDER BY other_line LIMIT 1) c`,
		map[string]any{"sheet": s.ID}))
	if err != nil {
		return conflict, false, fmt.Errorf("look for conflicts in sheet %d: %w", s.ID, err)
	}
	return conflict, found, nil
}
