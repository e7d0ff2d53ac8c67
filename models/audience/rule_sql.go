package audience

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// meets is true for a chat that meets a rule, and never NULL. It reads what from gives, and the subscription, m.
func (q query) meets(r Rule, on side) sql {
	values := r.sortedValues()
	switch r.Kind {
	case RuleLanguage:
		return subscriber.Speaks(values)
	case RuleChatType:
		return gorm.Expr(subscriber.ChatTypeSQL+` = ANY(?::text[])`, models.Array(values))
	case RuleTopic:
		ids := make([]int64, len(values))
		for i, key := range values {
			ids[i] = q.topicIDs[key]
		}
		return gorm.Expr(`?::bigint[] && s.topic_ids`, models.Array(ids))
	case RuleTag:
		return gorm.Expr(`s.tags && ?::text[]`, models.Array(values))
	case RuleSource:
		return gorm.Expr(`s.source = ANY(?::text[])`, models.Array(values))
	case RuleAttribute:
		var tests []sql
		for _, name := range q.spellings[r.Attribute] {
			tests = append(tests, q.compares(name, r))
		}
		return anyOf(tests)
	case RuleJoinedSince:
		return gorm.Expr(`COALESCE(? >= ?, false)`, q.joined(), q.midnight(r.Date))
	case RuleJoinedBefore:
		return gorm.Expr(`COALESCE(? < ?, false)`, q.joined(), q.midnight(r.Date))
	case RuleJoinedWithin:
		return gorm.Expr(`COALESCE(? >= ?, false)`, q.joined(), q.daysAgo(r.Days))
	case RuleWroteWithin:
		return gorm.Expr(`COALESCE(s.wrote_at >= ?, false)`, q.daysAgo(r.Days))
	case RuleProfile:
		var tests []sql
		for _, column := range values {
			tests = append(tests, models.Shows(gorm.Expr(`?`, clause.Column{Table: "s", Name: column})))
		}
		return anyOf(tests)
	case RuleReceived:
		return q.received(r.BroadcastID, on == including)
	case RuleNotReceived:
		return not(q.received(r.BroadcastID, on == excluding))
	case RuleAnswered:
		return answered(r.BroadcastID, values)
	case RuleAny:
		return ruleTest(q.meets).inGroup(r, on)
	}
	panic(fmt.Sprintf("the rule %q has no SQL", r.Kind)) // Resolve refuses an unknown kind.
}

// sortedValues lets rules that differ only in their order of values have the same SQL.
func (r Rule) sortedValues() []string { return slices.Compact(slices.Sorted(slices.Values(r.Values))) }

func (q query) joined() sql {
	if q.asOf == nil {
		return gorm.Expr(subscriber.JoinedSQL)
	}
	return subscriber.JoinedAsOf(q.topicID, *q.asOf)
}

// daysAgo counts days of 24 hours.
func (q query) daysAgo(days int) time.Time { return q.now.UTC().AddDate(0, 0, -days) }

// received is true for a chat that got a broadcast. In doubt, the chat is left out of the audience.
// So where receiving lets a chat in, surely is set and only a sent copy counts: a follow-up never comes
// first. Otherwise a copy that may have arrived, or still may, counts too, so that nobody gets two.
func (q query) received(broadcastID int64, surely bool) sql {
	column := "possibly"
	if surely {
		column = "surely"
	}
	e, copies := q.earlier[broadcastID], q.copies(broadcastID)
	// A group's copy may be under an id that it had before it became a supergroup.
	moved := gorm.Expr(`SELECT new_chat_id FROM chat_moves JOIN (?) d ON chat_id = old_chat_id WHERE bot_id IN (?, ?) AND chat_id < 0 AND `+column, copies, q.botID, e.BotID)
	if e.BotID != q.botID {
		// Each bot hears of a move by itself, so this one may still have the group under its old id.
		moved = gorm.Expr(`? UNION ALL SELECT old_chat_id FROM chat_moves JOIN (?) d ON chat_id = new_chat_id WHERE bot_id = ? AND chat_id < 0 AND `+column, moved, copies, e.BotID)
	}
	got := gorm.Expr(`(COALESCE(`+copyAlias(broadcastID)+`.`+column+`, false) OR s.chat_id < 0 AND s.chat_id IN (?))`, moved)
	// A subscriber who has not been enqueued yet may still get a copy too.
	switch {
	case surely || e.Cursor == nil:
		return got
	case e.rest != nil:
		return gorm.Expr(`(? OR `+e.awaitedColumn()+` IS NOT NULL)`, got)
	}
	return gorm.Expr(`(? OR s.id > ?)`, got, *e.Cursor)
}

// copies is a query of a broadcast's copies, which says of each whether it surely arrived, and whether it possibly did or will.
func (q query) copies(broadcastID int64) sql {
	// A copy that ended after asOf was still to come then.
	endedLater := gorm.Expr(`COALESCE(changed_at > ?::timestamptz, false)`, q.asOf)
	return gorm.Expr(`
		SELECT chat_id, status = 'sent' AND NOT ? AS surely,
			may_have_arrived OR status IN ('sent', 'unknown', 'held', 'pending', 'sending', 'retry') OR ? AS possibly
		FROM deliveries WHERE broadcast_id = ? AND kind = 'copy'`, endedLater, endedLater, broadcastID)
}
