package audience

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models/activity"
	"example.com/sluice/models/subscriber"
)

// reading is how many chats a statement reads, which decides how it joins other tables to them.
type reading int

const (
	// fewChats are looked up one by one, whatever the statistics say.
	fewChats reading = iota
	// manyChats leave the way to the planner.
	manyChats
)

// smallTopic is the most subscriptions that are quicker to look up than the bot's subscribers are to scan.
const smallTopic = 30_000

// fence ends a subquery that the planner must not merge into its query.
// Without the quotes, the zero would need a cast, which rules out a parallel worker.
const fence = `OFFSET '0'`

// from is a FROM clause that gives some rows of subscribers the name s, and adds what the rules read.
// It does so once, however many rules ask about the same attribute or the same broadcast.
func (q query) from(subscribers sql, size reading) sql {
	from := gorm.Expr(`(?) s`, q.withLowered(q.withStored(subscribers)))
	for _, id := range q.definition.broadcastsOf(Rule.readsCopies) {
		from = leftJoin(from, q.copies(id), copyAlias(id), `chat_id = s.chat_id`, size)
		if e := q.earlier[id]; e.rest != nil {
			from = e.joinRest(from, size)
		}
	}
	for _, id := range q.definition.broadcastsOf(Rule.readsAnswers) {
		from = leftJoin(from, activity.AnswersTo(id, q.asOf), answerAlias(id), `chat_id = s.chat_id`, size)
	}
	return from
}

// withStored adds the askedAttributes to a query of subscribers, as the storedColumns.
func (q query) withStored(subscribers sql) sql {
	var columns []sql
	stored := q.storedColumns()
	for i, name := range q.askedAttributes() {
		columns = append(columns, gorm.Expr(`attributes ->> ?::text AS `+stored[i], name))
	}
	if len(columns) == 0 {
		return subscribers
	}
	return withColumns(subscribers, columns)
}

// withLowered adds the lower case of each of the storedColumns to a query that has them.
func (q query) withLowered(rows sql) sql {
	var columns []sql
	for i, stored := range q.storedColumns() {
		columns = append(columns, gorm.Expr(lowerCase(stored)+` AS `+attributeColumn(i)))
	}
	return withColumns(rows, columns)
}

// withColumns adds columns to a query. Without the fence, the planner would work each out again at every use.
func withColumns(rows sql, columns []sql) sql {
	return gorm.Expr(`SELECT ? FROM (?) s `+fence, join(append([]sql{gorm.Expr(`*`)}, columns...), `, `), rows)
}

// lowerCase is lower(column). ASCII, where each character is one byte, takes the "C" collation's way, which is several times faster.
func lowerCase(column string) string {
	return fmt.Sprintf(`CASE WHEN octet_length(%[1]s) = length(%[1]s) THEN lower(%[1]s COLLATE "C") ELSE lower(%[1]s) END`, column)
}

func leftJoin(from, rows sql, alias, on string, size reading) sql {
	if size == fewChats {
		return gorm.Expr(`? LEFT JOIN LATERAL (SELECT * FROM (?) r WHERE r.`+on+` `+fence+`) `+alias+` ON true`, from, rows)
	}
	return gorm.Expr(`? LEFT JOIN (?) `+alias+` ON `+alias+`.`+on, from, rows)
}

// topicSize says how many chats a statement about the whole topic reads.
func (q query) topicSize(tx *gorm.DB) (reading, error) {
	if q.hasSmallSheet() {
		return fewChats, nil
	}
	large, err := subscriber.TopicExceeds(tx, q.topicID, smallTopic)
	if large {
		return manyChats, err
	}
	return fewChats, err
}

// fromTopic is fromSubscribed for all who have the topic now.
func (q query) fromTopic(size reading) sql {
	if q.hasSmallSheet() {
		return q.fromSubscribed(gorm.Expr(`id = ANY(ARRAY(?))`, q.sheetSubscribers()), size)
	}
	if size == fewChats {
		return q.fromSubscribed(gorm.Expr(`id = ANY(ARRAY(SELECT subscriber_id FROM subscriptions WHERE topic_id = ? AND active))`, q.topicID), size)
	}
	// The id is written out, since a query plan cached for a small bot would be slow on a large one.
	return q.fromSubscribed(gorm.Expr(fmt.Sprintf(`bot_id = %d`, q.botID)), size)
}

// fromSubscribed is from for those who have the topic now, are in the sheet if there is one, and meet a condition.
// It joins the subscription, m, only if a rule reads it.
func (q query) fromSubscribed(condition sql, size reading) sql {
	from := q.from(gorm.Expr(fmt.Sprintf(`SELECT * FROM subscribers s WHERE ? AND %d::bigint = ANY(topic_ids) AND ?`, q.topicID), condition, q.inSheet(size)), size)
	if !slices.ContainsFunc(q.definition.rules(), Rule.readsJoinDate) {
		return from
	}
	return q.withSubscription(from, size)
}

// withSubscription adds to a FROM clause of subscribers, s, their subscription to the topic, m.
func (q query) withSubscription(from sql, size reading) sql {
	return leftJoin(from, gorm.Expr(fmt.Sprintf(`SELECT * FROM subscriptions WHERE topic_id = %d`, q.topicID)), "m", `subscriber_id = s.id`, size)
}

// askedAttributes are the stored names of the attributes that rules ask about.
func (q query) askedAttributes() (names []string) {
	for _, rule := range q.definition.rules() {
		if rule.Kind == RuleAttribute {
			names = append(names, q.spellings[rule.Attribute]...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// storedColumns name the columns of s that have the values of the askedAttributes.
func (q query) storedColumns() (columns []string) {
	for i := range q.askedAttributes() {
		columns = append(columns, fmt.Sprintf("stored_%d", i))
	}
	return columns
}

// attributeColumn names the column of s that has the value, in lower case, of one of the askedAttributes.
func attributeColumn(i int) string { return fmt.Sprintf("attribute_%d", i) }

// copyAlias names a chat's row among the copies of an earlier broadcast.
func copyAlias(broadcastID int64) string { return fmt.Sprintf("copy_%d", broadcastID) }
