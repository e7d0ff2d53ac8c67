package audience

import (
	"fmt"
	"iter"
	"slices"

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
	// Rules has the counts of a group's rules.
	Rules []RuleCount `json:"rules,omitempty"`
}

// countedRules are the rules with their sides. A group is followed by its own.
func (d Definition) countedRules() iter.Seq2[Rule, side] {
	return func(yield func(Rule, side) bool) {
		for i, outer := range slices.Concat(d.Include, d.Exclude) {
			for _, rule := range append([]Rule{outer}, outer.Rules...) {
				if !yield(rule, side(i < len(d.Include))) {
					return
				}
			}
		}
	}
}

func newRuleCounts(d Definition, groups []countedGroup) RuleCounts {
	// next is the place among the countedRules.
	next := 0
	var count func(rules []Rule, on side) []RuleCount
	count = func(rules []Rule, on side) []RuleCount {
		counts := make([]RuleCount, len(rules))
		for i, rule := range rules {
			counts[i].Rule = rule.condition(on).String()
			for _, group := range groups {
				if next < len(group.Meeting) {
					counts[i].Chats += group.Meeting[next]
				}
			}
			next++
			counts[i].Rules = count(rule.Rules, on)
		}
		return counts
	}
	return RuleCounts{Include: count(d.Include, including), Exclude: count(d.Exclude, excluding)}
}

// Ungrouped puts the counts of each group's rules in its place.
func Ungrouped(counts []RuleCount) (single []RuleCount) {
	for _, count := range counts {
		if single = append(single, count.Rules...); len(count.Rules) == 0 {
			single = append(single, count)
		}
	}
	return single
}

// UnmatchedExclusions words each exclusion that nobody meets. Its value may be misspelt. d is what was counted.
func (e Estimate) UnmatchedExclusions(d Definition) (warnings []i18n.Text) {
	rules := ungrouped(d.Exclude)
	for i, count := range Ungrouped(e.rules.Exclude) {
		switch {
		case count.Chats > 0:
		case d.SheetID != 0:
			warnings = append(warnings, i18n.T("An exclusion leaves nobody out: the sheet has no chats that %s.", rules[i].condition(excluding)))
		default:
			warnings = append(warnings, i18n.T("An exclusion leaves nobody out: the topic has no chats that %s.", rules[i].condition(excluding)))
		}
	}
	return warnings
}

// RequireExcludedAttributes refuses, as CodeConflict, an exclusion by an attribute
// that none of the bot's chats has: the people who were meant would get the message.
func RequireExcludedAttributes(tx *gorm.DB, botID int64, d Definition) error {
	for _, rule := range ungrouped(d.Exclude) {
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
