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
func DiffWords(before, after string) (spans []Span) {
	diffBy(word.FindAllString(before, -1), word.FindAllString(after, -1), func(w string) string { return w }, func(kind SpanKind, words []string) {
		spans = append(spans, Span{Kind: kind, Text: strings.Join(words, "")})
	})
	return spans
}

// diffBy hands each stretch of two lists to found. Words with the same key are the same.
func diffBy[Word any](before, after []Word, key func(Word) string, found func(SpanKind, []Word)) {
	// The library compares runes, so each distinct word is given one. They
	// start above the surrogates, which would not survive in a string.
	const firstCode = 0x10000
	var distinct []Word
	codes, nextCode := map[string]rune{}, rune(firstCode)
	encode := func(words []Word) (encoded []rune) {
		for _, w := range words {
			name := key(w)
			if _, ok := codes[name]; !ok {
				codes[name] = nextCode
				nextCode++
				distinct = append(distinct, w)
			}
			encoded = append(encoded, codes[name])
		}
		return encoded
	}

	for _, d := range diffmatchpatch.New().DiffMainRunes(encode(before), encode(after), false) {
		var words []Word
		for _, code := range d.Text {
			words = append(words, distinct[code-firstCode])
		}
		if len(words) > 0 {
			found(spanKinds[d.Type], words)
		}
	}
}
