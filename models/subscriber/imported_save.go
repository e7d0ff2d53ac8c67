package subscriber

import (
	"encoding/json"
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
)

// SaveImported writes what an import has decided. tx has locked the chats that are not new.
func SaveImported(tx *gorm.DB, imp Import, chats []*ImportedChat) error {
	var (
		revisions []revision
		fresh     newChats
		joining   joiningChats
		entries   newEntries
	)
	for _, chat := range chats {
		earlier := chat.markOptOut(imp.ID)
		switch {
		case chat.was != nil:
			r := revision{row: chat.row, Note: chat.historyNote()}
			if r.Note != "" {
				r.ImportID, r.Replaced = imp.ID, new(chat.row.detailsReplaced(chat.was))
			}
			revised := r.Note != "" || chat.changed()
			if chat.onlyJoins() {
				r.AddedTopicID = imp.TopicID
				joining.add(r.ID, revised)
			} else {
				entries.add(chat, earlier)
			}
			if revised {
				revisions = append(revisions, r)
			}
		case chat.Subscribed(imp.TopicID):
			fresh.add(chat.row, true)
		case len(chat.entries) > 0:
			fresh.add(chat.row, false)
			entries.add(chat, earlier)
		}
	}
	if err := saveRevisions(tx, SourceImport, revisions); err != nil {
		return err
	}
	if err := fresh.save(tx, imp); err != nil {
		return err
	}
	if err := joining.save(tx, imp); err != nil {
		return err
	}
	return entries.save(tx, imp)
}

// subscribeFirstTime gives the import's topic to chats that have never had it. The clause is a WITH that writes their
// topic_ids and ends in "joining", whose one row has their ids. The trigger on subscriptions thus has nothing to do.
func subscribeFirstTime(tx *gorm.DB, imp Import, with clause.Expr) error {
	if err := models.ExecLater(tx, "switch the trigger on subscriptions off", `SET LOCAL sluice.topic_ids_written = on`); err != nil {
		return err
	}
	// Gathering the ids fills one table after the other, which is a tenth faster than all three row by row.
	err := models.ExecLater(tx, "subscribe imported chats", `?, joined AS (
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
			SELECT ?, unnest(ids), true, statement_timestamp() FROM joining
		)
		INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source)
		SELECT unnest(ids), ?, statement_timestamp(), ?, 'subscribed', 'import' FROM joining`,
		with, imp.TopicID, imp.TopicID, imp.ID)
	if err != nil {
		return err
	}
	return models.ExecLater(tx, "switch the trigger on subscriptions on", `SET LOCAL sluice.topic_ids_written = off`)
}

// joiningChats holds the ids of stored chats that get the import's topic for the first time.
type joiningChats struct {
	all []int64
	// unrevised are those whose topic_ids no revision writes.
	unrevised []int64
}

func (j *joiningChats) add(id int64, revised bool) {
	j.all = append(j.all, id)
	if !revised {
		j.unrevised = append(j.unrevised, id)
	}
}

func (j *joiningChats) save(tx *gorm.DB, imp Import) error {
	if len(j.all) == 0 {
		return nil
	}
	// In order, the ids walk each index instead of jumping about in it.
	slices.Sort(j.all)
	return subscribeFirstTime(tx, imp, gorm.Expr(`
		WITH rewritten AS (
			UPDATE subscribers SET topic_ids = topic_ids || ?::bigint WHERE id = ANY(ARRAY(SELECT unnest(?::bigint[])))
		), joining AS (
			SELECT ?::bigint[] AS ids
		)`, imp.TopicID, models.Array(j.unrevised), models.Array(j.all)))
}

// newChats holds rows to insert, by column.
type newChats struct {
	chatIDs                                                                        []int64
	firstNames, lastNames, usernames, languages, timezones, quietHours, attributes sparseColumn
	choices, reaches, chatTypes                                                    sparseColumn
	// leavers do not join the topic.
	leavers []int64
}

// sparseColumn ends with its last value that is not empty, and unnest pads it with NULL.
// So the columns that a file lacks cost nothing to send and to unpack.
type sparseColumn []string

func (c *sparseColumn) set(index int, value string) {
	if value != "" {
		*c = append(append(*c, make([]string, index-len(*c))...), value)
	}
}

