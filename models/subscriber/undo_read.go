package subscriber

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

const (
	// A step locks its chats, and the sender or a /stop may have to wait for them.
	undoChats = 500
	// A dry run locks nothing, and is quicker with fewer statements.
	dryUndoChats = 4000
	// undoSpan is the most ids that a step looks through. An index of the history by import would slow every import.
	undoSpan = 1 << 16
)

// pastEntry is a row of a chat's history.
type pastEntry struct {
	at                time.Time
	kind              HistoryKind
	source            Source
	topicID, importID int64
	// fileSaid marks an entry of the undone import that records that the person left or is out of reach.
	fileSaid bool
	undo     bool
	// added says that the chat's row was made in the same statement.
	added bool
	// brought are the details that such a chat began with, if they have changed since.
	brought  *pastDetails
	replaced replaced
	// datedTopicID is set, in place of topicID, if the entry only dates a subscription.
	datedTopicID int64
	consentedAt  *time.Time
	// start is the parameter of a /start.
	start string
}

// read returns the import's next chats after a position, locked unless it is a dry run.
func (u Undo) read(tx *gorm.DB, position int64) (chats []*undoneChat, place UndoPlace, err error) {
	ids, place, err := u.nextIDs(tx, position)
	if err != nil || len(ids) == 0 {
		return nil, place, err
	}
	lock := "FOR UPDATE"
	if u.DryRun {
		lock = ""
	}
	rows, err := scanRows(tx.Raw(`SELECT `+rowColumns+` FROM subscribers WHERE id = ANY(ARRAY(SELECT unnest(?::bigint[]))) ORDER BY id `+lock, models.Array(ids)))
	if err != nil {
		return nil, place, err
	}
	if len(rows) < len(ids) {
		// A group was merged just now, and its history is that of another row, which may lie among these.
		if again, _, err := u.nextIDs(tx, position); err != nil || !slices.Equal(again, ids) {
			return nil, UndoPlace{Position: position, Percent: place.Percent}, err
		}
	}
	// All of this comes after the lock, so it sees a choice that the lock waited for.
	now, err := models.Now(tx)
	if err != nil {
		return nil, place, err
	}
	byID := make(map[int64]*undoneChat, len(rows))
	for _, r := range rows {
		chat := &undoneChat{Undo: &u, lockedChat: &lockedChat{row: *r, now: now, subscriptions: map[int64]subscription{}}}
		chats, byID[r.ID] = append(chats, chat), chat
	}
	if err := u.readSubscriptions(tx, ids, byID); err != nil {
		return nil, place, err
	}
	began, err := u.readHistories(tx, ids, byID)
	if err != nil {
		return nil, place, err
	}
	mentions, err := readMentions(tx, u.BotID, slices.Collect(maps.Keys(byID)), began)
	for id, chat := range byID {
		chat.mentions = mentions[id]
	}
	return chats, place, err
}

func (u Undo) nextIDs(tx *gorm.DB, position int64) (ids []int64, place UndoPlace, err error) {
	limit := undoChats
	if u.DryRun {
		limit = dryUndoChats
	}
	var last int64
	// With statistics from before the import, a bitmap of the whole span would seem as good as stopping early.
	err = tx.Raw(`SELECT (SELECT COALESCE(max(id), 0) FROM subscribers) FROM set_config('enable_bitmapscan', 'off', true)`).Scan(&last).Error
	if err == nil {
		err = tx.Raw(`
			SELECT DISTINCT subscriber_id FROM subscriber_events WHERE subscriber_id > ? AND subscriber_id <= ? AND import_id = ? ORDER BY 1 LIMIT ?`,
			position, position+undoSpan, u.ImportID, limit).Scan(&ids).Error
	}
	if place.Position = position + undoSpan; len(ids) == limit {
		place.Position = ids[limit-1]
	}
	place.Ended, place.Percent = place.Position >= last, int(min(100, 100*place.Position/max(last, 1)))
	return ids, place, err
}

func (u Undo) readSubscriptions(tx *gorm.DB, ids []int64, chats map[int64]*undoneChat) error {
	rows, err := tx.Raw(`
		SELECT subscriber_id, topic_id, active, thread FROM subscriptions
		WHERE topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ?)) AND subscriber_id = ANY(ARRAY(SELECT unnest(?::bigint[])))`,
		u.BotID, models.Array(ids)).Rows()
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err has reported any failure.
	for rows.Next() {
		var m subscription
		var thread []byte
		err := rows.Scan(&m.SubscriberID, &m.TopicID, &m.Active, &thread)
		if err == nil && thread != nil {
			err = json.Unmarshal(thread, &m.Thread)
		}
		if err != nil {
			return err
		}
		if chat := chats[m.SubscriberID]; chat != nil {
			chat.subscriptions[m.TopicID] = m
		}
	}
	return rows.Err()
}

// readHistories returns when the import first touched any of the chats. It leaves out
// others' changes of details, of which a nightly import makes many: the mentions tell of those.
func (u Undo) readHistories(tx *gorm.DB, ids []int64, chats map[int64]*undoneChat) (began time.Time, err error) {
	rows, err := tx.Raw(`
		SELECT subscriber_id, at, kind, source, COALESCE(topic_id, 0), COALESCE(import_id, 0), note = @file_said, undo,
			at IS NOT DISTINCT FROM (SELECT created_at FROM subscribers WHERE id = subscriber_id), CASE WHEN import_id = @import THEN replaced END,
			COALESCE(dated_topic_id, 0), consented_at, CASE WHEN import_id = @import AND kind = 'subscribed' THEN (
				SELECT before FROM subscriber_events WHERE subscriber_id = e.subscriber_id AND id > e.id AND before IS NOT NULL ORDER BY id LIMIT 1) END,
			CASE WHEN kind = 'started' THEN note ELSE '' END
		FROM subscriber_events e
		WHERE subscriber_id = ANY(ARRAY(SELECT unnest(@ids ::bigint[]))) AND (kind <> 'changed' OR import_id = @import OR dated_topic_id IS NOT NULL)
		ORDER BY subscriber_id, id`,
		map[string]any{"ids": models.Array(ids), "import": u.ImportID, "file_said": fmt.Sprintf(importNote, u.ImportID)}).Rows()
	if err != nil {
		return began, err
	}
	defer func() { _ = rows.Close() }() // Err has reported any failure.
	for rows.Next() {
		var (
			id                int64
			e                 pastEntry
			replaced, brought []byte
		)
		err := rows.Scan(&id, &e.at, &e.kind, &e.source, &e.topicID, &e.importID, &e.fileSaid, &e.undo, &e.added, &replaced,
			&e.datedTopicID, &e.consentedAt, &brought, &e.start)
		if err == nil && replaced != nil {
			err = json.Unmarshal(replaced, &e.replaced)
		}
		if err == nil && brought != nil {
			err = json.Unmarshal(brought, &e.brought)
		}
		if err != nil {
			return began, err
		}
		if e.importID == u.ImportID && (began.IsZero() || e.at.Before(began)) {
			began = e.at
		}
		if chat := chats[id]; chat != nil {
			chat.past = append(chat.past, e)
		}
	}
	return began, rows.Err()
}
