package audience

import (
	"fmt"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// ruleWords are the ways in which people read of one rule. Each is written out
// whole, since other languages cannot build them from one shared phrase.
type ruleWords struct {
	// summary is the rule's line in the description of an audience.
	summary i18n.Text
	// reason and clause are those of an Exclusion.
	reason, clause i18n.Text
	// unmatched warns of an excluding rule that no chat meets.
	unmatched i18n.Text
	// condition completes "chats that". Only the API gives it, so it is English.
	condition string
}

func (r Rule) words(on side) ruleWords {
	if on == including {
		return r.includeWords()
	}
	return r.excludeWords()
}

// includeWords words a rule that chats must meet.
func (r Rule) includeWords() ruleWords {
	switch values := r.valueList(); {
	case r.Kind == RuleLanguage:
		return ruleWords{
			summary:   i18n.T("Only chats that have the language %s", values),
			reason:    i18n.T("Not among the chats that have the language %s", values),
			clause:    i18n.T("not among the chats that have the language %s", values),
			condition: fmt.Sprintf("have the language %s", values),
		}
	case r.Kind == RuleChatType:
		return ruleWords{
			summary:   i18n.T("Only chats that are of the type %s", values),
			reason:    i18n.T("Not among the chats that are of the type %s", values),
			clause:    i18n.T("not among the chats that are of the type %s", values),
			condition: fmt.Sprintf("are of the type %s", values),
		}
	case r.Kind == RuleTopic:
		return ruleWords{
			summary:   i18n.T("Only chats that are subscribed to %s", values),
			reason:    i18n.T("Not among the chats that are subscribed to %s", values),
			clause:    i18n.T("not among the chats that are subscribed to %s", values),
			condition: fmt.Sprintf("are subscribed to %s", values),
		}
	case r.Kind == RuleAttribute && len(r.Values) == 0:
		return ruleWords{
			summary:   i18n.T("Only chats that have the attribute “%s”", r.Attribute),
			reason:    i18n.T("Not among the chats that have the attribute “%s”", r.Attribute),
			clause:    i18n.T("not among the chats that have the attribute “%s”", r.Attribute),
			condition: fmt.Sprintf("have the attribute “%s”", r.Attribute),
		}
	case r.Kind == RuleAttribute:
		return ruleWords{
			summary:   i18n.T("Only chats that have “%s” set to %s", r.Attribute, values),
			reason:    i18n.T("Not among the chats that have “%s” set to %s", r.Attribute, values),
			clause:    i18n.T("not among the chats that have “%s” set to %s", r.Attribute, values),
			condition: fmt.Sprintf("have “%s” set to %s", r.Attribute, values),
		}
	case r.Kind == RuleJoinedSince:
		return ruleWords{
			summary:   i18n.T("Only chats that joined on or after %s", r.Date),
			reason:    i18n.T("Not among the chats that joined on or after %s", r.Date),
			clause:    i18n.T("not among the chats that joined on or after %s", r.Date),
			condition: fmt.Sprintf("joined on or after %s", r.Date),
		}
	case r.Kind == RuleJoinedBefore:
		return ruleWords{
			summary:   i18n.T("Only chats that joined before %s", r.Date),
			reason:    i18n.T("Not among the chats that joined before %s", r.Date),
			clause:    i18n.T("not among the chats that joined before %s", r.Date),
			condition: fmt.Sprintf("joined before %s", r.Date),
		}
	case r.Kind == RuleProfile:
		return ruleWords{
			summary:   i18n.T("Only chats that have a %s", values),
			reason:    i18n.T("Not among the chats that have a %s", values),
			clause:    i18n.T("not among the chats that have a %s", values),
			condition: fmt.Sprintf("have a %s", values),
		}
	case r.Kind == RuleReceived:
		return ruleWords{
			summary:   i18n.T("Only chats that received broadcast #%d", r.BroadcastID),
			reason:    i18n.T("Not among the chats that received broadcast #%d", r.BroadcastID),
			clause:    i18n.T("not among the chats that received broadcast #%d", r.BroadcastID),
			condition: fmt.Sprintf("received broadcast #%d", r.BroadcastID),
		}
	default:
		return ruleWords{
			summary:   i18n.T("Only chats that did not receive broadcast #%d and are not waiting for it", r.BroadcastID),
			reason:    i18n.T("Not among the chats that did not receive broadcast #%d and are not waiting for it", r.BroadcastID),
			clause:    i18n.T("not among the chats that did not receive broadcast #%d and are not waiting for it", r.BroadcastID),
			condition: fmt.Sprintf("did not receive broadcast #%d and are not waiting for it", r.BroadcastID),
		}
	}
}

// excludeWords words a rule that leaves chats out.
func (r Rule) excludeWords() ruleWords {
	switch values := r.valueList(); {
	case r.Kind == RuleLanguage:
		return ruleWords{
			summary:   i18n.T("Not chats that have the language %s", values),
			reason:    i18n.T("Excluded with the chats that have the language %s", values),
			clause:    i18n.T("excluded with the chats that have the language %s", values),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that have the language %s.", values),
			condition: fmt.Sprintf("have the language %s", values),
		}
	case r.Kind == RuleChatType:
		return ruleWords{
			summary:   i18n.T("Not chats that are of the type %s", values),
			reason:    i18n.T("Excluded with the chats that are of the type %s", values),
			clause:    i18n.T("excluded with the chats that are of the type %s", values),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that are of the type %s.", values),
			condition: fmt.Sprintf("are of the type %s", values),
		}
	case r.Kind == RuleTopic:
		return ruleWords{
			summary:   i18n.T("Not chats that are subscribed to %s", values),
			reason:    i18n.T("Excluded with the chats that are subscribed to %s", values),
			clause:    i18n.T("excluded with the chats that are subscribed to %s", values),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that are subscribed to %s.", values),
			condition: fmt.Sprintf("are subscribed to %s", values),
		}
	case r.Kind == RuleAttribute && len(r.Values) == 0:
		return ruleWords{
			summary:   i18n.T("Not chats that have the attribute “%s”", r.Attribute),
			reason:    i18n.T("Excluded with the chats that have the attribute “%s”", r.Attribute),
			clause:    i18n.T("excluded with the chats that have the attribute “%s”", r.Attribute),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that have the attribute “%s”.", r.Attribute),
			condition: fmt.Sprintf("have the attribute “%s”", r.Attribute),
		}
	case r.Kind == RuleAttribute:
		return ruleWords{
			summary:   i18n.T("Not chats that have “%s” set to %s", r.Attribute, values),
			reason:    i18n.T("Excluded with the chats that have “%s” set to %s", r.Attribute, values),
			clause:    i18n.T("excluded with the chats that have “%s” set to %s", r.Attribute, values),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that have “%s” set to %s.", r.Attribute, values),
			condition: fmt.Sprintf("have “%s” set to %s", r.Attribute, values),
		}
	case r.Kind == RuleJoinedSince:
		return ruleWords{
			summary:   i18n.T("Not chats that joined on or after %s", r.Date),
			reason:    i18n.T("Excluded with the chats that joined on or after %s", r.Date),
			clause:    i18n.T("excluded with the chats that joined on or after %s", r.Date),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that joined on or after %s.", r.Date),
			condition: fmt.Sprintf("joined on or after %s", r.Date),
		}
	case r.Kind == RuleJoinedBefore:
		return ruleWords{
			summary:   i18n.T("Not chats that joined before %s", r.Date),
			reason:    i18n.T("Excluded with the chats that joined before %s", r.Date),
			clause:    i18n.T("excluded with the chats that joined before %s", r.Date),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that joined before %s.", r.Date),
			condition: fmt.Sprintf("joined before %s", r.Date),
		}
	case r.Kind == RuleProfile:
		return ruleWords{
			summary:   i18n.T("Not chats that have a %s", values),
			reason:    i18n.T("Excluded with the chats that have a %s", values),
			clause:    i18n.T("excluded with the chats that have a %s", values),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that have a %s.", values),
			condition: fmt.Sprintf("have a %s", values),
		}
	case r.Kind == RuleReceived:
		return ruleWords{
			summary:   i18n.T("Not chats that received broadcast #%d, may have, or are still waiting for it", r.BroadcastID),
			reason:    i18n.T("Excluded with the chats that received broadcast #%d, may have, or are still waiting for it", r.BroadcastID),
			clause:    i18n.T("excluded with the chats that received broadcast #%d, may have, or are still waiting for it", r.BroadcastID),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that received broadcast #%d, may have, or are still waiting for it.", r.BroadcastID),
			condition: fmt.Sprintf("received broadcast #%d, may have, or are still waiting for it", r.BroadcastID),
		}
	default:
		return ruleWords{
			summary:   i18n.T("Not chats that have not received broadcast #%d, or may not have", r.BroadcastID),
			reason:    i18n.T("Excluded with the chats that have not received broadcast #%d, or may not have", r.BroadcastID),
			clause:    i18n.T("excluded with the chats that have not received broadcast #%d, or may not have", r.BroadcastID),
			unmatched: i18n.T("An exclusion leaves nobody out: the topic has no chats that have not received broadcast #%d, or may not have.", r.BroadcastID),
			condition: fmt.Sprintf("have not received broadcast #%d, or may not have", r.BroadcastID),
		}
	}
}

// valueList is "a or b or c". It has no commas, since a value may hold one.
func (r Rule) valueList() i18n.Text {
	return joinTexts(i18n.Each(r.Values, r.Kind.valueLabel), func(a, b i18n.Text) i18n.Text { return i18n.T("%s or %s", a, b) })
}

// valueLabel words one value of a rule of this kind.
func (k RuleKind) valueLabel(value string) i18n.Text {
	switch {
	case k == RuleChatType:
		return subscriber.ChatType(value).Label()
	case k == RuleProfile && value == "first_name":
		return i18n.T("first name")
	case k == RuleProfile && value == "last_name":
		return i18n.T("last name")
	case k == RuleProfile && value == "username":
		return i18n.T("username")
	}
	return i18n.Verbatim(models.Shown(value))
}

// joinTexts joins by halves, so that a long list is not formatted again for each of its items.
func joinTexts(texts []i18n.Text, pair func(a, b i18n.Text) i18n.Text) i18n.Text {
	switch len(texts) {
	case 0:
		return i18n.Text{}
	case 1:
		return texts[0]
	}
	half := len(texts) / 2
	return pair(joinTexts(texts[:half], pair), joinTexts(texts[half:], pair))
}
