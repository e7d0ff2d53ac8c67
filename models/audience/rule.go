package audience

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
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
}

// missingValues refuses an empty rule of each kind that needs values.
var missingValues = map[RuleKind]i18n.Text{
	RuleLanguage: i18n.T("The language rule needs at least one value."),
	RuleChatType: i18n.T("The chat type rule needs at least one value."),
	RuleTopic:    i18n.T("The topic rule needs at least one value."),
	RuleProfile:  i18n.T("The profile rule needs at least one value."),
}

func resolveRules(tx *gorm.DB, botID int64, field string, rules []Rule) ([]Rule, error) {
	var resolved []Rule
	for _, rule := range rules {
		rule, err := rule.resolve(tx, botID, field)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, rule)
	}
	return resolved, nil
}

func (r Rule) resolve(tx *gorm.DB, botID int64, field string) (Rule, error) {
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
		resolved.BroadcastID, err = r.BroadcastID, checkEarlierBroadcast(tx, botID, field, r.BroadcastID)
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
		if r.Kind == RuleTopic {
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

// checkEarlierBroadcast refuses a broadcast whose deliveries do not say who received it.
func checkEarlierBroadcast(tx *gorm.DB, botID int64, field string, id int64) error {
	var found []struct{ Launched, Pruned bool }
	err := tx.Raw(`SELECT launched_at IS NOT NULL AS launched, pruned FROM broadcasts WHERE id = ? AND bot_id = ?`, id, botID).Scan(&found).Error
	switch {
	case err != nil:
		return fmt.Errorf("read broadcast %d: %w", id, err)
	case id == 0:
		return models.Invalid(field, "A rule about an earlier broadcast needs that broadcast.")
	case len(found) == 0:
		return models.Invalid(field, "This bot has no broadcast %d.", id)
	case !found[0].Launched:
		return models.Invalid(field, "Broadcast %d has not started, so there is no saying who receives it.", id)
	case found[0].Pruned:
		return models.Invalid(field, "The deliveries of broadcast %d were pruned, so Sluice no longer knows who received it.", id)
	}
	return nil
}

// test is true for a chat that meets the rule, and never NULL.
func (r Rule) test(q query, on side) sql {
	switch r.Kind {
	case RuleLanguage:
		return subscriber.Speaks(r.Values)
	case RuleChatType:
		return gorm.Expr(subscriber.ChatTypeSQL+` = ANY(?::text[])`, models.Array(r.Values))
	case RuleTopic:
		return gorm.Expr(`EXISTS (
			SELECT FROM ? other WHERE other.subscriber_id = s.id AND other.active
			AND other.topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ? AND key = ANY(?::text[]))))`,
			q.subscriptions, q.botID, models.Array(r.Values))
	case RuleAttribute:
		test := gorm.Expr(`false`)
		for _, name := range q.spellings[r.Attribute] {
			test = gorm.Expr(`(? OR ?)`, test, r.testAttribute(name))
		}
		return test
	case RuleJoinedSince:
		return gorm.Expr(`m.since >= ?`, q.midnight(r.Date))
	case RuleJoinedBefore:
		return gorm.Expr(`m.since < ?`, q.midnight(r.Date))
	case RuleProfile:
		return gorm.Expr(`concat(s.`+strings.Join(slices.Compact(slices.Sorted(slices.Values(r.Values))), ", s.")+`) ~ ?`, models.Visible) // Resolve has checked them.
	case RuleReceived:
		return received(q, r.BroadcastID, on == including)
	default:
		return not(received(q, r.BroadcastID, on == excluding))
	}
}

func (r Rule) testAttribute(name string) sql {
	if len(r.Values) == 0 {
		return subscriber.HasAttribute(name)
	}
	// IN hashes the values, where ANY would walk them for each row.
	return gorm.Expr(`lower(COALESCE(s.attributes ->> ?::text, '')) IN (SELECT lower(unnest(?::text[])))`, name, models.Array(r.Values))
}

// received settles doubt by leaving the chat out. Where receiving lets a chat in,
// it takes surely, so that a follow-up never comes first. Otherwise a copy that
// may have arrived, or still may, counts too, so that nobody gets two.
func received(q query, broadcastID int64, surely bool) sql {
	anyCopy := func(test sql) sql {
		return gorm.Expr(`COALESCE((
			SELECT bool_or(?) FROM deliveries d
			WHERE d.broadcast_id = ? AND d.kind = 'copy' AND d.chat_id = ANY(CASE WHEN s.chat_id > 0 THEN ARRAY[s.chat_id]
				ELSE s.chat_id || ARRAY(SELECT old_chat_id FROM chat_moves WHERE bot_id = s.bot_id AND new_chat_id = s.chat_id) END)), false)`,
			test, broadcastID)
	}
	// A copy that ended after asOf was still to come then.
	endedLater := gorm.Expr(`COALESCE(d.changed_at > ?::timestamptz, false)`, q.asOf)
	if surely {
		return anyCopy(gorm.Expr(`d.status = 'sent' AND NOT ?`, endedLater))
	}
	// So is that of a subscriber whom the copying of the audience has yet to reach.
	return gorm.Expr(`(? OR COALESCE(s.id > (SELECT copy_cursor FROM broadcasts WHERE id = ? AND status <> 'cancelled'), false))`,
		anyCopy(gorm.Expr(`d.may_have_arrived OR d.status IN ('sent', 'unknown', 'held', 'pending', 'sending', 'retry') OR ?`, endedLater)), broadcastID)
}

// parseAttributeName reads the name in a rule.
func parseAttributeName(field, typed string) (string, error) {
	name := models.TypedAttributeName(typed)
	if name == "" {
		return "", models.Invalid(field, "Choose the attribute that the rule is about.")
	}
	return name, models.CheckAttributeName(field, name)
}
