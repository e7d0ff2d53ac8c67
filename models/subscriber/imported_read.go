package subscriber

import (
	"cmp"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// Import names the import that changes chats.
type Import struct {
	ID, BotID int64
	// TopicID is EveryTopic for opt-outs of every topic.
	TopicID int64
	// DryRun says that nothing will be saved, so no row is locked.
	DryRun bool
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
	var stored []row
	err = tx.Raw(`
		SELECT * FROM subscribers WHERE id = ANY(ARRAY(
			SELECT (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = wanted) FROM unnest(?::bigint[]) wanted))
		ORDER BY id `+lock, imp.BotID, models.Array(chatIDs)).Scan(&stored).Error
	if err != nil {
		return nil, fmt.Errorf("lock subscribers: %w", err)
	}
	ids, byID := make([]int64, len(stored)), make(map[int64]*ImportedChat, len(stored))
	for i, row := range stored {
		chat, ok := chats[row.ChatID]
		if !ok {
			return nil, fmt.Errorf("chat %d moved while it was being imported", row.ChatID)
		}
		chat.was, chat.row, ids[i], byID[row.ID] = &row, row.clone(), row.ID, chat
	}

	// These come after the lock, so they see an opt-out or an erasure that it waited for.
	var subscriptions []struct {
		SubscriberID, TopicID int64
		Active                bool
	}
	err = tx.Raw(`
		SELECT subscriber_id, topic_id, active FROM subscriptions
		WHERE topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ? AND (id = ? OR ?))) AND subscriber_id = ANY(?::bigint[])`,
		imp.BotID, imp.TopicID, allTopics, models.Array(ids)).Scan(&subscriptions).Error
	if err != nil {
		return nil, fmt.Errorf("read subscriptions: %w", err)
	}
	for _, m := range subscriptions {
		byID[m.SubscriberID].topics[m.TopicID] = m.Active
	}
	erased, err := ErasedAmong(tx, chatKey, imp.BotID, chatIDs)
	for _, chatID := range erased {
		chats[chatID].erased = true
	}
	return inOrder, err
}
