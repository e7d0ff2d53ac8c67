package i18n

import (
	"cmp"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// LanguageName is what the reader calls a language. It is empty if the language has no name.
func LanguageName(tag language.Tag) Text { return T("%s", languageName{tag}) }

// languageName needs no translation of ours, since x/text has the names.
type languageName struct{ tag language.Tag }

func (n languageName) String() string { return display.English.Tags().Name(n.tag) }

func (n languageName) in(reader language.Tag) string {
	if namer := display.Tags(reader); namer != nil {
		return cmp.Or(namer.Name(n.tag), n.String())
	}
	return n.String()
}
