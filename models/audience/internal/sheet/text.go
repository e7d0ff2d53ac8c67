package sheet

import (
	"errors"
	"io"
	"regexp"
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
	// widest is the most cells in a good row so far.
	widest int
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
		if row.Width = len(row.Cells); row.Problem == "" {
			t.widest = max(t.widest, row.Width)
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

// parseLines takes a row whose quoted cell runs on. If the cell does not end,
// or takes in other rows, only the first line is lost.
func (t *textReader) parseLines(first string) (Row, int, error) {
	cells, count, err := t.join(first)
	own := t.splitter.plain(first)
	switch {
	case err != nil:
		return Row{}, 0, err
	case count == 0:
		return Row{Cells: own, Problem: "A quotation mark opens a cell and is never closed."}, 1, nil
	case !t.exact && t.swallowsRow(own, count, min(len(cells), t.widest)):
		return Row{Cells: own, Problem: "A quotation mark opens a cell and is never closed on this line, so the cell would swallow the rows below. They were read on their own."}, 1, nil
	}
	return Row{Cells: cells}, count, nil
}

// join adds lines to text until its quoted cell ends, and counts them all. The count is zero if it does not end.
func (t *textReader) join(text string) (cells []string, count int, err error) {
	for count = 1; (count < maxRowLines || t.exact) && len(text) <= maxRowBytes; count++ {
		next, err := t.lines.peek(count)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, 0, err
		}
		end := "\n"
		if t.exact {
			end = strings.ReplaceAll(t.lines.endOf(count-1), "\r", standInForCR)
		}
		if text += end + next; !strings.Contains(next, `"`) {
			continue
		}
		if cells, err = t.splitter.split(text); err == nil {
			for i := 0; t.exact && i < len(cells); i++ {
				cells[i] = strings.ReplaceAll(cells[i], standInForCR, "\r")
			}
			return cells, count + 1, nil
		}
		if !errors.Is(err, errQuoteOpen) {
			break
		}
	}
	return nil, 0, nil
}

// swallowsRow reports whether a later one of the lines is a row like the first, rather
// than more of its text: it is as wide as a row, and names a chat where the first has a number.
func (t *textReader) swallowsRow(first []string, lines, width int) bool {
	for n := 1; n < lines; n++ {
		text, _ := t.lines.peek(n) // It has been read already.
		next := t.splitter.plain(text)
		if len(next) < max(width, min(2, len(first))) {
			continue
		}
		for i := range min(len(first), len(next)) {
			if sameKindOfID(first[i], next[i]) {
				return true
			}
		}
	}
	return false
}

var usernameShape = regexp.MustCompile(`^\s*@\w+"?$`)

// sameKindOfID does not take a house number or a postcode for the next row's id.
func sameKindOfID(first, next string) bool {
	const usualID = 8
	a, b := digitCount(first), digitCount(next)
	switch {
	case a == 0:
		return b >= usualID && (first == "" || usernameShape.MatchString(first))
	case b == 0:
		return a >= usualID && usernameShape.MatchString(next)
	}
	return b >= usualID || max(a-b, b-a) <= 1
}

// digitCount is zero for a cell that is no whole number.
func digitCount(cell string) int {
	digits := strings.TrimSuffix(strings.Trim(cell, `"'- `), ".0")
	if strings.Trim(digits, "0123456789") != "" {
		return 0
	}
	return len(digits)
}
