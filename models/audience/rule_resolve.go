package audience

import (
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

const (
	// maxRules counts those inside groups. Each takes a bit of one integer in a count.
	maxRules  = 20
	maxValues = 200
	// MaxDays is the furthest that a rule counts back.
	MaxDays = 36_500
)

// missingValues refuses an empty rule of each kind that needs values.
var missingValues = map[RuleKind]i18n.Text{
	RuleLanguage: i18n.T("The language rule needs at least one value."),
	RuleChatType: i18n.T("The chat type rule needs at least one value."),
	RuleTopic:    i18n.T("The topic rule needs at least one value."),
	RuleTag:      i18n.T("The tag rule needs at least one tag."),
	RuleSource:   i18n.T("The source rule needs at least one source."),
	RuleProfile:  i18n.T("The profile rule needs at least one value."),
}

// resolver checks and normalises the rules that an actor gave in one field.
type resolver struct {
	tx    *gorm.DB
	actor account.Actor
	botID int64
	field string
}

// sides resolves the rules of the two fields that begin with the resolver's.
func (v resolver) sides(include, exclude []Rule) (_, _ []Rule, err error) {
	prefix := v.field
	v.field = prefix + "include"
	if count := len(ungrouped(include)) + len(ungrouped(exclude)); count > maxRules {
		return nil, nil, models.Invalid(v.field, "The audience has %d rules; the limit is %d.", count, maxRules)
	}
	if include, err = v.rules(include); err != nil {
		return nil, nil, err
	}
	v.field = prefix + "exclude"
	exclude, err = v.rules(exclude)
	return include, exclude, err
}

func (v resolver) rules(rules []Rule) ([]Rule, error) {
	var resolved []Rule
	for _, rule := range rules {
		if err := v.checkShape(rule); err != nil {
			return nil, err
		}
		rule, err := v.rule(rule)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, rule)
	}
	return resolved, nil
}

// checkShape refuses a field that the rule would not read, since its author meant it to narrow the audience.
func (v resolver) checkShape(r Rule) error {
	if !slices.Contains(ruleKinds, r.Kind) {
		return models.Invalid(v.field, "%q is not a kind of rule. Use one of: %s.", models.Storable(string(r.Kind), subscriber.MaxQuoted), listed(ruleKinds))
	}
	if r.Kind == RuleAttribute && r.Compare != Equals && !slices.Contains(comparisons, r.Compare) {
		return models.Invalid(v.field, "%q is not a way to compare. Use one of: %s.", models.Storable(string(r.Compare), subscriber.MaxQuoted), listed(comparisons))
	}
	fitted := r.Fitted()
	for _, field := range []struct {
		name   string
		unread bool
	}{
		{"attribute", r.Attribute != fitted.Attribute}, {"compare", r.Compare != fitted.Compare}, {"values", len(r.Values) != len(fitted.Values)},
		{"date", r.Date != fitted.Date}, {"days", r.Days != fitted.Days}, {"broadcast_id", r.BroadcastID != fitted.BroadcastID}, {"rules", len(r.Rules) != len(fitted.Rules)},
	} {
		switch {
		case !field.unread:
		case fitted.Compare != Equals:
			return models.Invalid(v.field, "An attribute rule that compares by %q takes no %q.", string(r.Compare), field.name)
		default:
			return models.Invalid(v.field, "This rule of the kind %q takes no %q.", string(r.Kind), field.name)
		}
	}
	return nil
}

func listed[Name ~string](names []Name) i18n.Text {
	return i18n.List(i18n.Each(names, func(name Name) i18n.Text { return i18n.Verbatim(string(name)) })...)
}

