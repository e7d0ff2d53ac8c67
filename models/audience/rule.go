package audience

import (
	"slices"
)

// RuleKind is what a rule looks at.
type RuleKind string

// The kinds of rule. Rule.Fitted has the fields that each reads.
const (
	RuleLanguage     RuleKind = "language"
	RuleChatType     RuleKind = "chat_type"
	RuleTopic        RuleKind = "topic"
	RuleTag          RuleKind = "tag"
	RuleSource       RuleKind = "source"
	RuleAttribute    RuleKind = "attribute"
	RuleProfile      RuleKind = "profile"
	RuleJoinedSince  RuleKind = "joined_since"
	RuleJoinedBefore RuleKind = "joined_before"
	RuleJoinedWithin RuleKind = "joined_within"
	RuleWroteWithin  RuleKind = "wrote_within"
	RuleReceived     RuleKind = "received"
	RuleNotReceived  RuleKind = "not_received"
	RuleAnswered     RuleKind = "answered"
	RuleAny          RuleKind = "any"
)

var ruleKinds = []RuleKind{
	RuleLanguage, RuleChatType, RuleTopic, RuleTag, RuleSource, RuleAttribute, RuleProfile, RuleJoinedSince, RuleJoinedBefore,
	RuleJoinedWithin, RuleWroteWithin, RuleReceived, RuleNotReceived, RuleAnswered, RuleAny,
}

// profileParts are columns of subscribers, and the names of their placeholders.
var profileParts = []string{"first_name", "last_name", "username"}

// side is whether the chats that meet a rule are kept or left out.
type side bool

const (
	including side = true
	excluding side = false
)

// Rule is one test of a chat.
type Rule struct {
	Kind      RuleKind   `json:"kind"`
	Attribute string     `json:"attribute,omitempty"`
	Compare   Comparison `json:"compare,omitempty"`
	// Of several Values, any one meets the rule. Those of a comparison of numbers are its bounds.
	Values []string `json:"values,omitempty"`
	// Date reads 2026-03-31, and begins at midnight in the bot's time zone.
	Date string `json:"date,omitempty"`
	// Days are counted back from the launch, or from now if there is none yet.
	Days        int   `json:"days,omitempty"`
	BroadcastID int64 `json:"broadcast_id,omitempty"`
	// Rules are those of a group, of which any one meets it. None of them is a group.
	Rules []Rule `json:"rules,omitempty"`
	// ofOtherBot is for the rule's words alone: see query.placed.
	ofOtherBot bool
}

// Fitted returns the rule with only the fields that its kind reads.
func (r Rule) Fitted() Rule {
	fitted := Rule{Kind: r.Kind}
	switch r.Kind {
	case RuleLanguage, RuleChatType, RuleTopic, RuleTag, RuleSource, RuleProfile:
		fitted.Values = r.Values
	case RuleAttribute:
		fitted.Attribute, fitted.Compare = r.Attribute, r.Compare
		switch {
		case r.Compare == Within:
			fitted.Days = r.Days
		case r.Compare.OfDates():
			fitted.Date = r.Date
		default:
			fitted.Values = r.Values
		}
	case RuleJoinedSince, RuleJoinedBefore:
		fitted.Date = r.Date
	case RuleJoinedWithin, RuleWroteWithin:
		fitted.Days = r.Days
	case RuleReceived, RuleNotReceived:
		fitted.BroadcastID = r.BroadcastID
	case RuleAnswered:
		fitted.BroadcastID, fitted.Values = r.BroadcastID, r.Values
	case RuleAny:
		fitted.Rules = r.Rules
	}
	return fitted
}

// Alternatives are the rules of a group. Any other rule is its own only alternative.
func (r Rule) Alternatives() []Rule {
	if r.Kind == RuleAny {
		return r.Rules
	}
	return []Rule{r}
}

// ungrouped puts the rules of each group in its place.
func ungrouped(rules []Rule) (single []Rule) {
	for _, rule := range rules {
		single = append(single, rule.Alternatives()...)
	}
	return single
}

func (r Rule) readsJoinDate() bool {
	return slices.Contains([]RuleKind{RuleJoinedSince, RuleJoinedBefore, RuleJoinedWithin}, r.Kind)
}

func (r Rule) readsCopies() bool { return r.Kind == RuleReceived || r.Kind == RuleNotReceived }

func (r Rule) readsAnswers() bool { return r.Kind == RuleAnswered }

func (r Rule) countsDays() bool { return r.Days != 0 }
