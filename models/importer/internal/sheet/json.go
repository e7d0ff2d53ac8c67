package sheet

import (
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// jsonStart does not take a title such as "[2026-03-04] Export" for an array.
var jsonStart = regexp.MustCompile(`^(?:\s*(?://|` + "```" + `).*[\r\n])*\s*(?:\{\s*["'}]|\[\s*(?:[\[\]{"']|(?:null|NaN|-?Infinity|-?\d[\d.eE+]*)\s*[,\]]))`)

// IsJSON tells by the top of a file whether it is JSON and, if so, whether each line is an item.
func IsJSON(head string) (isJSON, byLine bool) {
	if !jsonStart.MatchString(head) {
		return false, false
	}
	const enough = 20
	var whole, others int
	for line := range strings.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch line = strings.TrimSpace(line); {
		case line == "", strings.HasPrefix(line, "//"), strings.HasPrefix(line, "```"):
		case whole+others == enough:
			return true, whole >= others
		case jsontext.Value(line).IsValid(lenient...):
			whole++
		case whole+others == 0 && line[0] == '[':
			return true, false
		default:
			others++
		}
	}
	// One line alone is the whole list, not an item of it.
	return true, whole >= others && whole+others > 1
}

// lenient leaves a fault inside an item to that item.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

// JSONFile is an array, or JSON Lines, as a Book. An item is a value, an array
// of cells, or an object, whose keys are columns in the order of their first use.
type JSONFile struct {
	File     *io.SectionReader
	Encoding string
	ByLine   bool
	// KeepsEmptyKey, unless nil, chooses the keys that are columns though no item gives them a value. They come last.
	KeepsEmptyKey func(key string) bool
}

// Sheets is the one without a name.
func (JSONFile) Sheets() []string { return []string{""} }

// Read starts at the top of the file, whose position then tells how far it has come.
func (f JSONFile) Read(string) (Reader, error) { return f.open() }

func (f JSONFile) open() (*jsonReader, error) {
	text, err := Decode(f.File, f.Encoding)
	if err != nil {
		return nil, err
	}
	r := &jsonReader{columns: map[string]int{}, emptyKeys: map[string]bool{}, item: jsontext.NewDecoder(strings.NewReader(""))}
	if f.ByLine {
		r.source = jsonLines{newLines(text)}
	} else {
		left := &io.LimitedReader{R: text}
		r.source = &jsonArray{decoder: jsontext.NewDecoder(left, lenient...), left: left}
	}
	return r, nil
}

