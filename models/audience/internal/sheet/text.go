package sheet

import (
	"errors"
	"io"
	"strings"

	"example.com/sluice/models"
)

// A quoted cell may run over this many lines.
const maxRowLines = 100

// TextFile is delimited text as a Book.
type TextFile struct {
	File                *io.SectionReader
	Separator, Encoding string
	// Exact is for a file that Sluice wrote, where every character of a cell is meant.
	Exact bool
}

// Sheets is the one without a name.
func (TextFile) Sheets() []string { return []string{""} }

// Read starts at the top of the file, whose position then tells how far it has come.
func (f TextFile) Read(string) (Reader, error) {
	text, err := Decode(f.File, f.Encoding)
	if err != nil {
		return nil, err
	}
	return &textReader{lines: newLines(text), splitter: newSplitter(f.Separator), exact: f.Exact}, nil
}

// textReader decides where each row ends, and leaves its cells to encoding/csv.
// Given the whole file, that would let one stray quote swallow the rows after it.
type textReader struct {
	lines    *lines
	splitter *splitter
	exact    bool
}

func (t *textReader) Next() (Row, error) {
	for {
		text, err := t.lines.peek(0)
		if err != nil {
			return Row{}, err
		}
		row, count, err := t.parse(text)
		if err != nil {
			return Row{}, err
		}
		row.Line, row.Cells = t.lines.take(count), tidy(row.Cells, t.exact)
		for i, cell := range row.Cells {
			row.Cells[i] = models.RestoreFormula(cell)
		}
		row.Ruled = strings.Contains(text, "---") && strings.Trim(text, "-+|:, \t") == ""
		if len(row.Cells) > 0 {
			return row, nil
		}
	}
}

// parse returns the row that begins with first, and how many lines it takes.
func (t *textReader) parse(first string) (Row, int, error) {
	if len(first) > maxRowBytes {
		return Row{Cells: t.splitter.plain(first[:maxRowBytes]), Problem: rowTooLong}, 1, nil
	}
	cells, err := t.splitter.split(first)
	switch {
	case errors.Is(err, errQuoteOpen):
		return t.parseLines(first)
	case err != nil:
		cells = t.splitter.plain(first)
	}
	return Row{Cells: cells}, 1, nil
}

// encoding/csv drops the CR of a CRLF, so in an exact file a NUL stands in for it. Sluice stores none.
const standInForCR = "\x00"

// parseLines looks for the end of a quoted cell on the lines below. If it finds
// none that can be trusted, only the first line is lost.
func (t *textReader) parseLines(first string) (Row, int, error) {
	lost := Row{Cells: t.splitter.plain(first), Problem: "A quotation mark opens a cell and is never closed."}
	text := first
	for count := 1; (count < maxRowLines || t.exact) && len(text) <= maxRowBytes; count++ {
		next, err := t.lines.peek(count)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Row{}, 0, err
		}
		end := "\n"
		if t.exact {
			end = strings.ReplaceAll(t.lines.endOf(count-1), "\r", standInForCR)
		} else if sameKindOfRow(lost.Cells, t.splitter.plain(next)) {
			lost.Problem = "A quotation mark opens a cell and is never closed on this line, so the cell would swallow the rows below. They were read on their own."
			break
		}
		if text += end + next; !strings.Contains(next, `"`) {
			continue
		}
		cells, err := t.splitter.split(text)
		if err == nil {
			for i := 0; t.exact && i < len(cells); i++ {
				cells[i] = strings.ReplaceAll(cells[i], standInForCR, "\r")
			}
			return Row{Cells: cells}, count + 1, nil
		}
		if !errors.Is(err, errQuoteOpen) {
			break
		}
	}
	return lost, 1, nil
}

// sameKindOfRow reports whether a line is a row like the first, rather than more
// of its text: both have a number in one place, and it is about as long.
func sameKindOfRow(first, next []string) bool {
	if len(next) == 1 && len(first) > 1 {
		return false
	}
	const usualID = 8
	for i := range min(len(first), len(next)) {
		a, b := min(digitCount(first[i]), usualID), min(digitCount(next[i]), usualID)
		if a > 0 && b > 0 && max(a-b, b-a) <= 1 {
			return true
		}
	}
	return false
}

// digitCount is zero for a cell that is no whole number.
func digitCount(cell string) int {
	digits := strings.TrimSuffix(strings.Trim(cell, `"'- `), ".0")
	if strings.Trim(digits, "0123456789") != "" {
		return 0
	}
	return len(digits)
}
