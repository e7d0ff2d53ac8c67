package audience

import (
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
		if len(r.Values) == 0 {
			return i18n.T("have the attribute “%s”", r.Attribute)
		}
		return i18n.T("have “%s” set to %s", r.Attribute, r.valueList())
	case RuleJoinedSince:
		return i18n.T("joined on or after %s", r.Date)
	case RuleJoinedBefore:
		return i18n.T("joined before %s", r.Date)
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
	}
	return i18n.Verbatim(string(r.Kind))
}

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
