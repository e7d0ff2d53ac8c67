package content

import (
	"slices"
)

// Answer is one of those that a message offers. Its key is the same in every language.
type Answer struct {
	Key string
	// Label is its button's, in the default language, as it was written.
	Label string
}

// Answers lists those of the default language in the order of their buttons, each once. Valid content has the same in every language.
func (c Content) Answers() (answers []Answer) {
	for _, b := range slices.Concat(c.Variants[c.DefaultLanguage].Buttons...) {
		if b.Answer != "" && !slices.ContainsFunc(answers, func(a Answer) bool { return a.Key == b.Answer }) {
			answers = append(answers, Answer{Key: b.Answer, Label: b.Text})
		}
	}
	return answers
}
