package audience

import (
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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

// Members looks at up to limit subscriptions past the subscriber afterID, and
// returns those in the audience. Pass next as afterID until it is zero. Chats
// that joined, or came back into reach, after asOf are left out.
func Members(tx *gorm.DB, botID int64, d Definition, asOf time.Time, afterID int64, limit int) (members []Member, next int64, err error) {
	q, err := newQuery(tx, botID, d, &asOf)
	if err != nil {
		return nil, 0, err
	}
	var rows []struct {
		Member
		ID          int64
		FailedCheck int
	}
	// OFFSET 0 keeps the join a lookup by id, whatever the statistics say.
	chunk := gorm.Expr(`
		SELECT s.*, m.active, m.since
		FROM (SELECT * FROM (?) m WHERE subscriber_id > ? ORDER BY subscriber_id LIMIT ?) m,
			LATERAL (SELECT * FROM subscribers WHERE id = m.subscriber_id OFFSET 0) s`, q.subscriptions(), afterID, limit)
	err = tx.Raw(`
		SELECT s.id, s.chat_id, s.timezone, s.quiet_hours, ? AS failed_check
		FROM ?, LATERAL (SELECT s.active, s.since) m ORDER BY s.id`, q.failedCheck(), q.from(chunk, fewChats)).Scan(&rows).Error
	if err != nil {
		return nil, 0, fmt.Errorf("read the audience: %w", err)
	}
	for _, row := range rows {
		if row.FailedCheck == included {
			members = append(members, row.Member)
		}
	}
	if len(rows) == limit {
		next = rows[limit-1].ID
	}
	return members, next, nil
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
