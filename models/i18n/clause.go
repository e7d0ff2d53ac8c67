package i18n

import "strings"

// Clause makes one of Sluice's own sentences or labels fit inside another sentence, as after a colon.
// It drops the full stop. Only English also loses its capital, which other languages may need.
func Clause(sentence Text) Text { return T("%s", clause{sentence}) }

type clause struct{ sentence Text }

func (c clause) String() string {
	words := strings.TrimSuffix(c.sentence.english, ".")
	if words == "" || strings.HasPrefix(words, "Telegram") || strings.HasPrefix(words, "Sluice") {
		return words
	}
	return strings.ToLower(words[:1]) + words[1:]
}

func (c clause) in(reader Language) string {
	if words := c.sentence.In(reader); words != c.sentence.english {
		return strings.TrimSuffix(words, ".")
	}
	return c.String()
}
