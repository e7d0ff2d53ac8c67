package datasheet

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const (
	// lease is far above the time between two steps of an upload.
	lease = 10 * time.Minute
	// maxStored bounds a file of many long headings, since each row repeats them.
	maxStored = 4 << 30
	// analyzeFrom is the fewest rows for which a bad query plan would be felt.
	analyzeFrom = 500
)

// Writer stores the rows of a new sheet.
type Writer struct {
	Sheet
	seen   chatFilter
	stored int64
}

// Begin starts a sheet, which nobody sees until Attach. Unless that comes, it is swept.
func Begin(tx *gorm.DB, botID int64) (*Writer, error) {
	w := &Writer{Sheet: Sheet{BotID: botID}, seen: newChatFilter()}
	err := tx.Raw(`INSERT INTO sheets (bot_id, leased_until) VALUES (?, clock_timestamp() + make_interval(secs => ?)) RETURNING id`,
		botID, lease.Seconds()).Scan(&w.ID).Error
	if err != nil {
		return nil, fmt.Errorf("begin a sheet: %w", err)
	}
	return w, nil
}

// renew keeps the sweep away from a sheet that is being written, until tx ends and for a lease more.
func (s Sheet) renew(tx *gorm.DB) error {
	renewed := tx.Exec(`UPDATE sheets SET leased_until = clock_timestamp() + make_interval(secs => ?) WHERE id = ? AND leased_until > clock_timestamp()`,
		lease.Seconds(), s.ID)
	if renewed.Error != nil {
		return fmt.Errorf("go on with sheet %d: %w", s.ID, renewed.Error)
	}
	if renewed.RowsAffected == 0 {
		return models.Refuse(models.CodeUnavailable, "The database was out of reach for too long during the upload. Upload the file again.")
	}
	return nil
}

// Batch is some rows of a file, in order of line, and ready to be stored.
type Batch struct {
	lines, chatIDs            []int64
	omissions, cells, details []string
	bytes                     int
}

// Add keeps nothing of row, so its cells may be used again.
func (b *Batch) Add(row Row) error {
	var cells, detail []byte
	var err error
	if row.Omission == Good {
		cells, err = json.Marshal(row.Cells)
	} else if !row.Detail.IsZero() {
		detail, err = row.Detail.MarshalJSON()
	}
	if err != nil {
		return fmt.Errorf("encode line %d: %w", row.Line, err)
	}
	b.lines, b.chatIDs, b.omissions = append(b.lines, row.Line), append(b.chatIDs, row.ChatID), append(b.omissions, string(row.Omission))
	b.cells, b.details = append(b.cells, string(cells)), append(b.details, string(detail))
	b.bytes += len(cells) + len(detail)
	return nil
}

// Full reports whether the batch has as much as memory should hold.
func (b *Batch) Full() bool { return len(b.lines) >= 5000 || b.bytes >= 512<<10 }

// Reset empties the batch for the file's next rows.
func (b *Batch) Reset() {
	*b = Batch{lines: b.lines[:0], chatIDs: b.chatIDs[:0], omissions: b.omissions[:0], cells: b.cells[:0], details: b.details[:0]}
}

// ChatIDs has a zero for each row without a chat.
func (b *Batch) ChatIDs() []int64 { return b.chatIDs }

// Erase blanks the rows of these chats.
func (b *Batch) Erase(chatIDs []int64) {
	erased := make(map[int64]bool, len(chatIDs))
	for _, chatID := range chatIDs {
		erased[chatID] = true
	}
	for i, chatID := range b.chatIDs {
		if erased[chatID] {
			b.chatIDs[i], b.omissions[i], b.cells[i] = 0, string(OmittedErased), ""
		}
	}
}

// Write stores a batch. A row whose chat may have come before stands as conflicting, with
// its cells, until Settle. That is quicker than to ask the index about every row.
func (w *Writer) Write(tx *gorm.DB, b *Batch) error {
	if w.stored += int64(b.bytes); w.stored > maxStored {
		return models.Refuse(models.CodeTooLarge, "With their columns' names, the sheet's values pass the limit of %d GB. Remove the columns that the message does not use.", maxStored>>30)
	}
	for i, chatID := range b.chatIDs {
		if b.omissions[i] == string(Good) && !w.seen.add(chatID) {
			b.omissions[i] = string(OmittedConflicting)
		}
	}
	if err := w.renew(tx); err != nil {
		return err
	}
	err := tx.Exec(`
		INSERT INTO sheet_rows (sheet_id, line, chat_id, omission, cells, detail)
		SELECT ?, unnest(?::bigint[]), NULLIF(unnest(?::bigint[]), 0), unnest(?::text[]), NULLIF(unnest(?::text[]), '')::jsonb, NULLIF(unnest(?::text[]), '')::json`,
		w.ID, models.Array(b.lines), models.Array(b.chatIDs), models.Array(b.omissions), models.Array(b.cells), models.Array(b.details)).Error
	if err != nil {
		return fmt.Errorf("store rows of sheet %d: %w", w.ID, err)
	}
	w.Rows += int64(len(b.lines))
	return nil
}

// Analyze tells the planner of a sheet that has just been written, which it would take for empty.
func (s Sheet) Analyze(ctx context.Context, db *models.DB) error {
	if s.Rows < analyzeFrom {
		return nil
	}
	if err := db.With(ctx).Exec(`ANALYZE sheet_rows (sheet_id, line, chat_id, omission)`).Error; err != nil {
		return fmt.Errorf("analyze the rows of sheets: %w", err)
	}
	return nil
}

// Attach keeps a sheet that has been written and settled. The caller has called
// BlockMoves, and points a broadcast at the sheet before tx ends.
func (s Sheet) Attach(tx *gorm.DB, by string) error {
	if err := s.renew(tx); err != nil {
		return err
	}
	if err := s.followLateMoves(tx); err != nil {
		return err
	}
	err := tx.Exec(`
		UPDATE sheets SET file_name = ?, digest = ?, reading = ?, columns = ?, rows = ?, attached_by = ?, attached_at = clock_timestamp(), leased_until = NULL
		WHERE id = ?`, s.FileName, s.Digest, models.JSON(s.Reading), models.JSON(s.Columns), s.Rows, by, s.ID).Error
	if err != nil {
		return fmt.Errorf("attach sheet %d: %w", s.ID, err)
	}
	return nil
}

// SameAs reports whether two sheets are one file, read in one way. A person who was erased and has come back makes them differ.
func (s Sheet) SameAs(tx *gorm.DB, other Sheet) (bool, error) {
	if s.Digest != other.Digest || s.FileName != other.FileName {
		return false, nil
	}
	mine, err := s.Omitted(tx)
	if err != nil {
		return false, err
	}
	theirs, err := other.Omitted(tx)
	return mine[OmittedErased] == theirs[OmittedErased], err
}
