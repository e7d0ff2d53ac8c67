package audience

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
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

// CountRules counts for each rule of a resolved definition, in one reading of the topic.
func CountRules(tx *gorm.DB, botID int64, d Definition) (RuleCounts, error) {
	q, err := newQuery(tx, botID, d, nil)
	if err != nil {
		return RuleCounts{}, err
	}
	counts, columns := []RuleCount{}, sql{}
	for i, rule := range slices.Concat(d.Include, d.Exclude) {
		on := side(i < len(d.Include))
		counts, columns.Vars = append(counts, RuleCount{Rule: rule.condition(on).String()}), append(columns.Vars, rule.test(q, on))
	}
	if len(counts) > 0 {
		columns.SQL = strings.Join(slices.Repeat([]string{`count(*) FILTER (WHERE ?)`}, len(counts)), ", ")
		var chats []int64
		err := tx.Raw(fmt.Sprintf(`
			SELECT unnest(ARRAY[?]) FROM subscriptions m JOIN subscribers s ON s.id = m.subscriber_id
			WHERE m.topic_id = %d AND %s AND %s`, q.topicID, subscriber.SubscribedSQL, subscriber.InReachSQL), columns).Scan(&chats).Error
		if err != nil {
			return RuleCounts{}, fmt.Errorf("count the audience's rules: %w", err)
		}
		for i, n := range chats {
			counts[i].Chats = n
		}
	}
	return RuleCounts{Include: counts[:len(d.Include)], Exclude: counts[len(d.Include):]}, nil
}

// UnmatchedExclusions words each exclusion of a resolved definition that nobody meets. Its value may be misspelt.
func UnmatchedExclusions(tx *gorm.DB, botID int64, d Definition) (warnings []i18n.Text, err error) {
	counts, err := CountRules(tx, botID, Definition{Topic: d.Topic, Exclude: d.Exclude})
	for i, count := range counts.Exclude {
		if count.Chats == 0 {
			warnings = append(warnings, i18n.T("An exclusion leaves nobody out: the topic has no chats that %s.", d.Exclude[i].condition(excluding)))
		}
	}
	return warnings, err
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
