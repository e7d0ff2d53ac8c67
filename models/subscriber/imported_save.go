package subscriber

import (
	"encoding/json"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// SaveImported writes what an import has decided. tx has locked the chats that are not new.
func SaveImported(tx *gorm.DB, imp Import, chats []*ImportedChat) error {
	var (
		revisions []revision
		fresh     newChats
		entries   newEntries
	)
	for _, chat := range chats {
		switch {
		case chat.was != nil:
			if note := chat.historyNote(); note != "" || chat.changed() {
				revisions = append(revisions, revision{chat.row, note})
			}
			entries.add(chat)
		case chat.Subscribed(imp.TopicID):
			fresh.add(chat.row, true)
		case len(chat.entries) > 0:
			fresh.add(chat.row, false)
			entries.add(chat)
		}
	}
	if err := saveRevisions(tx, SourceImport, revisions); err != nil {
		return err
	}
	if err := fresh.save(tx, imp); err != nil {
		return err
	}
	return entries.save(tx, imp)
}

// newChats holds rows to insert, by column.
type newChats struct {
	chatIDs                                                                        []int64
	firstNames, lastNames, usernames, languages, timezones, quietHours, attributes []string
	choices, reaches, chatTypes                                                    []string
	// leavers do not join the topic.
	leavers []int64
}

func (n *newChats) add(r row, joins bool) {
	n.chatIDs, n.attributes = append(n.chatIDs, r.ChatID), append(n.attributes, jsonObject(r.Attributes))
	n.firstNames, n.lastNames, n.usernames = append(n.firstNames, r.FirstName), append(n.lastNames, r.LastName), append(n.usernames, r.Username)
	n.languages, n.timezones, n.quietHours = append(n.languages, r.Language), append(n.timezones, r.Timezone), append(n.quietHours, r.QuietHours)
	n.choices, n.reaches = append(n.choices, jsonObject(r.Choices)), append(n.reaches, string(r.Reach))
	n.chatTypes = append(n.chatTypes, string(r.ChatType))
	if !joins {
		n.leavers = append(n.leavers, r.ChatID)
	}
}

func jsonObject[K ~string, V string | stamp](object map[K]V) string {
	if len(object) == 0 {
		return "{}"
	}
	encoded, _ := json.Marshal(object) // Strings and numbers always encode.
	return string(encoded)
}

func (n *newChats) save(tx *gorm.DB, imp Import) error {
	if len(n.chatIDs) == 0 {
		return nil
	}
	// There is no ON CONFLICT: a chat that appeared since ReadImported is not
	// locked, and may have opted out. The chunk then fails, and is done again.
	err := tx.Exec(`
		WITH added AS (
			INSERT INTO subscribers (bot_id, chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes, choices, reach, chat_type)
			SELECT ?, chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes::jsonb, choices::jsonb, reach, chat_type
			FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
				given (chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes, choices, reach, chat_type)
			RETURNING id, chat_id
		), joined AS (
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
			SELECT ?, id, true, statement_timestamp() FROM added WHERE chat_id NOT IN (SELECT unnest(?::bigint[]))
			RETURNING topic_id, subscriber_id, since
		)
		INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source)
		SELECT subscriber_id, topic_id, since, ?, 'subscribed', 'import' FROM joined`,
		imp.BotID, models.Array(n.chatIDs), models.Array(n.firstNames), models.Array(n.lastNames), models.Array(n.usernames),
		models.Array(n.languages), models.Array(n.timezones), models.Array(n.quietHours), models.Array(n.attributes),
		models.Array(n.choices), models.Array(n.reaches), models.Array(n.chatTypes), imp.TopicID, models.Array(n.leavers), imp.ID).Error
	if err != nil {
		return fmt.Errorf("add subscribers: %w", err)
	}
	return nil
}

// newEntries holds history entries to record, by column. A chunk has at most one for a chat and a topic.
type newEntries struct {
	chatIDs, topicIDs []int64
	kinds             []string
}

func (n *newEntries) add(chat *ImportedChat) {
	for _, entry := range chat.entries {
		n.chatIDs, n.topicIDs, n.kinds = append(n.chatIDs, chat.row.ChatID), append(n.topicIDs, entry.topicID), append(n.kinds, string(entry.kind))
	}
}

func (n *newEntries) save(tx *gorm.DB, imp Import) error {
	if len(n.chatIDs) == 0 {
		return nil
	}
	err := tx.Exec(`
		WITH recorded AS (
			INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source, note)
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = given.chat_id), NULLIF(topic_id, 0), statement_timestamp(), ?, kind, 'import',
				CASE WHEN kind = 'subscribed' THEN '' ELSE ? END
			FROM unnest(?::bigint[], ?::bigint[], ?::text[]) given (chat_id, topic_id, kind)
			RETURNING topic_id, subscriber_id, kind, at
		)
		INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
		SELECT topic_id, subscriber_id, kind = 'subscribed', at FROM recorded WHERE topic_id IS NOT NULL AND kind <> 'opted_out'
		ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since`,
		imp.BotID, imp.ID, fmt.Sprintf(importNote, imp.ID),
		models.Array(n.chatIDs), models.Array(n.topicIDs), models.Array(n.kinds)).Error
	if err != nil {
		return fmt.Errorf("record what an import changed: %w", err)
	}
	return nil
}
