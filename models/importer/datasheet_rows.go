package importer

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/datasheet"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer/internal/sheet"
)

// sheetReader turns the rows of a file into those of a broadcast's sheet, and measures its columns.
type sheetReader struct {
	rows       *rowCursor
	columns    []sheetColumn
	reading    datasheet.Reading
	usualWidth int
	// cells is used again for every row.
	cells      map[string]string
	firstBadID i18n.Text
}

func newSheetReader(file importFile, layout Layout, upload SheetUpload) (*sheetReader, error) {
	columns, err := layout.sheetColumns(upload.Columns)
	if err != nil {
		return nil, err
	}
	id := layout.idColumn()
	reading := datasheet.Reading{
		ChatColumn: id + 1, ChatHeading: layout.Columns[id].Heading, Worksheet: layout.Sheet, Encoding: layout.Encoding,
		IncludesHidden: layout.Hidden == HiddenInclude, Repeats: upload.Repeats, NullWords: cmp.Or(upload.NullWords, datasheet.NullWordsEmpty),
	}
	width, err := file.usualTextWidth(layout)
	if err != nil {
		return nil, err
	}
	rows, err := file.rows(layout)
	return &sheetReader{rows: rows, columns: columns, reading: reading, usualWidth: width, cells: map[string]string{}}, err
}

func (r *sheetReader) described() []datasheet.Column {
	columns := make([]datasheet.Column, len(r.columns))
	for i, column := range r.columns {
		columns[i] = column.Column
	}
	return columns
}

// fill reads until the batch is full, and reports whether the file may have more.
func (r *sheetReader) fill(batch *datasheet.Batch) (more bool, err error) {
	for !batch.Full() {
		line, err := r.rows.next()
		switch {
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, err
		case line.Line > r.rows.layout.SkipLines && r.rows.read > MaxRows+r.rows.layout.SkipLines:
			return false, errSheetTooLarge
		}
		row := datasheet.Row{Line: line.Line, Omission: datasheet.OmittedHidden}
		switch skipped := r.rows.layout.whySkipped(line); {
		case skipped.IsZero():
			row, err = r.parse(line)
		case !skipped.Is(skippedHidden):
			continue
		}
		if err := cmp.Or(err, batch.Add(row)); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (r *sheetReader) parse(line sheet.Row) (datasheet.Row, error) {
	layout := &r.rows.layout
	// As in an import, a line with doubtful quotes can still say that someone left.
	for _, reading := range append(layout.readings(line), line) {
		if !slices.ContainsFunc(r.columns, func(c sheetColumn) bool { return c.leaving.saysLeft(reading.Cell(c.index)) }) {
			continue
		}
		if chatID, err := layout.chatIDOf(reading); err == nil {
			return datasheet.Row{Line: line.Line, ChatID: chatID, Omission: datasheet.OmittedLeft}, nil
		}
	}
	chatID, badID := layout.chatIDOf(line)
	// Where its last cell is empty, a row that has shifted only seems to end with a separator too many. Two cells leave no room for a shift.
	if badID == nil && line.Width > r.usualWidth && len(line.Cells) > 2 {
		badID = shiftedRefusal(line.Width, r.usualWidth)
	}
	if badID != nil {
		reason := models.MessageOf(badID)
		if r.firstBadID.IsZero() {
			r.firstBadID = i18n.T("About line %d: %s", line.Line, reason)
		}
		return datasheet.Row{Line: line.Line, Omission: datasheet.OmittedBadID, Detail: i18n.Stored{Text: reason}}, nil
	}
	for i := range r.columns {
		column := &r.columns[i]
		cell := line.Cell(column.index)
		if !utf8.ValidString(cell) {
			doubt := i18n.T(`Line %d is not UTF-8 text in %s, and Sluice does not guess its encoding. Save the file as "CSV UTF-8" or xlsx, or say which encoding it has.`, line.Line, layout.columnName(column.index))
			return datasheet.Row{}, &SheetQuestion{Asks: AsksEncoding, Doubt: doubt, Layout: *layout}
		}
		r.cells[column.Name] = r.measure(column, cell)
	}
	return datasheet.Row{Line: line.Line, ChatID: chatID, Cells: r.cells}, nil
}

// measure counts a cell in its column, and returns its value.
func (r *sheetReader) measure(column *sheetColumn, cell string) string {
	// PostgreSQL cannot store a NUL, and no spreadsheet shows one.
	cell = strings.ReplaceAll(cell, "\x00", "")
	switch {
	case models.Blank(cell):
		column.Empty++
		return ""
	// A formula without its result shows nothing that could be kept as text.
	case r.rows.layout.lacksValue(cell) && (r.reading.NullWords != datasheet.NullWordsText || cell == sheet.Uncalculated):
		column.Empty++
		column.NullWords++
		return ""
	}
	length := utf8.RuneCountInString(cell)
	column.Longest = max(column.Longest, length)
	if length > content.MaxCellLength {
		// What is kept is still too long for any message, so no part of it is ever sent.
		return models.Storable(cell, content.MaxCellLength+1)
	}
	return cell
}
