package models

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/sluice/models/i18n"
)

// RequiredText trims what a person typed, and refuses it if it is empty,
// longer than limit code points, or not text that PostgreSQL can store.
// The noun is what a refusal calls the field, such as "first name".
func RequiredText(field string, noun i18n.Text, value string, limit int) (string, error) {
	value, err := OptionalText(field, noun, value, limit)
	if err == nil && value == "" {
		return "", Invalid(field, "The %s is required.", noun)
	}
	return value, err
}

// OptionalText is RequiredText for a value that may be empty.
func OptionalText(field string, noun i18n.Text, value string, limit int) (string, error) {
	value = strings.TrimSpace(value)
	if !utf8.ValidString(value) || strings.ContainsRune(value, 0) {
		return "", Invalid(field, "The %s holds bytes that are not text.", noun)
	}
	if length := utf8.RuneCountInString(value); length > limit {
		return "", Invalid(field, "The %s has %d characters; the limit is %d.", noun, length, limit)
	}
	return value, nil
}

// MeansNothing knows how people and programs write that there is no value. Such
// a word could be a name, but never a language, a zone or a time.
func MeansNothing(text string) bool {
	text = strings.TrimSpace(text)
	// R writes NA. In lower case that is a language's code.
	return text == "NA" || slices.Contains([]string{"", "null", "none", "nil", "nan", "n/a", "#n/a", "undefined", "-", "–", "—"}, strings.ToLower(text))
}

// Storable makes text from another system fit a column, for text that cannot
// be refused, such as an error from Telegram.
func Storable(value string, limit int) string {
	runes := []rune(strings.ReplaceAll(value, "\x00", ""))
	return string(runes[:min(len(runes), limit)])
}
