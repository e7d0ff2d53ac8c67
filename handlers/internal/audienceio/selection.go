package audienceio

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/audience"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/parts"
)

// Selection reads the list's filter, its shorthands and the rule editor's fields, from the query or a posted form.
func Selection(c echo.Context) audience.Selection {
	form := c.QueryParams()
	if posted := c.Request().PostForm; len(posted) > 0 {
		form = posted
	}
	sel := audience.Selection{
		Filter: subscriber.Filter{
			Search: form.Get("search"), Status: subscriber.Status(form.Get("status")),
			Topic: form.Get("topic"), Language: form.Get("language"), UpdatedSince: form.Get("updated_since"),
		},
		SegmentID: ChosenID(form.Get("segment_id")),
		Include:   Rules(form, "include"),
		Exclude:   Rules(form, "exclude"),
	}
	for _, kind := range []audience.RuleKind{audience.RuleTag, audience.RuleSource} {
		// An empty one is refused. A script's unset variable must not list everyone.
		if values, given := form[string(kind)]; given {
			sel.Include = append(sel.Include, audience.Rule{Kind: kind, Values: values})
		}
	}
	return sel
}

// Rules reads one side of the rule editor, whose controls come as lists that are in step. It checks nothing: the use case does.
func Rules(form url.Values, side string) (rules []audience.Rule) {
	for i := range form[side+".kind"] {
		part := func(name string) string {
			if values := form[side+"."+name]; i < len(values) {
				return values[i]
			}
			return ""
		}
		if rule := typedRule(part); part("or") != "" && i > 0 {
			last := &rules[len(rules)-1]
			*last = audience.Rule{Kind: audience.RuleAny, Rules: append(last.Alternatives(), rule)}
		} else {
			rules = append(rules, rule)
		}
	}
	return rules
}

// typedRule drops what the editor hides: a control keeps its value when the rule's kind changes.
func typedRule(part func(name string) string) audience.Rule {
	days, _ := strconv.Atoi(strings.TrimSpace(part("days"))) // Zero is refused.
	rule := audience.Rule{
		Kind: audience.RuleKind(part("kind")), Attribute: part("attribute"), Compare: audience.Comparison(part("compare")),
		Values: TypedValues(part("values")), Date: part("date"), Days: days, BroadcastID: ChosenID(part("broadcast_id")),
	}.Fitted()
	// A number has a control of its own, since it may hold a comma.
	if rule.Compare.OfNumbers() {
		bounds := []string{strings.TrimSpace(part("number"))}
		if rule.Compare == audience.Between {
			bounds = append(bounds, strings.TrimSpace(part("upper")))
		}
		rule.Values = slices.DeleteFunc(bounds, func(typed string) bool { return typed == "" })
	}
	return rule
}

// ChosenID turns what is no number into an id that nothing has. Zero would
// mean that nothing was chosen, and widen the audience.
func ChosenID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil && text != "" {
		return -1
	}
	return id
}

var typedValue = regexp.MustCompile(fmt.Sprintf(`\s*"((?:[^"]|"")*)"\s*(?:[%[1]s]|$)|([^%[1]s]+)`, parts.AudienceValueSeparators))

// TypedValues splits at commas and semicolons, except inside quotes.
func TypedValues(text string) (values []string) {
	// One match at a time: all at once would take a hundred times the memory of the text.
	for at := typedValue.FindStringSubmatchIndex(text); at != nil; at = typedValue.FindStringSubmatchIndex(text) {
		value := text[at[0]:at[1]]
		if quoted := at[2] >= 0; quoted {
			value = strings.ReplaceAll(text[at[2]:at[3]], `""`, `"`)
		}
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
		text = text[at[1]:]
	}
	return values
}
