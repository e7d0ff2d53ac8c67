package content

import (
	"regexp"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Span is a stretch of text that two versions share, or that only one has.
type Span struct {
	Kind SpanKind `json:"kind"`
	Text string   `json:"text"`
}

// SpanKind tells which of two versions has a span.
type SpanKind string

// The kinds of span.
const (
	SpanSame    SpanKind = "same"
	SpanRemoved SpanKind = "removed"
	SpanAdded   SpanKind = "added"
)

var spanKinds = map[diffmatchpatch.Operation]SpanKind{
	diffmatchpatch.DiffEqual:  SpanSame,
	diffmatchpatch.DiffDelete: SpanRemoved,
	diffmatchpatch.DiffInsert: SpanAdded,
}

// word matches a tag without attributes, a word, or any one other character.
// Chinese and Japanese have no spaces, so there each character is a word.
var word = regexp.MustCompile(`</?[a-zA-Z-]+>|(?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}]|[\pM\pN_])+|(?s:.)`)

// DiffWords compares two texts word by word. Without its added spans the
// result spells before; without its removed ones, after.
func DiffWords(before, after string) []Span {
	// The library compares runes, so each distinct word is given one. They
	// start above the surrogates, which would not survive in a string.
	const firstCode = 0x10000
	var words []string
	codes, nextCode := map[string]rune{}, rune(firstCode)
	encode := func(text string) (encoded []rune) {
		for _, w := range word.FindAllString(text, -1) {
			if _, ok := codes[w]; !ok {
				codes[w] = nextCode
				nextCode++
				words = append(words, w)
			}
			encoded = append(encoded, codes[w])
		}
		return encoded
	}

	var spans []Span
	for _, d := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		var text strings.Builder
		for _, code := range d.Text {
			text.WriteString(words[code-firstCode])
		}
		if text.Len() > 0 {
			spans = append(spans, Span{Kind: spanKinds[d.Type], Text: text.String()})
		}
	}
	return spans
}
