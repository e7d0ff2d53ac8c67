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

// RuleKind is what a rule looks at.
type RuleKind string

// The kinds of rule, each with the fields of Rule that it reads.
const (
	RuleLanguage     RuleKind = "language"      // Values
	RuleChatType     RuleKind = "chat_type"     // Values
	RuleTopic        RuleKind = "topic"         // Values: the keys of other topics
	RuleAttribute    RuleKind = "attribute"     // Attribute and Values; with no values, any will do
	RuleProfile      RuleKind = "profile"       // Values: parts of a profile, which the chat must have
	RuleJoinedSince  RuleKind = "joined_since"  // Date, included
	RuleJoinedBefore RuleKind = "joined_before" // Date, not included
	RuleReceived     RuleKind = "received"      // BroadcastID
	RuleNotReceived  RuleKind = "not_received"  // BroadcastID
)

// profileParts are columns of subscribers, and the names of their placeholders.
var profileParts = []string{"first_name", "last_name", "username"}

// side is whether the chats that meet a rule are kept or left out.
type side bool

const (
	including side = true
	excluding side = false
)

// Rule is one test of a chat. Of several values, any one meets it.
type Rule struct {
	Kind      RuleKind `json:"kind"`
	Attribute string   `json:"attribute,omitempty"`
	Values    []string `json:"values,omitempty"`
	// Date reads 2026-03-31, and begins at midnight in the bot's time zone.
	Date        string `json:"date,omitempty"`
	BroadcastID int64  `json:"broadcast_id,omitempty"`
	// ofOtherBot is for the rule's words alone: see query.placed.
	ofOtherBot bool
}

func (r Rule) readsJoinDate() bool { return r.Kind == RuleJoinedSince || r.Kind == RuleJoinedBefore }

// missingValues refuses an empty rule of each kind that needs values.
var missingValues = map[RuleKind]i18n.Text{
	RuleLanguage: i18n.T("The language rule needs at least one value."),
	RuleChatType: i18n.T("The chat type rule needs at least one value."),
	RuleTopic:    i18n.T("The topic rule needs at least one value."),
	RuleProfile:  i18n.T("The profile rule needs at least one value."),
}

func resolveRules(tx *gorm.DB, actor account.Actor, botID int64, field string, rules []Rule) ([]Rule, error) {
	var resolved []Rule
	for _, rule := range rules {
		rule, err := rule.resolve(tx, actor, botID, field)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, rule)
	}
	return resolved, nil
}

func (r Rule) resolve(tx *gorm.DB, actor account.Actor, botID int64, field string) (Rule, error) {
	resolved := Rule{Kind: r.Kind}
	var err error
	switch r.Kind {
	case RuleLanguage, RuleChatType, RuleTopic, RuleProfile:
		if len(r.Values) == 0 {
			return r, models.Invalid(field, "%s", missingValues[r.Kind])
		}
		resolved.Values, err = r.resolveValues(tx, botID, field)
	case RuleAttribute:
		if resolved.Attribute, err = parseAttributeName(field, r.Attribute); err == nil {
			resolved.Values, err = r.resolveValues(tx, botID, field)
		}
	case RuleJoinedSince, RuleJoinedBefore:
		resolved.Date = strings.TrimSpace(r.Date)
		if _, err := time.Parse(time.DateOnly, resolved.Date); err != nil {
			return r, models.Invalid(field, "A join date rule needs a date such as 2026-03-31.")
		}
	case RuleReceived, RuleNotReceived:
		resolved.BroadcastID, err = r.BroadcastID, checkEarlierBroadcast(tx, actor, botID, field, r.BroadcastID)
	default:
		err = models.Invalid(field, "%q is not a kind of rule. Use language, chat_type, topic, attribute, profile, joined_since, joined_before, received or not_received.",
			models.Storable(string(r.Kind), subscriber.MaxQuoted))
	}
	return resolved, err
}

func (r Rule) resolveValues(tx *gorm.DB, botID int64, field string) ([]string, error) {
	if r.Kind == RuleLanguage {
		return parseLanguages(field, r.Values)
	}
	if len(r.Values) > maxValues {
		return nil, models.Invalid(field, "A rule has %d values; the limit is %d.", len(r.Values), maxValues)
	}
	var topicIDs map[string]int64
	if r.Kind == RuleTopic {
		var err error
		if topicIDs, err = topicIDsByKey(tx, botID); err != nil {
			return nil, err
		}
	}
	var values []string
	for _, value := range r.Values {
		value, err := models.RequiredText("rule value", i18n.T("rule value"), value, subscriber.MaxAttributeValue)
		if err != nil {
			return nil, models.Invalid(field, "%s", models.MessageOf(err))
		}
		if r.Kind != RuleAttribute {
			value = strings.ToLower(value)
		}
		if r.Kind == RuleChatType && !slices.Contains(subscriber.ChatTypes(), subscriber.ChatType(value)) {
			return nil, models.Invalid(field, "%q is not a chat type. Use private, group or channel.", value)
		}
		if r.Kind == RuleProfile && !slices.Contains(profileParts, value) {
			return nil, models.Invalid(field, "%q is not a part of a profile. Use first_name, last_name or username.", value)
		}
		if r.Kind == RuleTopic && topicIDs[value] == 0 {
			topic, err := subscriber.ChosenTopic(tx, botID, field, value)
			if err != nil {
				return nil, err
			}
			value = topic.Key
		}
		values = append(values, value)
	}
	return values, nil
}

// parseAttributeName reads the name in a rule.
func parseAttributeName(field, typed string) (string, error) {
	name := models.TypedAttributeName(typed)
	if name == "" {
		return "", models.Invalid(field, "Choose the attribute that the rule is about.")
	}
	return name, models.CheckAttributeName(field, name)
}
