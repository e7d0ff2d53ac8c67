package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
)

// QuotedWith reports whether the first rows of text are a table by RFC 4180 that uses quotes.
// Its separator is then beyond doubt, and another would find cells inside the quoted ones.
func QuotedWith(separator, text string, rows int) bool {
	table := csv.NewReader(strings.NewReader(text))
	table.Comma = rune(separator[0])
	for range rows {
		if _, err := table.Read(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return false
		}
	}
	return table.FieldsPerRecord > 1 && strings.Contains(text[:table.InputOffset()], `"`)
}

// span is the lines that follow one on which a quoted cell stays open, to the end of its row.
type span struct {
	// last is the number of the last, or zero if the cell is never closed.
	last int64
	// lines are kept only until they pass the limit of a row.
	lines []line
}

// spanAfter looks for the end of the row that begins on a line, however far away it is.
func (t *textReader) spanAfter(number int64) (s span, err error) {
	if t.lookahead == nil {
		if t.lookahead, err = t.file.openLookahead(); err != nil {
			return span{}, err
		}
	}
	if t.lookahead.count > number {
		// The last search has passed here and found no end.
		return span{}, nil
	}
	for size := 0; ; {
		next, err := t.lookahead.next()
		switch {
		case errors.Is(err, io.EOF):
			return span{}, nil
		case err != nil:
			return span{}, err
		case next.number <= number:
			continue
		case size <= maxRowBytes:
			s.lines, size = append(s.lines, next), size+len(next.text)+len(next.end)
		}
		if !strings.Contains(next.text, `"`) {
			continue
		}
		switch _, err := t.split(`"`+next.text, next.tooLong()); {
		case err == nil:
			s.last = next.number
			return s, nil
		case !errors.Is(err, errQuoteOpen):
			return span{}, nil
		}
	}
}

// swallowsRow reports whether one of the lines is a row like the first, rather than
// more of its text: it is as wide as a row, and names a chat where the first has a number.
func (t *textReader) swallowsRow(first, whole []string, lines []line) bool {
	for _, line := range lines {
		next := t.splitter.plain(line.text)
		if len(next) < max(min(len(whole), t.widest), min(2, len(first))) {
			continue
		}
		for i := range min(len(first), len(next)) {
			if sameKindOfID(first[i], next[i]) && (!isShortNumber(first[i]) || !isShortNumber(next[i]) || !lacksID(whole, next)) {
				return true
			}
		}
	}
	return false
}

// The digits of a usual chat id, and of a short and a long one among the usual. Few tables have keys as long.
const (
	UsualIDDigits = 9
	ShortIDDigits = UsualIDDigits - 1
	LongIDDigits  = UsualIDDigits + 1
)

// shortNumber is the most digits of a row number, an age or a house number.
const shortNumber = 5

func isShortNumber(cell string) bool {
	digits := digitCount(cell)
	return digits > 0 && digits <= shortNumber
}

// lacksID reports whether a row has an id, and the next names no chat in its place.
func lacksID(row, next []string) (lacks bool) {
	for i, cell := range row {
		if digitCount(cell) < ShortIDDigits {
			continue
		}
		if i < len(next) && (digitCount(next[i]) > 0 || usernameShape.MatchString(next[i])) {
			return false
		}
		lacks = true
	}
	return lacks
}

var usernameShape = regexp.MustCompile(`^\s*@\w+"?$`)

// sameKindOfID does not take a house number or a postcode for the next row's id.
func sameKindOfID(first, next string) bool {
	a, b := digitCount(first), digitCount(next)
	switch {
	case a == 0:
		return b >= ShortIDDigits && (first == "" || usernameShape.MatchString(first))
	case b == 0:
		return a >= ShortIDDigits && usernameShape.MatchString(next)
	}
	return b >= ShortIDDigits || max(a-b, b-a) <= 1
}

// digitCount is zero for a cell that is no whole number.
func digitCount(cell string) int {
	digits := strings.TrimSuffix(strings.Trim(cell, `"'- `), ".0")
	if strings.Trim(digits, "0123456789") != "" {
		return 0
	}
	return len(digits)
}
