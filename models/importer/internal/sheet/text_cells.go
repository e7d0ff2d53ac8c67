package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"
)

var errQuoteOpen = errors.New("a quoted cell does not end")

// splitter parts the text of one row into cells.
type splitter struct {
	separator string
	buffer    *bufio.Reader
	csv       *csv.Reader
	// padding is the space that aligns a column after its closing quote.
	padding *regexp.Regexp
}

func newSplitter(separator string) *splitter {
	s := &splitter{separator: separator, buffer: bufio.NewReader(nil), padding: regexp.MustCompile(`" +(` + regexp.QuoteMeta(separator) + `|$)`)}
	s.csv = csv.NewReader(s.buffer)
	// With tabs, trimming would take an empty cell for space.
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.TrimLeadingSpace = rune(separator[0]), -1, separator != "\t"
	return s
}

// split fails with errQuoteOpen if the row may go on, and otherwise if its quotes are not those of CSV.
func (s *splitter) split(text string) ([]string, error) {
	if !strings.Contains(text, `"`) {
		return strings.Split(text, s.separator), nil
	}
	cells, err := s.read(text, false)
	if err == nil {
		return cells, nil
	}
	text = s.padding.ReplaceAllString(text, `"$1`)
	switch cells, err = s.read(text, false); {
	case errors.Is(err, csv.ErrBareQuote):
		// A quote inside a cell is text. A cell that is left open takes the line end with it.
		if cells, err = s.read(text, true); err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
			return nil, errQuoteOpen
		}
	case err != nil:
		if _, closed := s.read(text+`"`, false); closed == nil {
			return nil, errQuoteOpen
		}
	}
	return cells, err
}

func (s *splitter) read(text string, lazy bool) ([]string, error) {
	s.buffer.Reset(strings.NewReader(text + "\n"))
	s.csv.LazyQuotes = lazy
	return s.csv.Read()
}

// plain splits at every separator. Quotes are text, unless they enclose a whole cell.
func (s *splitter) plain(text string) []string {
	cells := strings.Split(text, s.separator)
	for i, cell := range cells {
		if len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cells[i] = cell[1 : len(cell)-1]
		}
	}
	return cells
}
