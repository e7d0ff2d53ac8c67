package sheet

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/sluice/models"
)

// tokens walks a part, and limits the size and the depth of what it holds.
type tokens struct {
	decoder *xml.Decoder
	left    *io.LimitedReader
	// open names the elements that have begun and not ended.
	open []string
	// began is where the row or the shared string begins that is being read.
	began int64
}

func newTokens(part io.Reader) *tokens {
	left := &io.LimitedReader{R: part, N: maxToken}
	return &tokens{decoder: newDecoder(left), left: left}
}

// next returns io.EOF only at the end of a whole document.
func (t *tokens) next() (xml.Token, error) {
	t.left.N = maxToken
	token, err := t.decoder.RawToken()
	switch token := token.(type) {
	case xml.StartElement:
		t.open = append(t.open, token.Name.Local)
	case xml.EndElement:
		last := len(t.open) - 1
		if last < 0 || t.open[last] != token.Name.Local {
			return nil, errors.New("an element ends that has not begun")
		}
		t.open = t.open[:last]
	}
	switch {
	case t.left.N == 0, len(t.open) > maxDepth:
		return nil, errTooLarge
	case errors.Is(err, io.EOF) && len(t.open) > 0:
		return nil, io.ErrUnexpectedEOF
	}
	return token, err
}

// nextInside is next within the element that seek has found.
func (t *tokens) nextInside() (xml.Token, error) {
	if t.decoder.InputOffset()-t.began > maxSheetRowBytes {
		return nil, errTooLarge
	}
	return t.next()
}

// seek goes on to the next element of that name.
func (t *tokens) seek(name string) (xml.StartElement, error) {
	for {
		token, err := t.next()
		if start, ok := token.(xml.StartElement); err != nil || ok && start.Name.Local == name {
			t.began = t.decoder.InputOffset()
			return start, err
		}
	}
}

// content is what a cell or a shared string holds.
type content struct {
	text             string
	formula, hasText bool
}

// content reads to the end of the element that has just begun.
func (t *tokens) content() (c content, err error) {
	var inText, inPhonetic bool
	var text strings.Builder
	for depth := len(t.open); len(t.open) >= depth; {
		token, err := t.nextInside()
		if err != nil {
			return c, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			// Japanese text carries its reading along, which the cell does not show.
			inPhonetic = inPhonetic || name == "rPh"
			inText = !inPhonetic && (name == "v" || name == "t")
			c.formula, c.hasText = c.formula || name == "f", c.hasText || inText
		case xml.EndElement:
			inText, inPhonetic = false, inPhonetic && token.Name.Local != "rPh"
		case xml.CharData:
			if inText {
				text.Write(token)
			}
		}
	}
	if text.Len() > maxCellBytes {
		return c, errTooLarge
	}
	c.text = unescape(text.String())
	return c, nil
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape restores the characters that XML cannot hold, such as _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		character, _ := strconv.Unquote(`"\u` + escape[2:6] + `"`) // Half a surrogate pair is dropped.
		return character
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

type sheetReader struct {
	book   *Workbook
	name   string
	tokens *tokens
	line   int64
	// textBytes counts the text of the cells so far. Each of them may name one long shared string.
	textBytes int64
}

func (r *sheetReader) Next() (Row, error) {
	for {
		row, err := r.row()
		if err != nil && !errors.Is(err, io.EOF) && !notDamage(err) {
			return row, models.Invalid("file", "The sheet %q is damaged at row %d: a cell may hold a character that its program failed to escape, such as & or a control character. Mend it, or export the list as CSV.", r.name, max(1, r.line))
		}
		if len(row.Cells) > 0 && !row.Hidden {
			r.book.unpacking.noteRow()
		}
		if err != nil || len(row.Cells) > 0 {
			return row, err
		}
	}
}

func (r *sheetReader) row() (row Row, err error) {
	start, err := r.tokens.seek("row")
	if err != nil {
		return row, err
	}
	// Rows and cells need not say where they stand.
	stated, _ := strconv.ParseInt(attribute(start, "r"), 10, 32)
	r.line = max(r.line+1, stated)
	var shown, stored []string
	failed, textBefore := false, r.textBytes
	for column, depth := 0, len(r.tokens.open); len(r.tokens.open) >= depth; {
		token, err := r.tokens.nextInside()
		if err != nil {
			return row, err
		}
		cell, ok := token.(xml.StartElement)
		if !ok || cell.Name.Local != "c" {
			continue
		}
		column++
		if letters := strings.TrimRight(attribute(cell, "r"), "0123456789"); letters != "" {
			if column, err = excelize.ColumnNameToNumber(letters); err != nil {
				return row, err
			}
		}
		text, number, err := r.cell(cell)
		if err != nil {
			return row, err
		}
		if text == "" && number == "" {
			failed = failed || attribute(cell, "t") == "e"
			continue
		}
		if r.textBytes += int64(len(text)); r.textBytes-textBefore > maxSheetRowBytes || r.textBytes > maxUnpacked {
			return row, errTooLarge
		}
		// A cell far beside any list would cost the room of all before it. The last place stands for them.
		place := min(column, MaxCells)
		for len(shown) < place {
			shown, stored = append(shown, ""), append(stored, "")
		}
		shown[place-1], stored[place-1] = text, cmp.Or(number, text)
	}
	row = Row{Line: r.line, Cells: tidy(shown, r.book.exact), Hidden: isHidden(start)}
	if stored = tidy(stored, r.book.exact); !slices.Equal(stored, row.Cells) {
		row.Numbers = stored
	}
	// An error is an empty cell, but a person sees its row.
	if failed && len(row.Cells) == 0 {
		row.Cells = []string{"#N/A"}
	}
	return row, nil
}

// isHidden knows a row that a filter or a person hid, or dragged shut.
func isHidden(row xml.StartElement) bool {
	hidden := attribute(row, "hidden")
	height, err := strconv.ParseFloat(attribute(row, "ht"), 64)
	return hidden == "1" || hidden == "true" || err == nil && height == 0
}

// Java programs write 123456789 as 1.23456789E8, with every digit, also into a
// cell of text. The rounded form that a spreadsheet displays has a plus sign.
var writtenExponent = regexp.MustCompile(`^-?\d\.\d+E\d\d?$`)

func digitsOfText(text string) string {
	if !strings.Contains(text, "E") || !writtenExponent.MatchString(text) {
		return ""
	}
	value, _ := strconv.ParseFloat(text, 64) // The pattern admits only numbers.
	return plainNumber(text, value)
}

// cell returns what a cell shows and, for a number that is no date, its plain digits.
func (r *sheetReader) cell(start xml.StartElement) (shown, number string, err error) {
	c, err := r.tokens.content()
	kind, format := attribute(start, "t"), r.book.formats.ofStyle(attribute(start, "s"))
	switch {
	case err != nil, kind == "e":
		return "", "", err
	case c.text == "" && c.formula && (kind != "str" || !c.hasText):
		return Uncalculated, "", nil
	case c.text == "":
		return "", "", nil
	}
	switch kind {
	case "s":
		c.text, err = r.book.texts.at(c.text)
		return format.text(c.text), digitsOfText(c.text), err
	case "str", "inlineStr":
		return format.text(c.text), digitsOfText(c.text), nil
	case "b":
		return strings.ToUpper(strconv.FormatBool(c.text == "1" || c.text == "true")), "", nil
	case "d":
		return format.writtenDate(c.text), "", nil
	default:
		shown, number = format.number(strings.TrimSpace(c.text))
		return shown, number, nil
	}
}
