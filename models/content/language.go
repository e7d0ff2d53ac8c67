package content

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"example.com/sluice/models"
)

// canonical folds old and alternative codes together: iw with he, nb with no.
const canonical = language.Default | language.Macro

// NormalizeLanguage spells a language tag as Telegram does: "pt_BR" becomes
// "pt-br". It fails with a *models.Error on the field "language".
func NormalizeLanguage(tag string) (string, error) {
	return normalizeLanguage("language", tag)
}

func normalizeLanguage(field, written string) (string, error) {
	tag := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(written), "_", "-"))
	if _, ok := parseLanguage(tag); !ok {
		return "", models.Invalid(field, "%.40q is not a language tag. Use one such as en, ru, pt-br or zh-hans.", written)
	}
	return tag, nil
}

func parseLanguage(tag string) (language.Tag, bool) {
	if len(tag) > maxLanguageLength {
		return language.Und, false
	}
	parsed, err := canonical.Parse(tag)
	return parsed, err == nil && baseOf(parsed) != language.Base{}
}

// baseOf is the language as written; Tag.Base would guess one where none is.
func baseOf(tag language.Tag) language.Base {
	base, _, _ := tag.Raw()
	return base
}

// Languages lists the variants' tags: the default, then the rest by alphabet.
func (c Content) Languages() []string {
	tags := slices.Sorted(maps.Keys(c.Variants))
	if i := slices.Index(tags, c.DefaultLanguage); i > 0 {
		tags = slices.Insert(slices.Delete(tags, i, i+1), 0, c.DefaultLanguage)
	}
	return tags
}

// Variant chooses the variant for a subscriber's language and returns its key
// in Variants. fellBack tells that no variant is in that language, so the
// default stands in.
func (c Content) Variant(subscriberLanguage string) (tag string, fellBack bool) {
	if _, ok := c.Variants[subscriberLanguage]; ok {
		return subscriberLanguage, false
	}
	wanted, ok := parseLanguage(subscriberLanguage)
	if !ok {
		return c.DefaultLanguage, true
	}
	// The matcher only gets to choose within one language. Given all of them
	// it would hand Russian to readers of Ukrainian, Belarusian and Kazakh.
	var keys []string
	var candidates []language.Tag
	for _, key := range c.Languages() {
		if parsed, ok := parseLanguage(key); ok && baseOf(parsed) == baseOf(wanted) {
			keys, candidates = append(keys, key), append(candidates, parsed)
		}
	}
	switch len(keys) {
	case 0:
		return c.DefaultLanguage, true
	case 1:
		return keys[0], false
	}
	_, best, _ := language.NewMatcher(candidates).Match(wanted)
	return keys[best], false
}

// DefaultUnsubscribeLabel is the unsubscribe button's label for a variant that
// sets none.
func DefaultUnsubscribeLabel(tag string) string {
	parsed, _ := parseLanguage(tag)
	switch baseOf(parsed).String() {
	case "ja":
		return "配信を停止"
	case "ru":
		return "Отписаться"
	case "zh":
		if script, _ := parsed.Script(); script.String() == "Hant" {
			return "取消訂閱"
		}
		return "取消订阅"
	}
	return "Unsubscribe"
}
