package datasheet

import (
	"fmt"

	"gorm.io/gorm"
)

const (
	moveLock = `hashtextextended('move chats in sheets', ?)`
	// groupRows names both indexes, of the good rows and of the others, so that no person's row is read.
	groupRows = `(sheet_id = @sheet AND chat_id < 0 AND omission = '' OR sheet_id = @sheet AND chat_id < 0 AND omission <> '')`
)

// BlockMoves waits for the moves of a bot's groups that are under way, and makes others wait until
// tx ends. A move could otherwise miss a sheet that is being attached, while that misses the move.
func BlockMoves(tx *gorm.DB, botID int64) error {
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(`+moveLock+`)`, botID).Error; err != nil {
		return fmt.Errorf("wait for moves of bot %d: %w", botID, err)
	}
	return nil
}

// FollowMove gives a group's rows its new id, in each sheet of the bot.
func FollowMove(tx *gorm.DB, botID, oldChatID, newChatID int64) error {
	if err := tx.Exec(`SELECT pg_advisory_xact_lock_shared(`+moveLock+`)`, botID).Error; err != nil {
		return fmt.Errorf("wait for a sheet of bot %d: %w", botID, err)
	}
	return move{oldChatID, newChatID}.apply(tx, `SELECT id FROM sheets WHERE bot_id = @owner AND leased_until IS NULL`, botID)
}

// followEarlierMoves has a group's rows under its former id contend, in Settle, with those under the present one.
func (s Sheet) followEarlierMoves(tx *gorm.DB) error {
	err := tx.Exec(`
		UPDATE sheet_rows r SET chat_id = new_chat_id, omission = CASE omission WHEN '' THEN 'conflicting' ELSE omission END
		FROM chat_moves m WHERE m.bot_id = @bot AND r.chat_id = m.old_chat_id AND `+groupRows, map[string]any{"bot": s.BotID, "sheet": s.ID}).Error
	if err != nil {
		return fmt.Errorf("follow the moved groups of sheet %d: %w", s.ID, err)
	}
	return nil
}

// followLateMoves is for the groups that have moved since Settle.
func (s Sheet) followLateMoves(tx *gorm.DB) error {
	var moves []move
	err := tx.Raw(`SELECT old_chat_id, new_chat_id FROM chat_moves WHERE bot_id = @bot AND old_chat_id IN (SELECT chat_id FROM sheet_rows WHERE `+groupRows+`)`,
		map[string]any{"bot": s.BotID, "sheet": s.ID}).Scan(&moves).Error
	if err != nil {
		return fmt.Errorf("find the moved groups of sheet %d: %w", s.ID, err)
	}
	for _, m := range moves {
		if err := m.apply(tx, `SELECT @owner ::bigint`, s.ID); err != nil {
			return err
		}
	}
	return nil
}

type move struct{ OldChatID, NewChatID int64 }

// apply moves rows in the sheets that a query selects by @owner. It is too late to ask about
// a sheet that has both ids, so the supergroup's row counts, unless either says that the chat left.
func (m move) apply(tx *gorm.DB, sheets string, owner int64) error {
	inSheets := `sheet_id = ANY(ARRAY(` + sheets + `)) AND chat_id IN (@old, @new)`
	for _, statement := range []string{`
		UPDATE sheet_rows r SET omission = 'left', cells = NULL WHERE ` + inSheets + ` AND omission = '' AND EXISTS (
			SELECT FROM sheet_rows WHERE sheet_id = r.sheet_id AND chat_id IN (@old, @new) AND omission <> '' AND omission = 'left')`, `
		UPDATE sheet_rows r SET omission = 'conflicting', cells = NULL WHERE ` + inSheets + ` AND omission = '' AND chat_id = @old AND EXISTS (
			SELECT FROM sheet_rows WHERE sheet_id = r.sheet_id AND chat_id = @new AND omission = '')`, `
		UPDATE sheet_rows SET chat_id = @new WHERE chat_id = @old AND (` + inSheets + ` AND omission = '' OR ` + inSheets + ` AND omission <> '')`,
	} {
		if err := tx.Exec(statement, map[string]any{"owner": owner, "old": m.OldChatID, "new": m.NewChatID}).Error; err != nil {
			return fmt.Errorf("move a group in sheets: %w", err)
		}
	}
	return nil
}
