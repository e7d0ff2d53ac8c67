package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/installation"
	"example.com/sluice/models/internal/blob"
	"example.com/sluice/models/scratch"
	"example.com/sluice/models/subscriber"
)

// SheetUpload is a file for a broadcast's sheet, with the answers to whatever it was asked.
type SheetUpload struct {
	FileName string
	File     io.Reader
	// Sheet, Encoding, Hidden and Columns are as in a Mapping. Of the fields, only FieldChatID and FieldIgnore matter.
	Sheet, Encoding string
	Hidden          HiddenRows
	Columns         []Field
	// ChatColumn is the number of the column of chat ids, from one. It is a short way to give Columns.
	ChatColumn int
	Repeats    datasheet.Repeats
	NullWords  datasheet.NullWords
}

func (u SheetUpload) checked() (Mapping, error) {
	switch {
	case !slices.Contains([]datasheet.Repeats{"", datasheet.RepeatsFirst, datasheet.RepeatsLast, datasheet.RepeatsLeaveOut}, u.Repeats):
		return Mapping{}, models.Invalid("repeats", "%.40q does not say which row of a repeated chat counts. Use first, last or leave_out.", u.Repeats)
	case !slices.Contains([]datasheet.NullWords{"", datasheet.NullWordsEmpty, datasheet.NullWordsText}, u.NullWords):
		return Mapping{}, models.Invalid("null_words", "%.40q does not say what a cell such as NULL is. Use empty or text.", u.NullWords)
	case u.ChatColumn < 0:
		return Mapping{}, models.Invalid("chat_column", "Columns are counted from 1.")
	case u.ChatColumn > 0 && len(u.Columns) > 0:
		return Mapping{}, models.Invalid("chat_column", `Give "chat_column" or "columns", and not both.`)
	}
	return Mapping{Sheet: u.Sheet, Encoding: u.Encoding, Hidden: u.Hidden}.checked()
}

var errSheetTooLarge = models.Refuse(models.CodeTooLarge, "A sheet takes up to %d GB and %d million rows.", MaxBytes>>30, MaxRows/1_000_000)

// ReadSheet writes a file as a new sheet of a bot, which the caller must attach or abandon. It changes no subscriber.
// A doubt is a *SheetQuestion. It takes many commits, so call it outside any transaction.
func ReadSheet(ctx context.Context, db *models.DB, chatKey installation.ChatKey, botID int64, upload SheetUpload) (sheet datasheet.Sheet, err error) {
	mapping, err := upload.checked()
	if err != nil {
		return sheet, err
	}
	// The file stays out of the database, where an erasure would have to rewrite it.
	spool, err := scratch.File()
	if err != nil {
		return sheet, err
	}
	defer func() { _ = spool.Close() }() // It is only read back, and then of no use.
	file, digest, err := receive(spool, upload.File)
	if err != nil {
		return sheet, err
	}
	err = survive(func() error {
		layout, err := file.sheetLayout(upload, mapping)
		if err != nil {
			return err
		}
		reader, err := newSheetReader(file, layout, upload)
		if err != nil {
			return err
		}
		writer, err := datasheet.Begin(db.With(ctx), botID)
		if err != nil {
			return err
		}
		sheet = writer.Sheet
		if err := reader.writeTo(ctx, db, chatKey, writer); err != nil {
			return err
		}
		sheet.Rows = writer.Rows
		sheet.FileName, sheet.Reading, sheet.Columns = models.Storable(upload.FileName, subscriber.MaxNameLength), reader.reading, reader.described()
		sheet.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(digest, sheet.Reading, sheet.Columns)))
		return reader.settle(ctx, db, sheet)
	})
	if err != nil && sheet.ID != 0 {
		sheet.Abandon(ctx, db)
	}
	return sheet, err
}

// receive takes the whole of an upload before any of it is read, so one that breaks off is never a shorter sheet.
func receive(spool *os.File, upload io.Reader) (file importFile, digest []byte, err error) {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(spool, hash), &lineLimit{file: io.LimitReader(upload, MaxBytes+1)})
	switch {
	case errors.Is(err, blob.ErrTooLarge), size > MaxBytes:
		return file, nil, errSheetTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return file, nil, models.Invalid("file", "The upload broke off before the end of the file, so none of it was taken.")
	case err != nil:
		return file, nil, fmt.Errorf("receive a file: %w", err)
	}
	return importFile{SectionReader: io.NewSectionReader(spool, 0, size)}, hash.Sum(nil), nil
}

// writeTo reads each batch while the one before is being stored.
func (r *sheetReader) writeTo(ctx context.Context, db *models.DB, chatKey installation.ChatKey, writer *datasheet.Writer) error {
	var writing errgroup.Group
	next, spare := new(datasheet.Batch), new(datasheet.Batch)
	for more := true; more; next, spare = spare, next {
		batch := next
		batch.Reset()
		var err error
		more, err = r.fill(batch)
		if err = cmp.Or(writing.Wait(), err); err != nil {
			return err
		}
		writing.Go(func() error {
			return models.CatchPanic(func() error { return writeBatch(ctx, db, chatKey, writer, batch) })
		})
	}
	return writing.Wait()
}

// writeBatch stores nothing of an erased person. An erasure waits for one batch at most, and finds those before it.
func writeBatch(ctx context.Context, db *models.DB, chatKey installation.ChatKey, writer *datasheet.Writer, batch *datasheet.Batch) error {
	return db.Tx(ctx, func(tx *gorm.DB) error {
		if err := subscriber.BlockErasures(tx, writer.BotID); err != nil {
			return err
		}
		erased, err := subscriber.ErasedAmong(tx, chatKey, writer.BotID, batch.ChatIDs())
		if err != nil {
			return err
		}
		batch.Erase(erased)
		return writer.Write(tx, batch)
	})
}

// settle finishes a sheet whose rows are written, or refuses it.
func (r *sheetReader) settle(ctx context.Context, db *models.DB, sheet datasheet.Sheet) error {
	if sheet.Rows == 0 {
		return models.Invalid("file", "The file has no rows.")
	}
	if err := sheet.Analyze(ctx, db); err != nil {
		return err
	}
	if err := sheet.Settle(ctx, db, subscriber.BlockErasures); err != nil {
		return err
	}
	if sheet.Reading.Repeats == "" {
		switch conflict, found, err := sheet.Conflict(db.With(ctx)); {
		case err != nil:
			return err
		case found:
			return conflictQuestion(r.rows.layout, conflict)
		}
	}
	return r.requireGoodRow(db.With(ctx), sheet)
}

func (r *sheetReader) requireGoodRow(tx *gorm.DB, sheet datasheet.Sheet) error {
	omitted, err := sheet.Omitted(tx)
	if err != nil {
		return err
	}
	var reasons []i18n.Text
	good := sheet.Rows
	for _, omission := range datasheet.Omissions() {
		if count := omitted[omission]; count > 0 {
			good, reasons = good-count, append(reasons, i18n.T("%s: %d.", omission.Label(), count))
		}
	}
	if good > 0 {
		return nil
	}
	return models.Invalid("file", "%s", i18n.Sentences(i18n.T("No row of the file can be used."), i18n.Sentences(reasons...), r.firstBadID))
}
