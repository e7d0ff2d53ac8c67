// Package i18n keeps words for people in a form that can be translated: an
// English format, which is also the key of its translations, and the arguments.
//
// A format is a constant and a whole sentence or label. Code never cuts, joins
// with + or changes the case of the result, since other languages differ in all of that.
package i18n

import "fmt"

// Text is words whose reader's language is not known yet. The zero Text says nothing.
type Text struct {
	format string
	// singular is set if the first argument is a Count that chooses between it and format.
	singular string
	args     []any
	english  string
}

// T returns the text of an English format. An argument that is a Text is translated with it.
func T(format string, args ...any) Text {
	return Text{format: format, args: args, english: fmt.Sprintf(format, args...)}
}

// Integer is a type of number that can be counted with.
type Integer interface{ ~int | ~int32 | ~int64 }

// N returns a text that depends on a count, which is its first argument:
// N(2, "%d copy of %s", "%d copies of %s", name). A format that leaves the count
// out numbers the other arguments, as in "A copy of %[2]s".
// The plural is the key, and a translation has as many forms as its language needs.
func N[I Integer](count I, singular, plural string, args ...any) Text {
	text := Text{format: plural, singular: singular, args: append([]any{Count(count)}, args...)}
	text.english = text.translate(english)
	return text
}

// Verbatim is text that is never translated: what a user typed, or what Telegram said.
func Verbatim(words string) Text {
	if words == "" {
		return Text{}
	}
	return T("%s", words)
}

// IsZero reports whether the text says nothing.
func (t Text) IsZero() bool { return t.english == "" }

// Is reports whether two texts have one key, whatever their arguments. It tells a named text from others.
func (t Text) Is(other Text) bool { return t.format == other.format }

// String returns the text in English, as the API, logs and commands give it.
func (t Text) String() string { return t.english }

// MarshalText makes the text its English in JSON. To keep the arguments, see Stored.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.english), nil }

// UnmarshalText reads what MarshalText wrote. Only the English is left, so it is Verbatim.
func (t *Text) UnmarshalText(words []byte) error {
	*t = Verbatim(string(words))
	return nil
}

// englishFormat is the format to use where there is no translation.
func (t Text) englishFormat() string {
	if t.singular != "" && len(t.args) > 0 && t.args[0] == Count(1) {
		return t.singular
	}
	return t.format
}