// Keys reads the whole file, since a key may first appear in its last item.
// It counts the items too: an array on one line passes any limit of lines.
func (f JSONFile) Keys(maxItems int) ([]string, error) {
	r, err := f.open()
	for items := 0; err == nil; items++ {
		if items > maxItems {
			return nil, models.Refuse(models.CodeTooLarge, "The JSON has more than %d items. Split the file.", maxItems)
		}
		_, err = r.Next()
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	keys := r.keys
	for _, key := range slices.Sorted(maps.Keys(r.emptyKeys)) {
		filled := slices.ContainsFunc(r.keys, func(other string) bool { return other == key || strings.HasPrefix(other, key+".") })
		if !filled && f.KeepsEmptyKey != nil && f.KeepsEmptyKey(key) {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// HasKeys reports whether any of the first items is an object with a key.
func (f JSONFile) HasKeys(items int) bool {
	r, err := f.open()
	for ; err == nil && items > 0 && len(r.keys) == 0; items-- {
		_, err = r.Next()
	}
	return r != nil && len(r.keys) > 0
}

// jsonSource yields the text of each item, with its line or its place in the array.
type jsonSource interface {
	next() (item string, place int64, err error)
}

type jsonLines struct{ lines *lines }

func (l jsonLines) next() (string, int64, error) {
	for {
		line, err := l.lines.next()
		if err != nil {
			return "", 0, err
		}
		if text := strings.TrimFunc(line.text, isPadding); text != "" {
			// Lines that were cut out of an array keep their commas.
			return strings.TrimSuffix(text, ","), line.number, nil
		}
	}
}

// jsonArray also reads objects that merely follow each other, as jq prints them.
type jsonArray struct {
	decoder *jsontext.Decoder
	left    *io.LimitedReader
	items   int64
}

func (a *jsonArray) next() (string, int64, error) {
	for {
		a.left.N = 16 * maxRowBytes
		kind, depth := a.decoder.PeekKind(), a.decoder.StackDepth()
		if depth == 0 && kind == '[' || depth == 1 && kind == ']' {
			if _, err := a.decoder.ReadToken(); err != nil {
				return "", 0, a.explain(err)
			}
			continue
		}
		item, err := a.decoder.ReadValue()
		if err != nil {
			return "", 0, a.explain(err)
		}
		a.items++
		return string(item), a.items, nil
	}
}

// NotAList is the advice for JSON that has its list inside an object.
var NotAList = i18n.T(`Sluice reads an array, or one item a line. If the list is inside an object, take it out first, as with: jq .users`)

var notANumber = regexp.MustCompile(`'[NI]' (at start of value|in number)`)

func (a *jsonArray) explain(err error) error {
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case a.left.N == 0:
		return models.Invalid("file", "Item %d of the JSON is far longer than the limit of 64 KB. %s", a.items+1, NotAList)
	case errors.Is(err, io.ErrUnexpectedEOF) && broken:
		return models.Invalid("file", "The JSON is cut off after item %d. Export it again.", a.items)
	case broken && notANumber.MatchString(syntax.Err.Error()):
		return models.Invalid("file", "Item %d of the JSON holds NaN, None or Infinity, which JSON forbids. Write null in its place, as pandas does with to_json, or export a CSV.", a.items+1)
	case broken:
		return models.Invalid("file", "The JSON is broken at item %d, byte %d: %s.", a.items+1, syntax.ByteOffset+1, models.Storable(syntax.Err.Error(), 200))
	}
	return err
}

type jsonReader struct {
	source  jsonSource
	item    *jsontext.Decoder
	keys    []string
	columns map[string]int
	cells   []string
	// emptyKeys have been met without a value.
	emptyKeys map[string]bool
}

func (r *jsonReader) Next() (Row, error) {
	item, place, err := r.source.next()
	if err != nil {
		return Row{}, err
	}
	if len(item) > maxRowBytes {
		return Row{Line: place, Cells: []string{item[:maxRowBytes]}, Problem: Problem{Kind: RowTooLong}}, nil
	}
	known := len(r.keys)
	switch err := r.parse(item); {
	case errors.Is(err, errManyKeys):
		return Row{}, models.Invalid("file", "The JSON has more than %d different keys. %s", MaxColumns, NotAList)
	case errors.Is(err, errLongKey):
		return Row{}, models.Invalid("file", "Item %d of the JSON has a key that is longer than the limit of %d bytes, with the keys around it.", place, maxKeyBytes)
	case err != nil:
		for _, key := range r.keys[known:] {
			delete(r.columns, key)
		}
		r.keys = r.keys[:known]
		return Row{Line: place, Cells: []string{item}, Problem: Problem{Kind: ItemBroken}}, nil
	}
	if r.cells = tidy(r.cells, false); len(r.cells) == 0 {
		return Row{Line: place, Cells: []string{item}, Problem: Problem{Kind: ItemEmpty}}, nil
	}
	return Row{Line: place, Cells: r.cells}, nil
}

// maxKeyBytes also limits how deep objects nest, since a key holds its whole path.
const maxKeyBytes = 1024

var (
	errManyKeys = errors.New("too many keys")
	errLongKey  = errors.New("a key is too long")
)

func (r *jsonReader) parse(item string) (err error) {
	r.item.Reset(strings.NewReader(item), jsontext.AllowInvalidUTF8(true))
	r.cells = make([]string, len(r.keys))
	if r.item.PeekKind() == '{' {
		err = r.object("")
	} else {
		r.cells, err = r.values()
	}
	if err == nil && r.item.InputOffset() < int64(len(item)) {
		return errors.New("more follows the item")
	}
	return err
}

// object names a key inside another by its path, as in "chat.id".
func (r *jsonReader) object(path string) error {
	_, err := r.item.ReadToken()
	for err == nil && r.item.PeekKind() != '}' {
		err = r.member(path)
	}
	if err == nil {
		_, err = r.item.ReadToken()
	}
	return err
}

func (r *jsonReader) member(path string) error {
	name, err := r.item.ReadToken()
	if err != nil {
		return err
	}
	key := name.String()
	switch {
	case path == "":
	case strings.HasPrefix(key, "$"):
		// MongoDB wraps a value in its type, as in {"$numberLong": "5"}.
		key = path
	default:
		key = path + "." + key
	}
	if len(key) > maxKeyBytes {
		return errLongKey
	}
	if r.item.PeekKind() == '{' {
		return r.object(key)
	}
	values, err := r.values()
	if err != nil {
		return err
	}
	// A null makes no column: elsewhere the key may hold an object.
	if values = slices.DeleteFunc(values, func(v string) bool { return v == "" }); len(values) == 0 {
		if len(r.emptyKeys) < MaxColumns {
			r.emptyKeys[key] = true
		}
		return nil
	}
	column, known := r.columns[key]
	if !known {
		if column = len(r.keys); column == MaxColumns {
			return errManyKeys
		}
		r.keys, r.cells, r.columns[key] = append(r.keys, key), append(r.cells, ""), column
	}
	r.cells[column] = strings.Join(values, ", ")
	return nil
}

// values reads one value, or each of an array.
func (r *jsonReader) values() (values []string, err error) {
	if r.item.PeekKind() != '[' {
		value, err := r.value()
		return []string{value}, err
	}
	_, err = r.item.ReadToken()
	for err == nil && r.item.PeekKind() != ']' {
		var value string
		value, err = r.value()
		values = append(values, value)
	}
	if err == nil {
		_, err = r.item.ReadToken()
	}
	return values, err
}

// value keeps every digit of a number, and what is nested deeper as JSON.
func (r *jsonReader) value() (string, error) {
	if r.item.PeekKind() == '"' {
		text, err := r.item.ReadToken()
		return text.String(), err
	}
	raw, err := r.item.ReadValue()
	if raw.Kind() == 'n' {
		return "", err
	}
	return string(raw), err
}
