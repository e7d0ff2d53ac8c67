package subscriber

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Import names the import that changes chats.
type Import struct {
	ID, BotID int64
	// TopicID is EveryTopic where it has no topic of its own.
	TopicID int64
	// DryRun says that nothing will be saved, so no row is locked.
	DryRun bool
	// Dates says that the file has consent dates, to be held against those of the subscriptions.
	Dates bool
	// removing says that the subscriptions that end are those of people whom a mirror's file lacks.
	removing bool
}

// ReadImported returns each of the listed chats once, in their order, and blocks
// erasures. It reads only the import's topic, unless allTopics is set.
func ReadImported(tx *gorm.DB, chatKey installation.ChatKey, imp Import, listed []int64, allTopics bool) (inOrder []*ImportedChat, err error) {
	if err := cmp.Or(BlockErasures(tx, imp.BotID), preferIndexes(tx)); err != nil {
		return nil, err
	}
	chats := make(map[int64]*ImportedChat, len(listed))
	for _, chatID := range listed {
		if chats[chatID] == nil {
			row := row{BotID: imp.BotID, ChatID: chatID, Reach: Reachable, Choices: choices{}}
			chats[chatID] = &ImportedChat{Editor: Editor{row: row, topics: map[int64]bool{}}}
			inOrder = append(inOrder, chats[chatID])
		}
	}
	// In order, the lookups walk the index instead of jumping about in it.
	chatIDs, lock := slices.Clone(listed), ""
	slices.Sort(chatIDs)
	if !imp.DryRun {
		lock = "FOR UPDATE"
	}
	stored, err := scanRows(tx.Raw(`
		SELECT `+rowColumns+` FROM subscribers WHERE id = ANY(ARRAY(
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = wanted) FROM unnest(?::bigint[]) wanted))
		ORDER BY id `+lock, imp.BotID, models.Array(chatIDs)))
	if err != nil {
		return nil, fmt.Errorf("lock subscribers: %w", err)
	}
	byID := make(map[int64]*ImportedChat, len(stored))
	for _, row := range stored {
		chat, ok := chats[row.ChatID]
		if !ok {
			return nil, fmt.Errorf("chat %d moved while it was being imported", row.ChatID)
		}
		chat.was, chat.row, byID[row.ID] = row, row.clone(), chat
	}

	// These come after the lock, so they see an opt-out or an erasure that it waited for.
	if err := readImportedTopics(tx, imp, byID, allTopics); err != nil {
		return nil, fmt.Errorf("read subscriptions: %w", err)
	}
	erased, err := ErasedAmong(tx, chatKey, imp.BotID, chatIDs)
	for _, chatID := range erased {
		chats[chatID].erased = true
	}
	return inOrder, err
}

// readImportedTopics gives stored chats, listed by the id of their row, their subscriptions.
func readImportedTopics(tx *gorm.DB, imp Import, chats map[int64]*ImportedChat, allTopics bool) error {
	if len(chats) == 0 {
		return nil
	}
	// The subquery keeps the planner from estimating each id.
	rows, err := tx.Raw(`
		SELECT subscriber_id, topic_id, active, CASE WHEN ? THEN `+JoinedSQL+` END FROM subscriptions m
		WHERE topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ? AND (id = ? OR ?))) AND subscriber_id = ANY(ARRAY(SELECT unnest(?::bigint[])))`,
		imp.Dates, imp.BotID, imp.TopicID, allTopics, models.Array(slices.Collect(maps.Keys(chats)))).Rows()
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err has reported any failure.
	for rows.Next() {
		var subscriberID, topicID int64
		var active bool
		var joined *time.Time
		if err := rows.Scan(&subscriberID, &topicID, &active, &joined); err != nil {
			return err
		}
		chat := chats[subscriberID]
		chat.topics[topicID], chat.hadTopic = active, chat.hadTopic || topicID == imp.TopicID
		if joined != nil {
			if chat.joined == nil {
				chat.joined = map[int64]time.Time{}
			}
			chat.joined[topicID] = *joined
		}
	}
	return rows.Err()
}

const rowColumns = `id, bot_id, chat_id, chat_type, first_name, last_name, username, language, language_inferred,
	timezone, quiet_hours, NULLIF(attributes, '{}'), NULLIF(choices, '{}'), reach, restored_at, wrote_at,
	to_jsonb(NULLIF(tags, '{}')), source, last_source`

// scanRows reads a query of rowColumns. GORM's own scan took half the time of importing a list again.
func scanRows(query *gorm.DB) (found []*row, err error) {
	rows, err := query.Rows()
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // Err has reported any failure.
	for rows.Next() {
		r := &row{Attributes: Attributes{}, Choices: choices{}}
		var attributes, chosen, tags []byte
		err := rows.Scan(&r.ID, &r.BotID, &r.ChatID, &r.ChatType, &r.FirstName, &r.LastName, &r.Username, &r.Language, &r.LanguageInferred,
			&r.Timezone, &r.QuietHours, &attributes, &chosen, &r.Reach, &r.RestoredAt, &r.WroteAt, &tags, &r.Source, &r.LastSource)
		if err == nil && attributes != nil {
			err = json.Unmarshal(attributes, (*map[string]string)(&r.Attributes))
		}
		if err == nil && tags != nil {
			err = json.Unmarshal(tags, &r.Tags)
		}
		if err == nil && chosen != nil {
			err = json.Unmarshal(chosen, &r.Choices)
		}
		if err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, rows.Err()
}
