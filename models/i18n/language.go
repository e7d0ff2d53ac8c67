package i18n

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/message/catalog"
)

// Language is what a reader reads. It knows the translations, the plural rules and
// how numbers are written. The zero Language is English.
type Language struct {
	tag     language.Tag
	printer *message.Printer
}

// english is the language of the formats, so it has no translations.
var english = NewLanguage(language.English, catalog.NewBuilder())

// NewLanguage returns a language with translations, keyed by the English format. A missing one shows in English.
func NewLanguage(tag language.Tag, translations catalog.Catalog) Language {
	return Language{tag, message.NewPrinter(tag, message.Catalog(translations))}
}

// Tag identifies the language.
func (l Language) Tag() language.Tag {
	if l.printer == nil {
		return language.English
	}
	return l.tag
}

// In returns the text as a reader of the language sees it.
func (t Text) In(reader Language) string {
	if reader.printer == nil {
		return t.english
	}
	return t.translate(reader)
}

func (t Text) translate(reader Language) string {
	args := make([]any, len(t.args))
	for i, arg := range t.args {
		switch arg := arg.(type) {
		case Count:
			args[i] = int64(arg)
		case Text:
			args[i] = asWritten{arg.In(reader)}
		case Stored:
			args[i] = asWritten{arg.In(reader)}
		case languageName:
			args[i] = arg.in(reader.tag)
		default:
			args[i] = asWritten{arg}
		}
	}
	return reader.printer.Sprintf(message.Key(t.format, t.englishFormat()), args...)
}

// Count is an amount, written with %d and its digits grouped: 1,204,000.
// Any other number is taken for an id or a version, and is not grouped.
type Count int64

// Format writes the count in English.
func (c Count) Format(f fmt.State, verb rune) {
	_, _ = english.printer.Fprintf(f, fmt.FormatString(f, verb), int64(c))
}

// asWritten hides a value from the printer, which would group the digits of a chat id.
type asWritten struct{ value any }

func (a asWritten) Format(f fmt.State, verb rune) {
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), a.value)
}
