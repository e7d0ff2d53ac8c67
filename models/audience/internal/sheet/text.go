package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxRowBytes = 64 << 10
	// A quoted cell may run over this many lines.
	maxRowLines = 100
)

// TextFile is delimited text as a Book.
type TextFile struct {
	File      *io.SectionReader
	Separator string
}

// Sheets is the one without a name.
func (TextFile) Sheets() []string { return []string{""} }

// Read starts at the top of the file, whose position then tells how far it has come.
func (f TextFile) Read(string) (Reader, error) {
	_, err := f.File.Seek(0, io.SeekStart)
	return NewText(f.File, f.Separator), err
}

// Text reads delimited text. It does not use encoding/csv, where one stray
// quote swallows every row after it, and which knows no line end but LF.
type Text struct {
	lines     *bufio.Scanner
	separator string
	line      int64
	// ahead holds lines that were read in search of a closing quote.
	ahead []string
	// overlong is set while the rest of a line past the limit is dropped.
	overlong bool
}

// NewText reads UTF-8, or UTF-16 that has a byte order mark.
func NewText(file io.Reader, separator string) *Text {
	t := &Text{separator: separator, lines: bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))}
	t.lines.Buffer(nil, 4*maxRowBytes)
	t.lines.Split(t.splitLines)
	return t
}

func (t *Text) splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && len(data) > maxRowBytes, end < 0 && atEOF && len(data) > 0:
		advance, line = len(data), data
	case end < 0, end == len(data)-1 && data[end] == '\r' && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		advance, line = end+2, data[:end]
	default:
		advance, line = end+1, data[:end]
	}
	if t.overlong {
		t.overlong = end < 0
		if rest := data[advance:]; len(rest) > 0 {
			// A Scanner at the end of its input stops at the first empty-handed call.
			more, line, err := t.splitLines(rest, atEOF)
			return advance + more, line, err
		}
		return advance, nil, nil
	}
	t.overlong = end < 0
	return advance, line, nil
}

// peek returns the nth unread line, from 0.
func (t *Text) peek(n int) (string, bool) {
	for len(t.ahead) <= n {
		// After a failed read the Scanner would hand over half a line.
		if !t.lines.Scan() || t.lines.Err() != nil {
			return "", false
		}
		t.ahead = append(t.ahead, t.lines.Text())
	}
	return t.ahead[n], true
}

// Next skips rows that are empty, or only a ruled line.
func (t *Text) Next() (Row, error) {
	for {
		text, ok := t.peek(0)
		if !ok {
			return Row{}, cmp.Or(t.lines.Err(), io.EOF)
		}
		row, lines := t.parse(text)
		if err := t.lines.Err(); err != nil {
			return Row{}, err
		}
		row.Line = t.line + 1
		t.line, t.ahead = t.line+int64(lines), t.ahead[lines:]
		if ruled := strings.Contains(text, "---") && strings.Trim(text, "-+|: ") == ""; len(row.Cells) > 0 && !ruled {
			return row, nil
		}
	}
}

// parse returns the row that begins with first, and how many lines it takes.
func (t *Text) parse(first string) (Row, int) {
	if len(first) > maxRowBytes {
		return Row{Cells: []string{first[:maxRowBytes]}, Problem: "The row is longer than the limit of 64 KB."}, 1
	}
	cells, err := splitCells(first, t.separator)
	if !errors.Is(err, errQuoteOpen) {
		return Row{Cells: tidy(cells)}, 1
	}
	text := first
	for lines := 1; errors.Is(err, errQuoteOpen) && lines < maxRowLines && len(text) <= maxRowBytes; lines++ {
		next, ok := t.peek(lines)
		if !ok {
			break
		}
		if text += "\n" + next; !strings.Contains(next, `"`) {
			continue
		}
		if cells, err = splitCells(text, t.separator); err == nil {
			return Row{Cells: tidy(cells)}, lines + 1
		}
	}
	return Row{Cells: []string{first}, Problem: "A quotation mark opens a cell and is never closed."}, 1
}

var (
	errQuoteOpen = errors.New("a quoted cell does not end")
	// errQuoteStray comes with usable cells: the quotes were taken as text.
	errQuoteStray = errors.New("text follows a closing quote")
)

func splitCells(text, separator string) (cells []string, err error) {
	if !strings.Contains(text, `"`) {
		return strings.Split(text, separator), nil
	}
	for more := true; more; {
		var cell string
		if body, quoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`); quoted {
			end := closingQuote(body)
			if end < 0 {
				return nil, errQuoteOpen
			}
			if rest := strings.TrimLeft(body[end+1:], " "); rest == "" || strings.HasPrefix(rest, separator) {
				cells = append(cells, strings.ReplaceAll(body[:end], `""`, `"`))
				text, more = strings.CutPrefix(rest, separator)
				continue
			}
			err = errQuoteStray
		}
		cell, text, more = strings.Cut(text, separator)
		cells = append(cells, cell)
	}
	return cells, err
}

func closingQuote(body string) int {
	for i := 0; i < len(body); i++ {
		if body[i] != '"' {
			continue
		}
		if !strings.HasPrefix(body[i:], `""`) {
			return i
		}
		i++
	}
	return -1
}
