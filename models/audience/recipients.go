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
	return gorm.Expr(fmt.Sprintf(`(
		SELECT s.* FROM subscriptions m JOIN subscribers s ON s.id = m.subscriber_id
		WHERE m.topic_id = %d AND ? = %d)`, q.topicID, included), q.failedCheck()), err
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
	err = tx.Raw(`
		SELECT s.id, s.chat_id, s.timezone, s.quiet_hours, ? AS failed_check
		FROM (SELECT * FROM subscriptions WHERE topic_id = ? AND subscriber_id > ? ORDER BY subscriber_id LIMIT ?) m,
			LATERAL (SELECT * FROM subscribers WHERE id = m.subscriber_id OFFSET 0) s
		ORDER BY m.subscriber_id`, q.failedCheck(), q.topicID, afterID, limit).Scan(&rows).Error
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
	recipients, err := Recipients(tx, botID, d)
	if err != nil {
		return nil, err
	}
	return subscriber.Read(tx, `SELECT * FROM ? r WHERE r.id BETWEEN ? AND ? ORDER BY r.id`, recipients, firstID, lastID)
}