func (n *newChats) add(r row, joins bool) {
	i := len(n.chatIDs)
	n.chatIDs = append(n.chatIDs, r.ChatID)
	n.firstNames.set(i, r.FirstName)
	n.lastNames.set(i, r.LastName)
	n.usernames.set(i, r.Username)
	n.languages.set(i, r.Language)
	n.timezones.set(i, r.Timezone)
	n.quietHours.set(i, r.QuietHours)
	n.attributes.set(i, jsonUnlessEmpty(r.Attributes))
	n.choices.set(i, jsonUnlessEmpty(r.Choices))
	n.chatTypes.set(i, string(r.ChatType))
	if r.Reach != Reachable {
		n.reaches.set(i, string(r.Reach))
	}
	if !joins {
		n.leavers = append(n.leavers, r.ChatID)
	}
}

func jsonUnlessEmpty[K ~string, V string | stamp](object map[K]V) string {
	if len(object) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(object) // Strings and numbers always encode.
	return string(encoded)
}

func (n *newChats) save(tx *gorm.DB, imp Import) error {
	if len(n.chatIDs) == 0 {
		return nil
	}
	// There is no ON CONFLICT: a chat that appeared since ReadImported is not
	// locked, and may have opted out. The transaction then fails, and is done again.
	return subscribeFirstTime(tx, imp, gorm.Expr(`
		WITH added AS (
			INSERT INTO subscribers (bot_id, chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes, choices, reach, chat_type, topic_ids)
			SELECT ?, chat_id, COALESCE(first_name, ''), COALESCE(last_name, ''), COALESCE(username, ''), COALESCE(language, ''),
				COALESCE(timezone, ''), COALESCE(quiet_hours, ''), COALESCE(NULLIF(attributes, '')::jsonb, '{}'),
				COALESCE(NULLIF(choices, '')::jsonb, '{}'), COALESCE(NULLIF(reach, ''), 'ok'), COALESCE(chat_type, ''),
				CASE WHEN chat_id IN (SELECT unnest(?::bigint[])) THEN '{}' ELSE ARRAY[?::bigint] END
			FROM unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
				given (chat_id, first_name, last_name, username, language, timezone, quiet_hours, attributes, choices, reach, chat_type)
			RETURNING id, topic_ids
		), joining AS (
			SELECT array_agg(id) AS ids FROM added WHERE cardinality(topic_ids) > 0
		)`,
		imp.BotID, models.Array(n.leavers), imp.TopicID, models.Array(n.chatIDs), models.Array(n.firstNames), models.Array(n.lastNames), models.Array(n.usernames),
		models.Array(n.languages), models.Array(n.timezones), models.Array(n.quietHours), models.Array(n.attributes),
		models.Array(n.choices), models.Array(n.reaches), models.Array(n.chatTypes)))
}

// newEntries holds history entries to record, by column. A chunk has at most one for a chat and a topic.
type newEntries struct {
	chatIDs, topicIDs []int64
	kinds             []string
	replaced          sparseColumn
}

// add keeps the choices that an opt-out replaced, if any, with the chat's first entry.
func (n *newEntries) add(chat *ImportedChat, earlier *replaced) {
	if earlier != nil {
		encoded, _ := json.Marshal(earlier) // Strings and numbers always encode.
		n.replaced.set(len(n.chatIDs), string(encoded))
	}
	for _, entry := range chat.entries {
		n.chatIDs, n.topicIDs, n.kinds = append(n.chatIDs, chat.row.ChatID), append(n.topicIDs, entry.topicID), append(n.kinds, string(entry.kind))
	}
}

func (n *newEntries) save(tx *gorm.DB, imp Import) error {
	if len(n.chatIDs) == 0 {
		return nil
	}
	note := importNote
	if imp.removing {
		note = mirrorNote
	}
	return models.ExecLater(tx, "record what an import changed", `
		WITH recorded AS (
			INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source, note, replaced)
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = given.chat_id), NULLIF(topic_id, 0), statement_timestamp(), ?, kind, 'import',
				CASE WHEN kind = 'subscribed' THEN '' ELSE ? END, NULLIF(replaced, '')::jsonb
			FROM unnest(?::bigint[], ?::bigint[], ?::text[], ?::text[]) given (chat_id, topic_id, kind, replaced)
			RETURNING topic_id, subscriber_id, kind, at
		)
		INSERT INTO subscriptions (topic_id, subscriber_id, active, since)
		SELECT topic_id, subscriber_id, kind = 'subscribed', at FROM recorded WHERE topic_id IS NOT NULL AND kind <> 'opted_out'
		ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since`,
		imp.BotID, imp.ID, fmt.Sprintf(note, imp.ID),
		models.Array(n.chatIDs), models.Array(n.topicIDs), models.Array(n.kinds), models.Array(n.replaced))
}
