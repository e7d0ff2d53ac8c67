package audience

import (
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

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
	case RuleNotReceived:
		return not(received(q, r.BroadcastID, on == excluding))
	}
	panic(fmt.Sprintf("the rule %q has no SQL", r.Kind)) // Resolve refuses an unknown kind.
}

func (r Rule) testAttribute(name string) sql {
	if len(r.Values) == 0 {
		return subscriber.HasAttribute(name)
	}
	// IN hashes the values, where ANY would walk them for each row.
	return gorm.Expr(`lower(COALESCE(s.attributes ->> ?::text, '')) IN (SELECT lower(unnest(?::text[])))`, name, models.Array(r.Values))
}

// received is true for a chat that got a broadcast. In doubt, the chat is left out of the audience.
// So where receiving lets a chat in, surely is set and only a sent copy counts: a follow-up never comes
// first. Otherwise a copy that may have arrived, or still may, counts too, so that nobody gets two.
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
	// A subscriber who has not been enqueued yet may still get a copy too.
	return gorm.Expr(`(? OR COALESCE(s.id > (SELECT copy_cursor FROM broadcasts WHERE id = ? AND status <> 'cancelled'), false))`,
		anyCopy(gorm.Expr(`d.may_have_arrived OR d.status IN ('sent', 'unknown', 'held', 'pending', 'sending', 'retry') OR ?`, endedLater)), broadcastID)
}
