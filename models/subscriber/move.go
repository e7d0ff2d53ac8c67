package subscriber

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"example.com/sluice/models"
	"example.com/sluice/models/datasheet"
)

// CurrentChatID follows a group to the supergroup that it became.
func CurrentChatID(tx *gorm.DB, botID, chatID int64) (int64, error) {
	moves, err := movesOf(tx, botID, []int64{chatID})
	return cmp.Or(moves[chatID], chatID), err
}

// movesOf returns the new id of each of the chats that has moved.
func movesOf(tx *gorm.DB, botID int64, chatIDs []int64) (map[int64]int64, error) {
	moves := map[int64]int64{}
	if !slices.ContainsFunc(chatIDs, func(id int64) bool { return id < 0 }) {
		return moves, nil
	}
	var rows []struct{ OldChatID, NewChatID int64 }
	err := tx.Raw(`SELECT old_chat_id, new_chat_id FROM chat_moves WHERE bot_id = ? AND old_chat_id = ANY(?::bigint[])`, botID, models.Array(chatIDs)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("follow a chat's move: %w", err)
	}
	for _, move := range rows {
		moves[move.OldChatID] = move.NewChatID
	}
	return moves, nil
}

// MoveChat records that a group has a new id, and moves its subscriber there.
// Doing it again changes nothing. If both ids have a subscriber they are merged
// into the later row, which an audience that is being enqueued cannot have missed.
func MoveChat(tx *gorm.DB, botID, oldChatID, newChatID int64) error {
	// A chat moves once. An id that has been left behind is never a destination, so moves form no loop.
	if current, err := CurrentChatID(tx, botID, newChatID); err != nil || current != newChatID || oldChatID == newChatID {
		return err
	}
	var rows []row
	err := tx.Table("subscribers").Select(wholeRowSQL).Where("bot_id = ? AND chat_id IN (?, ?)", botID, oldChatID, newChatID).
		Order("id").Clauses(clause.Locking{Strength: "UPDATE"}).Find(&rows).Error
	if err == nil {
		err = tx.Exec(`INSERT INTO chat_moves VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, botID, oldChatID, newChatID).Error
	}
	if err != nil {
		return fmt.Errorf("move a chat: %w", err)
	}
	if err := datasheet.FollowMove(tx, botID, oldChatID, newChatID); err != nil {
		return err
	}
	if err := moveAnswers(tx, botID, oldChatID, newChatID); err != nil {
		return err
	}
	if len(rows) == 0 || len(rows) == 1 && rows[0].ChatID == newChatID {
		return nil
	}
	if len(rows) == 1 {
		switch free, err := reserveChatID(tx, botID, newChatID); {
		case err != nil:
			return err
		case !free:
			// Someone has just added the supergroup, so there are two rows to merge.
			return MoveChat(tx, botID, oldChatID, newChatID)
		}
	}
	moved := rows[0]
	if len(rows) == 2 {
		if moved, err = merge(tx, rows[0], rows[1], newChatID); err != nil {
			return err
		}
	}
	moved.ChatID = newChatID
	if err := saveRevisions(tx, SourceTelegram, []revision{{row: moved}}); err != nil {
		return err
	}
	if err := addTelegramEntry(tx, moved.ID, HistoryMoved, fmt.Sprintf(movedNote, oldChatID)); err != nil {
		return fmt.Errorf("move a chat: %w", err)
	}
	return nil
}

// reserveChatID waits for whoever is adding a chat, and reports whether it still has no row. Nobody
// else can then add one until tx ends: a row that tx has inserted holds them up even once it is deleted.
func reserveChatID(tx *gorm.DB, botID, chatID int64) (free bool, err error) {
	id, free, err := models.ReadOne[int64](tx.Raw(`INSERT INTO subscribers (bot_id, chat_id) VALUES (?, ?) ON CONFLICT (bot_id, chat_id) DO NOTHING RETURNING id`,
		botID, chatID))
	if err == nil && free {
		err = tx.Exec(`DELETE FROM subscribers WHERE id = ?`, id).Error
	}
	if err != nil {
		return false, fmt.Errorf("reserve a supergroup's id: %w", err)
	}
	return free, nil
}

func addTelegramEntry(tx *gorm.DB, subscriberID int64, kind HistoryKind, note string) error {
	entry := struct {
		SubscriberID int64
		Kind         HistoryKind
		Source       Source
		Note         string
	}{subscriberID, kind, SourceTelegram, note}
	return tx.Table("subscriber_events").Create(&entry).Error
}

// merge deletes the earlier row, and returns the later with what both knew.
func merge(tx *gorm.DB, earlier, later row, newChatID int64) (row, error) {
	group, supergroup := earlier, later
	if earlier.ChatID == newChatID {
		group, supergroup = later, earlier
	}
	merged := mergeDetails(group, supergroup)
	merged.ID = later.ID

	// The two histories become one, whose last entry about reach must match the merged row.
	if group.Reach != supergroup.Reach {
		if err := addTelegramEntry(tx, later.ID, merged.Reach.historyKind(), mergeNote); err != nil {
			return merged, fmt.Errorf("merge a group with its supergroup: %w", err)
		}
	}
	if err := inheritStay(tx, earlier.ID, later.ID); err != nil {
		return merged, err
	}
	var topicIDs []int64
	if err := tx.Table("topics").Where("bot_id = ?", later.BotID).Pluck("id", &topicIDs).Error; err != nil {
		return merged, fmt.Errorf("merge a group with its supergroup: %w", err)
	}
	// The chat has each topic that either row had, unless its latest choice was to leave. Only a supergroup has threads.
	// Of two dates of joining the earlier holds, and the history must end with it too.
	err := tx.Exec(`
		WITH ranked AS (
			SELECT m.* FROM topics t, subscriptions m WHERE t.bot_id = @bot AND m.topic_id = t.id AND m.subscriber_id IN (@earlier, @later)
		), kept AS (
			INSERT INTO subscriptions (topic_id, subscriber_id, active, since, consented_at, thread)
			SELECT DISTINCT ON (topic_id) topic_id, @later, active AND topic_id = ANY(@open ::bigint[]), since,
				(SELECT min(consented_at) FROM ranked r WHERE r.topic_id = ranked.topic_id AND r.active AND r.consented_at <= ranked.since),
				(SELECT thread FROM ranked r WHERE r.topic_id = ranked.topic_id AND r.subscriber_id = @supergroup)
			FROM ranked ORDER BY topic_id, active = (topic_id = ANY(@open ::bigint[])) DESC, since
			ON CONFLICT (topic_id, subscriber_id) DO UPDATE SET active = excluded.active, since = excluded.since, thread = excluded.thread,
				consented_at = excluded.consented_at
			RETURNING topic_id, active, consented_at
		), overruled AS (
			INSERT INTO subscriber_events (subscriber_id, topic_id, consented_at, kind, source, note)
			SELECT @later, topic_id, consented_at, CASE WHEN active THEN 'subscribed' ELSE 'unsubscribed' END, 'telegram', @note
			FROM kept WHERE EXISTS (SELECT FROM ranked WHERE topic_id = kept.topic_id AND active <> kept.active)
		), dated AS (
			INSERT INTO subscriber_events (subscriber_id, dated_topic_id, consented_at, kind, source, note)
			SELECT @later, topic_id, consented_at, 'changed', 'telegram', @dated || (SELECT key FROM topics WHERE id = topic_id)
			FROM kept WHERE active AND EXISTS (SELECT FROM ranked WHERE topic_id = kept.topic_id AND active AND consented_at IS DISTINCT FROM kept.consented_at)
		), dropped AS (
			DELETE FROM subscriptions WHERE subscriber_id = @earlier AND topic_id IN (SELECT topic_id FROM ranked)
		), inherited AS (
			UPDATE subscriber_events SET subscriber_id = @later WHERE subscriber_id = @earlier
		)
		DELETE FROM subscribers WHERE id = @earlier`,
		map[string]any{
			"earlier": earlier.ID, "later": later.ID, "supergroup": supergroup.ID, "bot": later.BotID, "note": mergeNote, "dated": datedNote,
			"open": models.Array(slices.DeleteFunc(topicIDs, merged.Choices.optedOut)),
		}).Error
	if err != nil {
		return merged, fmt.Errorf("merge a group with its supergroup: %w", err)
	}
	return merged, inheritMentions(tx, later.BotID, earlier.ID, later.ID)
}

// mergeDetails starts from the supergroup, whose reach is the one that counts.
func mergeDetails(group, supergroup row) row {
	merged := supergroup.clone()
	for name, at := range group.Choices {
		if name != subjectReach && !supergroup.Choices.newerThan(name, at) {
			merged.Choices[name] = at
		}
	}
	// Either row may hold an opt-out that the other lacks.
	merged.Choices.makeFinal(EveryTopic)
	pick := func(name subject, ofGroup, ofSupergroup string) string {
		if group.Choices.has(name) && merged.Choices[name] == group.Choices[name] {
			return ofGroup
		}
		return cmp.Or(ofSupergroup, ofGroup)
	}
	merged.Language = pick(subjectLanguage, group.Language, supergroup.Language)
	merged.Timezone = pick(subjectTimezone, group.Timezone, supergroup.Timezone)
	merged.QuietHours = pick(subjectQuietHours, group.QuietHours, supergroup.QuietHours)
	merged.FirstName = cmp.Or(supergroup.FirstName, group.FirstName)
	merged.WroteAt = cmp.Or(supergroup.WroteAt, group.WroteAt)
	merged.Attributes = maps.Clone(group.Attributes)
	maps.Copy(merged.Attributes, supergroup.Attributes)
	merged.Tags, _ = supergroup.Tags.With(group.Tags)
	merged.mergeSources(group, supergroup)
	return merged
}
