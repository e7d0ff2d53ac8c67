package parts

import (
	"net/url"
	"slices"
	"strconv"

	"example.com/sluice/models/audience"
)

// ListQuery writes a selection as the subscriber list's form sends it.
func ListQuery(sel audience.Selection) url.Values {
	f := sel.Filter
	query := url.Values{
		"search": {f.Search}, "status": {string(f.Status)}, "topic": {f.Topic}, "language": {f.Language},
		"updated_since": {f.UpdatedSince}, "segment_id": {unlessZero(sel.SegmentID)},
	}
	for side, rules := range map[string][]audience.Rule{"include": sel.Include, "exclude": sel.Exclude} {
		for _, r := range typedRules(rules) {
			for name, value := range map[string]string{
				"or": r.or, "kind": string(r.Kind), "attribute": r.Attribute, "compare": string(r.Compare), "broadcast_id": unlessZero(r.BroadcastID),
				"values": r.values, "number": r.number, "upper": r.upper, "date": r.Date, "days": unlessZero(int64(r.Days)),
			} {
				query.Add(side+"."+name, value)
			}
		}
	}
	for name, values := range query {
		if !slices.ContainsFunc(values, func(value string) bool { return value != "" }) {
			delete(query, name)
		}
	}
	return query
}

// typedRule is one row of the rule editor.
type typedRule struct {
	audience.Rule
	// or is set if the rule is in one group with the row above it.
	or                    string
	values, number, upper string
}

func typedRules(rules []audience.Rule) (rows []typedRule) {
	for _, group := range rules {
		for i, rule := range group.Alternatives() {
			row := typedRule{Rule: rule}
			if i > 0 {
				row.or = "or"
			}
			if bounds := append(slices.Clone(rule.Values), "", ""); rule.Compare.OfNumbers() {
				row.number, row.upper = bounds[0], bounds[1]
			} else {
				row.values = audienceValues(rule.Values...)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func unlessZero(n int64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

// ListURL is the address of a page of a bot's audience that takes a selection, such as "subscribers".
func ListURL(botID int64, page string, sel audience.Selection) string {
	if query := ListQuery(sel); len(query) > 0 {
		page += "?" + query.Encode()
	}
	return AudienceURL(botID, page)
}

// RuleListURL is the address of the list of a bot's subscribers who meet one rule.
func RuleListURL(botID int64, rule audience.Rule) string {
	return ListURL(botID, "subscribers", audience.Selection{Include: []audience.Rule{rule}})
}
