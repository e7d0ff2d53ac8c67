package audience

import (
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// RuleCounts has a count for each rule of a definition, in its order.
type RuleCounts struct {
	Include []RuleCount `json:"include"`
	Exclude []RuleCount `json:"exclude"`
}

// RuleCount is how many of a topic's reachable subscribers meet one rule, whatever the others say.
type RuleCount struct {
	// Rule is in words that complete "chats that".
	Rule  string `json:"rule"`
	Chats int64  `json:"chats"`
}

func newRuleCounts(d Definition, groups []countedGroup) RuleCounts {
	counts := []RuleCount{}
	for i, rule := range d.rules() {
		count := RuleCount{Rule: rule.condition(d.sideOf(i)).String()}
		for _, group := range groups {
			if i < len(group.Meeting) {
				count.Chats += group.Meeting[i]
			}
		}
		counts = append(counts, count)
	}
	return RuleCounts{Include: counts[:len(d.Include)], Exclude: counts[len(d.Include):]}
}

// UnmatchedExclusions words each exclusion that nobody meets. Its value may be misspelt. d is what was counted.
func (e Estimate) UnmatchedExclusions(d Definition) (warnings []i18n.Text) {
	for i, count := range e.rules.Exclude {
		switch {
		case count.Chats > 0:
		case d.SheetID != 0:
			warnings = append(warnings, i18n.T("An exclusion leaves nobody out: the sheet has no chats that %s.", d.Exclude[i].condition(excluding)))
		default:
			warnings = append(warnings, i18n.T("An exclusion leaves nobody out: the topic has no chats that %s.", d.Exclude[i].condition(excluding)))
		}
	}
	return warnings
}

// RequireExcludedAttributes refuses, as CodeConflict, an exclusion by an attribute
// that none of the bot's chats has: the people who were meant would get the message.
func RequireExcludedAttributes(tx *gorm.DB, botID int64, d Definition) error {
	for _, rule := range d.Exclude {
		if rule.Kind != RuleAttribute {
			continue
		}
		spellings, err := spellingsOf(tx, botID, rule.Attribute)
		if err != nil {
			return err
		}
		var inUse bool
		err = tx.Raw(fmt.Sprintf(`SELECT EXISTS (SELECT FROM subscribers WHERE bot_id = %d AND jsonb_exists_any(attributes, ?::text[]))`, botID),
			models.Array(spellings)).Scan(&inUse).Error
		if err != nil {
			return fmt.Errorf("look for an attribute: %w", err)
		}
		if !inUse {
			return models.Conflict("The audience excludes chats by the attribute “%s”, which no subscriber has, so nobody would be left out. "+
				"Choose another attribute, import this one, or remove the rule.", rule.Attribute)
		}
	}
	return nil
}
