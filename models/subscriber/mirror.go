package subscriber

import (
	"cmp"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Mirror is an import that also removes from its topic those whom its file lacks.
// It names subscribers by the id of their row, which survives a group's move.
type Mirror struct {
	Import
	UploadedAt time.Time
}

// removableSQL says whom a mirror may remove, as a condition on a subscription, m.
//
// The file knows nothing of someone who joined after its upload, unless an earlier file added them.
//
// Whoever chose the topic in the chat stays. Most have made no choice at all. One without an update was
// passed on: by a script with its consent, or by support or a restore, which like an undo only give back what was there.
const removableSQL = `m.active
	AND (m.since <= @uploaded OR (SELECT import_id ` + joinings + ` ORDER BY id DESC LIMIT 1) < @import)
	AND (
		SELECT CASE
			WHEN choices -> @choice ::text IS NULL THEN true
			WHEN choices -> @choice ::text -> 'update' IS NOT NULL OR choices -> @in_chat ::text IS NOT NULL THEN false
			ELSE (SELECT source ` + joinings + ` AND source NOT IN ('support', 'telegram') AND NOT undo ORDER BY id DESC LIMIT 1) IN ('import', 'api')
		END FROM subscribers WHERE id = m.subscriber_id)`

const joinings = `FROM subscriber_events WHERE subscriber_id = m.subscriber_id AND topic_id = m.topic_id AND kind = 'subscribed'`

// names are the arguments of removableSQL, added to those of a statement.
func (m Mirror) names(more map[string]any) map[string]any {
	choice := subjectTopic(m.TopicID)
	more["bot"], more["topic"], more["import"], more["uploaded"] = m.BotID, m.TopicID, m.ID, m.UploadedAt
	more["choice"], more["in_chat"] = string(choice), string(choice.inChat())
	return more
}

// TopicPage is a stretch of a topic's subscriptions.
type TopicPage struct {
	// Removable are those of its subscribers whom the mirror may remove, in order.
	Removable []int64 `gorm:"serializer:json"`
	// Last is the subscriber that it ends with, or zero past the end of the topic.
	Last int64
}

// Page reads up to so many subscriptions that follow a subscriber's.
func (m Mirror) Page(tx *gorm.DB, after int64, limit int) (page TopicPage, err error) {
	if err := preferIndexes(tx); err != nil {
		return page, err
	}
	err = tx.Raw(`
		SELECT COALESCE(json_agg(subscriber_id ORDER BY subscriber_id) FILTER (WHERE `+removableSQL+`), '[]') AS removable, COALESCE(max(subscriber_id), 0) AS last
		FROM (SELECT * FROM subscriptions WHERE topic_id = @topic AND subscriber_id > @after ORDER BY subscriber_id LIMIT @limit) m`,
		m.names(map[string]any{"after": after, "limit": limit})).Scan(&page).Error
	if err != nil {
		return page, fmt.Errorf("read whom a mirror may remove: %w", err)
	}
	return page, nil
}

// Subscribers returns those of the topic's subscribers who are among some chats. It follows a group's move.
func (m Mirror) Subscribers(tx *gorm.DB, chatIDs []int64) ([]int64, error) {
	if len(chatIDs) == 0 {
		return nil, nil
	}
	if err := preferIndexes(tx); err != nil {
		return nil, err
	}
	var found struct {
		IDs []int64 `gorm:"column:ids;serializer:json"`
	}
	err := tx.Raw(`
		SELECT to_json(array_remove(ARRAY(
			SELECT (
				SELECT id FROM subscribers WHERE bot_id = @bot AND @topic = ANY(topic_ids) AND chat_id = CASE WHEN wanted > 0 THEN wanted
					ELSE COALESCE((SELECT new_chat_id FROM chat_moves WHERE bot_id = @bot AND old_chat_id = wanted), wanted) END)
			FROM unnest(@chats ::bigint[]) wanted), NULL)) AS ids`,
		m.names(map[string]any{"chats": models.Array(chatIDs)})).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("find a file's chats in its topic: %w", err)
	}
	return found.IDs, nil
}

// Remove takes the topic from those of the subscribers whom the mirror may still remove, and returns their chats. That is no opt-out.
func (m Mirror) Remove(tx *gorm.DB, chatKey installation.ChatKey, ids []int64) (chatIDs []int64, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	if err := cmp.Or(BlockErasures(tx, m.BotID), preferIndexes(tx)); err != nil {
		return nil, err
	}
	names := m.names(map[string]any{"ids": models.Array(ids)})
	if !m.DryRun {
		err = tx.Exec(`SELECT FROM subscribers WHERE id = ANY(@ids ::bigint[]) ORDER BY id FOR UPDATE`, names).Error
	}
	if err == nil {
		// This comes after the lock, so it sees a choice that the lock waited for.
		err = tx.Raw(`
			SELECT (SELECT chat_id FROM subscribers WHERE id = m.subscriber_id) FROM subscriptions m
			WHERE topic_id = @topic AND subscriber_id = ANY(@ids ::bigint[]) AND `+removableSQL+` ORDER BY subscriber_id`, names).Scan(&chatIDs).Error
	}
	if err != nil {
		return nil, fmt.Errorf("lock whom a mirror removes: %w", err)
	}
	if m.DryRun {
		return chatIDs, nil
	}
	chats, err := ReadImported(tx, chatKey, m.Import, chatIDs, false)
	if err != nil {
		return nil, err
	}
	for _, chat := range chats {
		chat.take(m.TopicID)
	}
	m.removing = true
	return chatIDs, SaveImported(tx, m.Import, chats)
}
