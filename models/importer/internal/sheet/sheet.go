// Package sheet reads the rows of delimited text, JSON or an xlsx workbook,
// one at a time. Faults of the file as a whole are *models.Error.
package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"example.com/sluice/models"
)

// MaxColumns is the most columns that a list may have.
const MaxColumns = 200

// MaxCells is the most cells that are kept of a workbook's row, or of any row that is rejected.
const MaxCells = 2 * MaxColumns

// Row is a row that holds something. Its cells are trimmed, and the last is not empty.
type Row struct {
	// Line counts from 1, as an editor or a spreadsheet shows it. In a JSON array it counts the items.
	Line  int64
	Cells []string
	// Width counts the cells of a row of text, with the empty ones at its end.
	Width int
	// Numbers is Cells with each formatted number as it is stored, or nil if they are the same.
	Numbers []string
	// Problem says why the row could not be split into cells.
	Problem Problem
	// Misquoted says that the row is one line, whose Problem is that its quotes are in doubt.
	Misquoted bool
	// Whole is the row that such a line is part of if the quotes are meant, less its cells of several lines.
	// A line without a quote lies inside one of those, and has none.
	Whole []string
	// Hidden marks a row that a spreadsheet does not show, and Ruled a line of dashes.
	Hidden, Ruled bool
	// Erased marks, in a RowStore, the place of a row that was taken out. It has no cells.
	Erased bool
}

// HasProblem reports whether the row cannot be trusted.
func (r Row) HasProblem() bool { return r.Problem.Kind != NoProblem }

// Cell is empty past the end of the row.
func (r Row) Cell(column int) string {
	if column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Size is about how much memory the row takes, in bytes.
func (r Row) Size() (size int) {
	const stringHeader = 16
	for _, cells := range [][]string{r.Cells, r.Numbers, r.Whole} {
		for _, cell := range cells {
			size += stringHeader + len(cell)
		}
	}
	return size
}

// Unformatted is the row for reading ids, which a format may round or group.
func (r Row) Unformatted() Row {
	if r.Numbers != nil {
		r.Cells = r.Numbers
	}
	return r
}

// Uncalculated stands for a formula that was saved without its result.
const Uncalculated = "#UNCALCULATED"

// Book is a file of one or more sheets. Text has one, without a name.
type Book interface {
	Sheets() []string
	// Read starts at the top of a sheet.
	Read(sheet string) (Reader, error)
}

// Reader yields rows until io.EOF.
type Reader interface {
	Next() (Row, error)
}

// IsWorkbook tells an xlsx file from text, and refuses files that are neither.
func IsWorkbook(file io.ReaderAt) (bool, error) {
	head := make([]byte, 8)
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return false, models.Invalid("file", "This is an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV.")
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return false, models.Invalid("file", "This file is compressed. Unpack it, and import the CSV inside.")
	}
	return bytes.HasPrefix(head, []byte("PK\x03\x04")), nil
}

// IsError knows what a spreadsheet shows for a formula that failed, and writes so into a CSV file.
func IsError(cell string) bool {
	return strings.HasPrefix(cell, "#") && slices.Contains([]string{
		"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
		"#Н/Д", "#ССЫЛКА!", "#ЗНАЧ!", "#ДЕЛ/0!", "#ИМЯ?", "#ЧИСЛО!", "#ПУСТО!",
	}, cell)
}

// tidy drops the empty cells at the end and, unless they are exact, trims the others.
func tidy(cells []string, exact bool) []string {
	end := 0
	for i, cell := range cells {
		if !exact {
			cells[i] = strings.TrimFunc(cell, isPadding)
		}
		if cells[i] != "" {
			end = i + 1
		}
	}
	if len(cells)-end > MaxColumns {
		return slices.Clone(cells[:end]) // It lets go of the room of the others.
	}
	return cells[:end]
}

// isPadding includes the invisible marks that come along with pasted text, and the NULs of a fixed-width export.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b' || unicode.Is(unicode.Bidi_Control, r)
}
