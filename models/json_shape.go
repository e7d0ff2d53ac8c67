package models

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/sluice/models/i18n"
)

// MaxBatch is the most items that one call of the API takes.
const MaxBatch = 1000

// The outer limits of what a client sends. Every field has a far lower one of its own.
const (
	MaxListItems  = 10_000
	MaxTextBytes  = 1 << 20
	maxJSONValues = 250_000
	maxJSONDepth  = 200
)

// CheckJSONShape refuses JSON that would take far more memory decoded than as text: three
// bytes can stand for a whole record. Call it before decoding, which reports any bad syntax.
// maxString is MaxTextBytes, unless a string holds a whole file.
func CheckJSONShape(text []byte, maxString int) error {
	// The decoder reads a bytes.Buffer in place.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for values := 0; ; {
		depth := decoder.StackDepth()
		kind, size, err := skipToken(decoder)
		if err != nil {
			return nil //nolint:nilerr // It is the end, or the place where decoding will stop too.
		}
		if size > maxString {
			return Invalid("", "The JSON has a text or a number of %d bytes; the limit is %d.", i18n.Count(size), i18n.Count(maxString))
		}
		// An object counts its names and its values.
		parent, items := decoder.StackIndex(min(depth, decoder.StackDepth()))
		if kind == '}' || kind == ']' || parent == '{' && items%2 == 1 {
			continue
		}
		if parent == '{' {
			items /= 2
		}
		switch values++; {
		case items > MaxListItems && depth > 0:
			return refuseLongList(decoder.StackPointer().Parent(), parent)
		case values > maxJSONValues:
			return Refuse(CodeTooLarge, "The JSON holds more than %d values in all, which is the limit. Send less at a time.", i18n.Count(maxJSONValues))
		case decoder.StackDepth() > maxJSONDepth:
			return Invalid("", "The JSON is nested more than %d deep, which is the limit.", maxJSONDepth)
		}
	}
}

// skipToken returns the size of a string or a number as it is written.
func skipToken(decoder *jsontext.Decoder) (kind jsontext.Kind, size int, err error) {
	if kind = decoder.PeekKind(); kind == '"' || kind == '0' {
		value, err := decoder.ReadValue()
		return kind, len(value), err
	}
	_, err = decoder.ReadToken()
	return kind, 0, err
}

func refuseLongList(place jsontext.Pointer, kind jsontext.Kind) error {
	names := slices.DeleteFunc(slices.Collect(place.Tokens()), func(token string) bool { return strings.Trim(token, "0123456789") == "" })
	const maxQuoted = 100
	field := strings.Join(names, ".")
	field = Storable(field[:min(len(field), maxQuoted)], maxQuoted)
	switch {
	case place == "" && kind == '[':
		return Refuse(CodeTooLarge, "The batch has more than %d items; the limit is %d a call.", i18n.Count(MaxListItems), i18n.Count(MaxBatch))
	case field == "":
		return Invalid("", "The JSON has a list or an object of more than %d items, which is the limit.", i18n.Count(MaxListItems))
	}
	return Invalid(field, "The field %q has more than %d items, which is past the limit of any field.", field, i18n.Count(MaxListItems))
}
