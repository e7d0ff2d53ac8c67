package models

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"example.com/sluice/models/i18n"
)

// MaxTranslations is how many languages one text can be written in, beside its default.
const MaxTranslations = 50

// MatchLanguage picks the one of the written languages that suits a reader's. Among equals the earlier wins.
func MatchLanguage(written []string, reader string) (code string, found bool) {
	if slices.Contains(written, reader) {
		return reader, true
	}
	wanted, ok := LanguageTag(reader)
	if !ok {
		return "", false
	}
	// The matcher only gets to choose within one language. Given all of them
	// it would hand Russian to readers of Ukrainian, Belarusian and Kazakh.
	var codes []string
	var candidates []language.Tag
	for _, code := range written {
		if parsed, ok := LanguageTag(code); ok && BaseLanguage(parsed) == BaseLanguage(wanted) {
			codes, candidates = append(codes, code), append(candidates, parsed)
		}
	}
	switch len(codes) {
	case 0:
		return "", false
	case 1:
		return codes[0], true
	}
	_, best, _ := language.NewMatcher(candidates).Match(wanted)
	return codes[best], true
}

// Translations are one text of a team's in other languages, by their codes. The
// default text is kept beside them. In the database they are a jsonb column.
type Translations map[string]string

// Languages lists the codes by alphabet.
func (t Translations) Languages() []string { return slices.Sorted(maps.Keys(t)) }

// For returns the text for a reader of a language: its translation, or else the default.
func (t Translations) For(reader, defaultText string) string {
	if len(t) == 0 {
		return defaultText
	}
	code, found := MatchLanguage(t.Languages(), reader)
	// The default has no language code. If it is Chinese, it is in the script that its translation is not.
	if !found || otherChineseScript(code, reader) && looksChinese(defaultText) {
		return defaultText
	}
	return t[code]
}

// otherChineseScript reports whether one of two codes of a language is Simplified Chinese and the other is not.
func otherChineseScript(one, other string) bool {
	simplified := func(code string) bool {
		tag, _ := LanguageTag(code)
		script, _ := tag.Script()
		return script.String() == "Hans"
	}
	return simplified(one) != simplified(other)
}

// looksChinese tells Chinese from Japanese and Korean by their own letters.
func looksChinese(text string) bool {
	has := func(scripts ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, scripts...) })
	}
	return has(unicode.Han) && !has(unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// TranslationField is the form field, and the field of a refusal, of one translation.
func TranslationField(field, code string) string { return field + "." + code }

// Checked returns the translations as they are stored: under Telegram's spelling of each
// language, and without the empty ones. check is the rule of the default text, and may tidy it.
func (t Translations) Checked(field string, check func(text string) (string, error)) (Translations, error) {
	checked := Translations{}
	for _, written := range t.Languages() {
		if strings.TrimSpace(t[written]) == "" {
			continue
		}
		code, err := ParseLanguage(field, written)
		if err != nil {
			return nil, err
		}
		if _, taken := checked[code]; taken {
			return nil, Invalid(field, "The language %q is there twice. Keep one of them.", code)
		}
		if len(checked) == MaxTranslations {
			return nil, Invalid(field, "A text can be translated into %d languages at most.", MaxTranslations)
		}
		// Browsers send a text area's line ends as CRLF.
		if checked[code], err = check(strings.ReplaceAll(t[written], "\r\n", "\n")); err != nil {
			return nil, Invalid(TranslationField(field, code), "In %s: %s", LanguageName(code), MessageOf(err))
		}
	}
	return checked, nil
}

// Fact stands for all the translations.
func (t Translations) Fact(name i18n.Text) Fact {
	var texts []string
	for _, code := range t.Languages() {
		texts = append(texts, code+": "+t[code])
	}
	return LongFact(name, strings.Join(texts, "; "))
}

// MarshalJSON writes none as an empty object.
func (t Translations) MarshalJSON() ([]byte, error) {
	if t == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]string(t))
}

// GormDataType keeps GORM from taking the map for a relation.
func (Translations) GormDataType() string { return "jsonb" }

// Value implements driver.Valuer.
func (t Translations) Value() (driver.Value, error) { return JSON(t).Value() }

// Scan implements sql.Scanner.
func (t *Translations) Scan(stored any) error {
	*t = Translations{}
	switch stored := stored.(type) {
	case nil:
		return nil
	case []byte:
		return json.Unmarshal(stored, t)
	case string:
		return json.Unmarshal([]byte(stored), t)
	}
	return fmt.Errorf("read translations from a %T", stored)
}
