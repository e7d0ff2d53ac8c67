package sheet

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"example.com/sluice/models"
)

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
	return &textReader{file: f, lines: newLines(text), splitter: newSplitter(f.Separator)}, nil
}

// openLookahead reads the file a second time. Its buffer is large because a stored
// file caches one place, and two readers that took turns would keep evicting it.
func (f TextFile) openLookahead() (*lines, error) {
	text, err := decode(bufio.NewReaderSize(io.NewSectionReader(f.File, 0, f.File.Size()), 1<<20), f.Encoding)
	return newLines(text), err
}

// textReader decides where each row ends, and leaves its cells to encoding/csv.
// Given the whole file, that would let one stray quote swallow the rows after it.
type textReader struct {
	file TextFile
	// lookahead goes ahead of lines, to find where a quoted cell ends.
	lines, lookahead *lines
	splitter         *splitter
	// widest is the most cells in a good row so far.
	widest int
	// doubt is the Problem of every line up to doubtUntil, and whole their Whole.
	doubt      Problem
	whole      []string
	doubtUntil int64
}

// A cell of a long line is copied, or it would keep all of the line in memory, its padding too.
const longLine = 512

func (t *textReader) Next() (Row, error) {
	for {
		first, err := t.lines.next()
		if err != nil {
			return Row{}, err
		}
		row, err := t.parse(first)
		if err != nil {
			return Row{}, err
		}
		if row.Width = len(row.Cells); !row.HasProblem() {
			t.widest = max(t.widest, row.Width)
		}
		row.Line, row.Cells = first.number, tidy(row.Cells, t.file.Exact)
		for i, cell := range row.Cells {
			if len(first.text) > longLine {
				cell = strings.Clone(cell)
			}
			row.Cells[i] = models.RestoreFormula(cell)
		}
		row.Ruled = strings.Contains(first.text, "---") && strings.Trim(first.text, "-+|:, \t") == ""
		if len(row.Cells) > 0 {
			return row, nil
		}
	}
}

// parse returns the row that begins with first.
func (t *textReader) parse(first line) (Row, error) {
	if first.number <= t.doubtUntil {
		return t.misquoted(first, t.doubt, t.whole), nil
	}
	switch cells, err := t.split(first.text, first.tooLong()); {
	case errors.Is(err, errQuoteOpen):
		return t.parseLines(first)
	case first.tooLong():
		return t.unsplit(first, Problem{Kind: RowTooLong}), nil
	case err == nil:
		return Row{Cells: cells}, nil
	default:
		// It is not CSV, so its quotation marks are part of the text.
		return t.unsplit(first, Problem{}), nil
	}
}

// split gives no cells for a line that was cut short, but still tells whether it leaves a quote open.
func (t *textReader) split(text string, cut bool) ([]string, error) {
	switch {
	case !cut:
		return t.splitter.split(text)
	case strings.Count(text, `"`)%2 == 1:
		return nil, errQuoteOpen
	}
	return nil, nil
}

// unsplit is a line on its own, whose quotes are taken as text.
func (t *textReader) unsplit(l line, problem Problem) Row {
	return Row{Cells: t.splitter.plain(l.text[:min(len(l.text), maxRowBytes)]), Problem: problem}
}

func (t *textReader) misquoted(l line, problem Problem, whole []string) Row {
	row := t.unsplit(l, problem)
	if row.Misquoted = true; strings.Contains(l.text, `"`) {
		row.Whole = whole
	}
	return row
}

// oneLineCells empties the cells that run over several lines.
func oneLineCells(cells []string) []string {
	for i, cell := range cells {
		if strings.Contains(cell, "\n") {
			cells[i] = ""
		}
	}
	return tidy(cells, false)
}

// parseLines takes a row whose quoted cell runs on. If the cell never ends, only the first line is
// lost. If it ends, no line of it is a good row of its own: it may be one long note, whatever it looks like.
func (t *textReader) parseLines(first line) (Row, error) {
	rest, err := t.spanAfter(first.number)
	if err != nil {
		return Row{}, err
	}
	if rest.last == 0 {
		return t.misquoted(first, Problem{Kind: QuoteNeverClosed}, nil), nil
	}
	cells, ok := t.join(first, rest.lines)
	var kind ProblemKind
	switch {
	case !ok:
		kind = QuotedRowTooLong
	case !t.file.Exact && t.swallowsRow(t.splitter.plain(first.text), cells, rest.lines):
		kind = QuoteSwallowsRows
	default:
		for err == nil && t.lines.count < rest.last {
			_, err = t.lines.next()
		}
		return Row{Cells: cells}, err
	}
	t.doubt = Problem{Kind: kind, FirstLine: first.number, LastLine: rest.last}
	t.doubtUntil, t.whole = rest.last, oneLineCells(cells)
	return t.misquoted(first, t.doubt, t.whole), nil
}

// encoding/csv drops the CR of a CRLF, so in an exact file a NUL stands in for it. Sluice stores none.
const standInForCR = "\x00"

// join returns the cells of a row of several lines, unless it is too long or no CSV.
func (t *textReader) join(first line, rest []line) (cells []string, ok bool) {
	text, size, before := []string{first.text}, len(first.text), first
	for _, next := range rest {
		end := "\n"
		if t.file.Exact {
			end = strings.ReplaceAll(before.end, "\r", standInForCR)
		}
		text, size, before = append(text, end, next.text), size+len(before.end)+len(next.text), next
	}
	if size > maxRowBytes {
		return nil, false
	}
	cells, err := t.splitter.split(strings.Join(text, ""))
	for i := 0; t.file.Exact && i < len(cells); i++ {
		cells[i] = strings.ReplaceAll(cells[i], standInForCR, "\r")
	}
	return cells, err == nil
}
