package audience

import (
	"slices"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
)

// condition completes "chats that". It is a clause of its own, so one translation fits every sentence that has it.
func (r Rule) condition(on side) i18n.Text {
	switch r.Kind {
	case RuleLanguage:
		return i18n.T("have the language %s", r.valueList())
	case RuleChatType:
		return i18n.T("are of the type %s", r.valueList())
	case RuleTopic:
		return i18n.T("are subscribed to %s", r.valueList())
	case RuleAttribute:
		return r.comparison()
	case RuleTag:
		return i18n.T("have the tag %s", r.valueList())
	case RuleSource:
		return i18n.T("first came from the source %s", r.valueList())
	case RuleJoinedSince:
		return i18n.T("joined on or after %s", r.Date)
	case RuleJoinedBefore:
		return i18n.T("joined before %s", r.Date)
	case RuleJoinedWithin:
		return i18n.T("joined in the last %s", r.days())
	case RuleWroteWithin:
		return i18n.T("wrote to the bot in the last %s", r.days())
	case RuleProfile:
		return i18n.T("have a %s", r.valueList())
	case RuleReceived:
		if on == including {
			return i18n.T("received %s", r.broadcast())
		}
		return i18n.T("received %s, may have, or are still waiting for it", r.broadcast())
	case RuleNotReceived:
		if on == including {
			return i18n.T("did not receive %s and are not waiting for it", r.broadcast())
		}
		return i18n.T("have not received %s, or may not have", r.broadcast())
	case RuleAnswered:
		if len(r.Values) == 0 {
			return i18n.T("answered %s", r.broadcast())
		}
		return i18n.T("answered %s with %s", r.broadcast(), r.valueList())
	case RuleAny:
		conditions := i18n.Each(r.Rules, func(inner Rule) i18n.Text { return inner.condition(on) })
		return i18n.Join(conditions, func(a, b i18n.Text) i18n.Text { return i18n.T("%s, or %s", a, b) })
	}
	return i18n.Verbatim(string(r.Kind))
}

// comparison is the condition of a rule about an attribute.
func (r Rule) comparison() i18n.Text {
	switch r.Compare {
	case Equals:
		if len(r.Values) > 0 {
			return i18n.T("have “%s” set to %s", r.Attribute, r.valueList())
		}
	case Contains:
		return i18n.T("have “%s” containing %s", r.Attribute, r.valueList())
	case MoreThan:
		return i18n.T("have “%s” above %s", r.Attribute, r.valueList())
	case LessThan:
		return i18n.T("have “%s” below %s", r.Attribute, r.valueList())
	case AtLeast:
		return i18n.T("have “%s” of at least %s", r.Attribute, r.valueList())
	case AtMost:
		return i18n.T("have “%s” of at most %s", r.Attribute, r.valueList())
	case Between:
		// A form's rule is worded before it is checked.
		if len(r.Values) == 2 {
			return i18n.T("have “%s” between %s and %s", r.Attribute, r.Values[0], r.Values[1])
		}
	case On:
		return i18n.T("have “%s” on %s", r.Attribute, r.Date)
	case After:
		return i18n.T("have “%s” after %s", r.Attribute, r.Date)
	case Before:
		return i18n.T("have “%s” before %s", r.Attribute, r.Date)
	case OnOrAfter:
		return i18n.T("have “%s” on or after %s", r.Attribute, r.Date)
	case OnOrBefore:
		return i18n.T("have “%s” on or before %s", r.Attribute, r.Date)
	case Within:
		return i18n.T("have “%s” in the last %s", r.Attribute, r.days())
	}
	return i18n.T("have the attribute “%s”", r.Attribute)
}

func (r Rule) days() i18n.Text { return i18n.N(r.Days, "%d day", "%d days") }

func (r Rule) broadcast() i18n.Text {
	if r.ofOtherBot {
		return i18n.T("another bot's broadcast #%d", r.BroadcastID)
	}
	return i18n.T("broadcast #%d", r.BroadcastID)
}

// placed lets a rule say that its broadcast is another bot's. It never says which, since the reader may not see that bot.
func (q query) placed(r Rule) Rule {
	e, asked := q.earlier[r.BroadcastID]
	r.ofOtherBot = asked && e.BotID != q.botID
	r.Rules = slices.Clone(r.Rules)
	for i, inner := range r.Rules {
		r.Rules[i] = q.placed(inner)
	}
	return r
}

// summary is the rule's line in the description of an audience.
func (r Rule) summary(on side) i18n.Text {
	if on == including {
		return i18n.T("Only chats that %s", r.condition(on))
	}
	return i18n.T("Not chats that %s", r.condition(on))
}

func (r Rule) exclusion(cause Cause, on side) Exclusion {
	condition := r.condition(on)
	if on == including {
		return Exclusion{cause, i18n.T("Not among the chats that %s", condition), i18n.T("not among the chats that %s", condition)}
	}
	return Exclusion{cause, i18n.T("Excluded with the chats that %s", condition), i18n.T("excluded with the chats that %s", condition)}
}

// valueList is "a or b or c". It has no commas, since a value may hold one.
func (r Rule) valueList() i18n.Text {
	return i18n.Join(i18n.Each(r.Values, r.Kind.valueLabel), func(a, b i18n.Text) i18n.Text { return i18n.T("%s or %s", a, b) })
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
