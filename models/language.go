package models

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"example.com/sluice/models/i18n"
)

const maxLanguageLength = 35

// regionalLanguages are the forms that a list offers beside the plain languages.
var regionalLanguages = []string{"en-gb", "en-us", "es-419", "pt-br", "pt-pt", "zh-hans", "zh-hant"}

// ParseLanguage reads a code or a name, and spells it as Telegram does: "pt_BR"
// is "pt-br", and "rus", "Russian" and "Русский" are "ru". It refuses as CodeInvalid.
func ParseLanguage(field, typed string) (string, error) {
	written := strings.ToLower(strings.TrimSpace(typed))
	if tag, ok := readTag(language.Default, written); ok && len(tag.Extensions()) == 0 && inUse(BaseLanguage(tag)) {
		return strings.ToLower(tag.String()), nil
	}
	if code, ok := languagesByName()[written]; ok {
		return code, nil
	}
	return "", Invalid(field, "%q is not a language. Use a name such as English, or a code such as ru or pt-br.", Storable(typed, maxLanguageLength))
}

// inUse keeps out most of the three-letter codes: "yes", "all" and "off" are among them, or could be.
func inUse(base language.Base) bool {
	return len(base.String()) == 2 || display.Self.Name(base) != ""
}

// LanguageTag reads a stored code for comparing. It folds old and alternative
// codes together: iw with he, nb with no.
func LanguageTag(code string) (language.Tag, bool) {
	return readTag(language.Default|language.Macro, code)
}

func readTag(form language.CanonType, code string) (language.Tag, bool) {
	if len(code) > maxLanguageLength {
		return language.Und, false
	}
	tag, err := form.Parse(code)
	return tag, err == nil && BaseLanguage(tag) != language.Base{}
}

// BaseLanguage is the language as written; Tag.Base would guess one where none is.
func BaseLanguage(tag language.Tag) language.Base {
	base, _, _ := tag.Raw()
	return base
}

// LanguageName is a code's name, or the code if it has none.
func LanguageName(code string) i18n.Text {
	tag, ok := readTag(language.Default, code)
	if name := i18n.LanguageName(tag); ok && !name.IsZero() {
		return name
	}
	return i18n.Verbatim(code)
}

// OwnLanguageName is what a language's readers call it. A code with more than the language is added, to tell its forms apart.
func OwnLanguageName(code string) string {
	name := cmp.Or(display.Self.Name(language.Make(code)), LanguageName(code).String())
	if strings.Contains(code, "-") {
		name += " (" + code + ")"
	}
	return name
}

// Languages lists the codes that a person can pick from, in the order of their names.
func Languages() []string { return slices.Clone(listedLanguages()) }

var listedLanguages = sync.OnceValue(func() []string {
	names := map[string]string{}
	for _, code := range slices.Concat(baseCodes(), regionalLanguages) {
		tag, _ := readTag(language.Default, code)
		if name := LanguageName(code).String(); strings.EqualFold(tag.String(), code) && inUse(BaseLanguage(tag)) && name != code {
			names[code] = name
		}
	}
	var codes []string
	for code := range names {
		codes = append(codes, code)
	}
	slices.SortFunc(codes, func(a, b string) int {
		return cmp.Or(cmp.Compare(names[a], names[b]), len(a)-len(b), cmp.Compare(a, b))
	})
	// Of codes that share a name, such as zh and cmn, the shortest stays.
	return slices.CompactFunc(codes, func(a, b string) bool { return names[a] == names[b] })
})

// languagesByName knows each language by its own name, and in those that the bot speaks.
var languagesByName = sync.OnceValue(func() map[string]string {
	codes := map[string]string{"norwegian": "no", "norsk": "no", "farsi": "fa", "mandarin": "zh"} // x/text has other names for these.
	for _, namer := range []display.Namer{display.English.Tags(), display.Self, display.Russian.Tags(), display.Japanese.Tags(), display.Chinese.Tags()} {
		// Where two share a name, as a language and its region may, the shorter code has it.
		for _, code := range slices.SortedStableFunc(slices.Values(listedLanguages()), func(a, b string) int { return len(a) - len(b) }) {
			if name := strings.ToLower(namer.Name(language.Make(code))); name != "" && codes[name] == "" {
				codes[name] = code
			}
		}
	}
	return codes
})

// LanguageSpellings lists the codes that stored rows may have for a language: "ru" and "rus".
func LanguageSpellings(code string) []string {
	base, rest, regional := strings.Cut(code, "-")
	tag, _ := LanguageTag(base)
	spellings := []string{code}
	for _, other := range codesOfLanguage()[tag] {
		if regional {
			other += "-" + rest
		}
		if other != code {
			spellings = append(spellings, other)
		}
	}
	return spellings
}

var codesOfLanguage = sync.OnceValue(func() map[language.Tag][]string {
	codes := map[language.Tag][]string{}
	for _, code := range baseCodes() {
		if tag, _ := LanguageTag(code); inUse(BaseLanguage(tag)) {
			codes[tag] = append(codes[tag], code)
		}
	}
	return codes
})

// baseCodes lists the codes of two and three letters, since x/text lists none of the alternative ones.
func baseCodes() (codes []string) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for _, first := range letters {
		for _, second := range letters {
			codes = append(codes, string(first)+string(second))
			for _, third := range letters {
				codes = append(codes, string(first)+string(second)+string(third))
			}
		}
	}
	return slices.DeleteFunc(codes, func(code string) bool {
		_, ok := LanguageTag(code)
		return !ok
	})
}