func (v resolver) rule(r Rule) (_ Rule, err error) {
	switch r.Kind {
	case RuleLanguage, RuleChatType, RuleTopic, RuleTag, RuleSource, RuleProfile:
		if len(r.Values) == 0 {
			return r, models.Invalid(v.field, "%s", missingValues[r.Kind])
		}
		r.Values, err = v.values(r)
	case RuleAttribute:
		return v.attributeRule(r)
	case RuleJoinedSince, RuleJoinedBefore:
		if r.Date = strings.TrimSpace(r.Date); !isDate(r.Date) {
			err = models.Invalid(v.field, "A join date rule needs a date such as 2026-03-31.")
		}
	case RuleJoinedWithin, RuleWroteWithin:
		err = v.checkDays(r.Days)
	case RuleReceived, RuleNotReceived:
		err = v.checkEarlierBroadcast(r)
	case RuleAnswered:
		return v.answeredRule(r)
	case RuleAny:
		return v.group(r)
	}
	return r, err
}

// group makes a group of one that rule itself, which is how the console's editor sends it back.
func (v resolver) group(r Rule) (_ Rule, err error) {
	if len(r.Rules) == 0 {
		return r, models.Invalid(v.field, "A group needs at least one rule.")
	}
	if slices.ContainsFunc(r.Rules, func(inner Rule) bool { return inner.Kind == RuleAny }) {
		return r, models.Invalid(v.field, "A group cannot hold another group. Put the rules of both into one.")
	}
	if r.Rules, err = v.rules(r.Rules); len(r.Rules) == 1 {
		return r.Rules[0], nil
	}
	return r, err
}

func isDate(text string) bool {
	day, err := time.Parse(time.DateOnly, text)
	return err == nil && day.Year() > 0
}

func (v resolver) checkDays(days int) error {
	if days < 1 || days > MaxDays {
		return models.Invalid(v.field, "A rule about the last days needs a whole number of days, from 1 to %d.", MaxDays)
	}
	return nil
}

func (v resolver) values(r Rule) ([]string, error) {
	if r.Kind == RuleLanguage {
		return parseLanguages(v.field, r.Values)
	}
	if len(r.Values) > maxValues {
		return nil, models.Invalid(v.field, "A rule has %d values; the limit is %d.", len(r.Values), maxValues)
	}
	var topicIDs map[string]int64
	if r.Kind == RuleTopic {
		var err error
		if topicIDs, err = topicIDsByKey(v.tx, v.botID); err != nil {
			return nil, err
		}
	}
	var values []string
	for _, value := range r.Values {
		value, err := v.value(r.Kind, value)
		if err != nil {
			return nil, err
		}
		if r.Kind == RuleTopic && topicIDs[value] == 0 {
			topic, err := subscriber.ChosenTopic(v.tx, v.botID, v.field, value)
			if err != nil {
				return nil, err
			}
			value = topic.Key
		}
		values = append(values, value)
	}
	return values, nil
}

func (v resolver) value(kind RuleKind, typed string) (string, error) {
	if kind == RuleTag {
		return subscriber.ParseTag(v.field, typed)
	}
	value, err := models.RequiredText("rule value", i18n.T("rule value"), typed, subscriber.MaxAttributeValue)
	if err != nil {
		return "", models.Invalid(v.field, "%s", models.MessageOf(err))
	}
	if kind == RuleAttribute || kind == RuleSource || kind == RuleAnswered {
		return value, nil
	}
	switch value = strings.ToLower(value); {
	case kind == RuleChatType && !slices.Contains(subscriber.ChatTypes(), subscriber.ChatType(value)):
		return "", models.Invalid(v.field, "%q is not a chat type. Use private, group or channel.", value)
	case kind == RuleProfile && !slices.Contains(profileParts, value):
		return "", models.Invalid(v.field, "%q is not a part of a profile. Use first_name, last_name or username.", value)
	}
	return value, nil
}

// parseAttributeName reads the name in a rule.
func parseAttributeName(field, typed string) (string, error) {
	name := models.TypedAttributeName(typed)
	if name == "" {
		return "", models.Invalid(field, "Choose the attribute that the rule is about.")
	}
	return name, models.CheckAttributeName(field, name)
}
