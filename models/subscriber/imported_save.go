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
		datings   []dating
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
			if chat.onlyJoins(imp.TopicID) {
				r.AddedTopicID = imp.TopicID
				joining.add(r.ID, revised)
			} else {
				entries.add(chat, earlier)
			}
			if revised {
				revisions = append(revisions, r)
			}
			datings = chat.datings(datings)
		case chat.Subscribed(imp.TopicID) && len(chat.topics) == 1 && len(chat.dates) == 0:
			fresh.add(chat.row, true)
		case chat.TopicCount() > 0:
			fresh.addWithTopics(chat)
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
	if err := entries.save(tx, imp); err != nil {
		return err
	}
	return saveDatings(tx, imp.ID, false, datings)
}

// subscribeFirstTime gives topics to chats that have never had them. The clause is a WITH that writes their topic_ids, so the
// trigger on subscriptions has nothing to do. It ends in "joining", whose one row has the arrays ids, topics and dates.
// Where the last two have no item, the topic is the import's and there is no date.
func subscribeFirstTime(tx *gorm.DB, imp Import, with clause.Expr) error {
	if err := models.ExecLater(tx, "switch the trigger on subscriptions off", `SET LOCAL sluice.topic_ids_written = on`); err != nil {
		return err
	}
	// Gathering the ids fills one table after the other, which is a tenth faster than all three row by row.
	err := models.ExecLater(tx, "subscribe imported chats", `?, given AS NOT MATERIALIZED (
			SELECT unnest(ids) AS id, unnest(topics) AS topic_id, unnest(dates) AS consented_at FROM joining
		), joined AS (
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since, consented_at)
			SELECT COALESCE(topic_id, ?), id, true, statement_timestamp(), consented_at FROM given
		)
		INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source, consented_at)
		SELECT id, COALESCE(topic_id, ?), statement_timestamp(), ?, 'subscribed', 'import', consented_at FROM given`,
		with, imp.TopicID, imp.TopicID, imp.ID)
	if err != nil {
		return err
	}
	return models.ExecLater(tx, "switch the trigger on subscriptions on", `SET LOCAL sluice.topic_ids_written = off`)
}

// undatedSQL ends a "joining" in which every chat gets just the import's topic.
const undatedSQL = `NULL::bigint[] AS topics, NULL::timestamptz[] AS dates`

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
			SELECT ?::bigint[] AS ids, `+undatedSQL+`
		)`, imp.TopicID, models.Array(j.unrevised), models.Array(j.all)))
}

// newEntries holds history entries to record, by column. A chunk has at most one for a chat and a topic.
type newEntries struct {
	chatIDs, topicIDs []int64
	kinds             []string
	replaced, dates   sparseColumn
}

// add keeps the choices that an opt-out replaced, if any, with the chat's first entry.
func (n *newEntries) add(chat *ImportedChat, earlier *replaced) {
	if earlier != nil {
		encoded, _ := json.Marshal(earlier) // Strings and numbers always encode.
		n.replaced.set(len(n.chatIDs), string(encoded))
	}
	for _, entry := range chat.entries {
		n.dates.set(len(n.chatIDs), chat.dateOf(entry.topicID))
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
			INSERT INTO subscriber_events (subscriber_id, topic_id, at, import_id, kind, source, note, replaced, consented_at)
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = given.chat_id), NULLIF(topic_id, 0), statement_timestamp(), ?, kind, 'import',
				CASE WHEN kind = 'subscribed' THEN '' ELSE ? END, NULLIF(replaced, '')::jsonb, NULLIF(consented_at, '')::timestamptz
			FROM unnest(?::bigint[], ?::bigint[], ?::text[], ?::text[], ?::text[]) given (chat_id, topic_id, kind, replaced, consented_at)
			RETURNING topic_id, subscriber_id, kind, at, consented_at
		)
		INSERT INTO subscriptions (topic_id, subscriber_id, active, since, consented_at)
		SELECT topic_id, subscriber_id, kind = 'subscribed', at, consented_at FROM recorded WHERE topic_id IS NOT NULL AND kind <> 'opted_out'
		ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since, consented_at = excluded.consented_at`,
		imp.BotID, imp.ID, fmt.Sprintf(note, imp.ID),
		models.Array(n.chatIDs), models.Array(n.topicIDs), models.Array(n.kinds), models.Array(n.replaced), models.Array(n.dates))
}
