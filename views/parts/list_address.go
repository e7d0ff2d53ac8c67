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
		for i, group := range rules {
			for _, rule := range group.Alternatives() {
				typed := typedRuleOf(rule)
				if group.Kind == audience.RuleAny {
					typed["group"] = strconv.Itoa(i)
				}
				for name, value := range typed {
					query.Add(side+"."+name, value)
				}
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

// typedRuleOf has the value of each of the editor's controls for a rule, by name.
func typedRuleOf(rule audience.Rule) map[string]string {
	typed := map[string]string{
		"group": "", "kind": string(rule.Kind), "attribute": rule.Attribute, "compare": string(rule.Compare), "values": audienceValues(rule.Values...),
		"number": "", "upper": "", "date": rule.Date, "days": unlessZero(int64(rule.Days)), "broadcast_id": unlessZero(rule.BroadcastID),
	}
	if rule.Compare.OfNumbers() {
		bounds := append(slices.Clone(rule.Values), "", "")
		typed["values"], typed["number"], typed["upper"] = "", bounds[0], bounds[1]
	}
	return typed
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
