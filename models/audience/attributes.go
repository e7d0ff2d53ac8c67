package audience

import (
	"strings"
	"unicode"

	"example.com/sluice/models"
)

const (
	maxAttributes     = 50
	maxAttributeName  = 64
	maxAttributeValue = 1000
)

// identifier spells a heading as a name: " Sign-up Date " is "sign_up_date".
func identifier(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return strings.Join(words, "_")
}

func parseAttributeName(field, name string) (string, error) {
	name, err := models.RequiredText("attribute name", identifier(name), maxAttributeName)
	if err != nil {
		return "", models.Invalid(field, "%s", err)
	}
	return name, nil
}
