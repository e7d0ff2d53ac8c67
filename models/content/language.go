package content

import (
	"maps"
	"slices"
	"strings"

	"example.com/sluice/models"
)

// storedLanguage leaves alone what a saved version may hold, such as "rus": a version never changes.
func storedLanguage(field, written string) (string, error) {
	if _, ok := models.LanguageTag(written); ok {
		return strings.ToLower(strings.ReplaceAll(written, "_", "-")), nil
	}
	return models.ParseLanguage(field, written)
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
	if tag, found := models.MatchLanguage(c.Languages(), subscriberLanguage); found {
		return tag, false
	}
	return c.DefaultLanguage, true
}

// DefaultUnsubscribeLabel is the unsubscribe button's label for a variant that
// sets none.
func DefaultUnsubscribeLabel(tag string) string {
	parsed, _ := models.LanguageTag(tag)
	switch models.BaseLanguage(parsed).String() {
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
