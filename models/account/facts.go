package account

import (
	"fmt"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// Facts are what a change to the user depends on.
func (u User) Facts() models.Facts {
	return models.Facts{models.ChoiceFact(i18n.T("role"), u.Role, Role.Label)}
}

// FactsWith adds the user's live tokens, which a removal or a demotion affects too.
func (u User) FactsWith(tokens []Token) models.Facts {
	var list strings.Builder
	for _, token := range tokens {
		fmt.Fprintln(&list, token.ID, token.Role)
	}
	return append(u.Facts(), models.LongFact(i18n.T("their API tokens"), list.String()))
}

// Facts are what a change to the token depends on.
func (t Token) Facts() models.Facts {
	var owner string
	if t.Owner != nil {
		owner = *t.Owner
	}
	return models.Facts{{Name: i18n.T("owner"), Value: owner}, models.ChoiceFact(i18n.T("token's role"), t.Role, Role.Label)}
}
