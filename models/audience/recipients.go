package audience

import (
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
)

// Recipients is a subquery of the subscribers whom a resolved definition holds now.
func Recipients(tx *gorm.DB, botID int64, d Definition) (clause.Expr, error) {
	q, err := newQuery(tx, botID, d, nil)
	if err != nil {
		return sql{}, err
	}
	size, err := q.topicSize(tx)
	return q.recipients(q.fromTopic(size)), err
}

// recipients is a subquery of those who pass every check, among chats that have the topic.
func (q query) recipients(from sql) sql {
	return gorm.Expr(`(SELECT s.* FROM ? WHERE ? = ?)`, from, firstFailed(q.checks(q.meets), checksOfSubscription), included)
}

// Member is a chat of an audience, with what decides when it is written to.
type Member struct {
	ChatID int64
	bot.Clock
}

// Members looks at up to limit subscriptions past the subscriber afterID, and returns those in the audience.
// Pass next as afterID until it is zero. Chats that have left, joined, or come back into reach after asOf are left out.
// The rules judge each chat as it was at asOf, as Explain does, so a tag that changes meanwhile brings nobody in and takes nobody out.
func Members(tx *gorm.DB, botID int64, d Definition, asOf time.Time, afterID int64, limit int) (members []Member, next int64, err error) {
	q, err := newQuery(tx, botID, d, &asOf)
	if err != nil {
		return nil, 0, err
	}
	var rows []struct {
		Member
		ID          int64
		FailedCheck int
		Changed     bool
	}
	checks, rules := q.checks(q.meets), q.ruleChecks(q.meets)
	changed := gorm.Expr(`false`)
	if len(rules) > 0 {
		changed = subscriber.ChangedAfter(asOf)
	}
	// OFFSET 0 keeps the join a lookup by id, whatever the statistics say.
	chunk := gorm.Expr(`
		SELECT s.*, m.active, m.since
		FROM (SELECT * FROM (?) m WHERE subscriber_id > ? ORDER BY subscriber_id LIMIT ?) m,
			LATERAL (SELECT * FROM subscribers WHERE id = m.subscriber_id OFFSET 0) s`, q.subscriptions(), afterID, limit)
	err = tx.Raw(`
		SELECT s.id, s.chat_id, s.timezone, s.quiet_hours, ? AS failed_check, ? AS changed
		FROM ?, LATERAL (SELECT s.active, s.since) m ORDER BY s.id`, firstFailed(checks, neverSubscribed), changed, q.from(chunk, fewChats)).Scan(&rows).Error
	if err != nil {
		return nil, 0, fmt.Errorf("read the audience: %w", err)
	}
	// Rebuilding the past is slow, and few chats need it.
	var changedIDs []int64
	for _, row := range rows {
		if row.Changed && (row.FailedCheck == included || row.FailedCheck >= len(checks)-len(rules)) {
			changedIDs = append(changedIDs, row.ID)
		}
	}
	metThen, err := q.metRulesThen(tx, changedIDs)
	if err != nil {
		return nil, 0, err
	}
	for _, row := range rows {
		if metThen[row.ID] || !row.Changed && row.FailedCheck == included {
			members = append(members, row.Member)
		}
	}
	if len(rows) == limit {
		next = rows[limit-1].ID
	}
	return members, next, nil
}

// metRulesThen says which of some subscribers passed the ruleChecks at asOf.
func (q query) metRulesThen(tx *gorm.DB, ids []int64) (map[int64]bool, error) {
	met := map[int64]bool{}
	if len(ids) == 0 {
		return met, nil
	}
	chats := gorm.Expr(`SELECT s.* FROM unnest(?::bigint[]) asked, LATERAL (? AND id = asked `+fence+`) s`, models.Array(ids), q.subscribers())
	var passed []int64
	err := tx.Raw(`SELECT s.id FROM ? WHERE ? = ?`, q.withSubscriptionThen(q.from(chats, fewChats), fewChats), firstFailed(q.ruleChecks(q.meets), 0), included).Scan(&passed).Error
	if err != nil {
		return nil, fmt.Errorf("read the audience as it was: %w", err)
	}
	for _, id := range passed {
		met[id] = true
	}
	return met, nil
}

// RecipientsBetween returns the subscribers with ids in a range whom a resolved definition holds now.
func RecipientsBetween(tx *gorm.DB, botID int64, d Definition, firstID, lastID int64) ([]subscriber.Subscriber, error) {
	q, err := newQuery(tx, botID, d, nil)
	if err != nil {
		return nil, err
	}
	from := q.fromSubscribed(gorm.Expr(`id BETWEEN ? AND ?`, firstID, lastID), fewChats)
	return subscriber.Read(tx, `SELECT * FROM ? r ORDER BY r.id`, q.recipients(from))
}
