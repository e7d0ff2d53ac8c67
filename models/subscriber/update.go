package subscriber

import (
	"context"
	"fmt"
	"math"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
)

const (
	maxKeptPayload = 16 << 10
	maxKeptError   = 500
)

// Update identifies something that Telegram told a bot.
type Update struct {
	ID, ChatID int64
	// Date is in Unix seconds. A button press has none.
	Date int64
	// Payload is kept only if the update cannot be applied.
	Payload []byte
}

// ApplyUpdates carries out updates that were just stored. keys has, for each update, a number that no
// other has, or zero if it was stored before and must be left alone. It returns the chats that it saved, if any.
type ApplyUpdates func(tx *gorm.DB, keys []int64) (*LockedChats, error)

// RecordUpdates stores updates and applies them, once, in one pipelined transaction that blocks erasures.
// Of those that share an id the first counts. Only after a nil error may they be confirmed.
func (s *Store) RecordUpdates(ctx context.Context, botID int64, updates []Update, apply ApplyUpdates) error {
	return s.recordIn(ctx, s.db.Pipelined, botID, updates, apply)
}

// RecordUpdate is RecordUpdates for one update, in a plain transaction, where apply can go on after an error under a savepoint.
func (s *Store) RecordUpdate(ctx context.Context, botID int64, update Update, apply ApplyUpdates) error {
	return s.recordIn(ctx, s.db.Tx, botID, []Update{update}, apply)
}

func (s *Store) recordIn(ctx context.Context, transaction func(context.Context, func(*gorm.DB) error) error, botID int64, updates []Update, apply ApplyUpdates) error {
	err := transaction(ctx, func(tx *gorm.DB) error {
		keys, err := storeUpdates(tx, botID, updates)
		if err != nil {
			return err
		}
		chats, err := apply(tx, keys)
		if err != nil {
			return err
		}
		var strangers, strangersKeys []int64
		for i, update := range updates {
			if keys[i] != 0 && update.ChatID != 0 && (chats == nil || !chats.keepsRow(update.ChatID)) {
				strangers, strangersKeys = append(strangers, update.ChatID), append(strangersKeys, keys[i])
			}
		}
		return s.forgetUpdatesOfErased(tx, strangersKeys, strangers)
	})
	if err != nil {
		return fmt.Errorf("record %d updates from %d on: %w", len(updates), updates[0].ID, err)
	}
	return nil
}

// storeUpdates also prepares the transaction, in the same statement. It takes the erasure lock,
// and forbids scans: a rush of new people makes the tables outgrow a plan that was cached while they were small.
func storeUpdates(tx *gorm.DB, botID int64, updates []Update) (keys []int64, err error) {
	var ids, chatIDs, dates []int64
	place := map[int64]int{}
	for i, update := range updates {
		if _, seen := place[update.ID]; !seen {
			place[update.ID] = i
			ids, chatIDs, dates = append(ids, update.ID), append(chatIDs, update.ChatID), append(dates, update.Date)
		}
	}
	type storedUpdate struct{ ID, UpdateID int64 }
	// After an idle week Telegram starts its ids afresh. An id that comes
	// back with a date days later is therefore another update.
	stored, err := models.ReadLater[storedUpdate](tx, "store updates", `
		WITH prepared AS MATERIALIZED (
			SELECT pg_advisory_xact_lock_shared(`+erasureLock+`), set_config('enable_seqscan', 'off', true)
		)
		INSERT INTO updates (bot_id, update_id, chat_id, sent_at)
		SELECT ?, u.id, u.chat_id, COALESCE(to_timestamp(NULLIF(u.date, 0)), clock_timestamp())
		FROM prepared, unnest(?::bigint[], ?::bigint[], ?::bigint[]) AS u(id, chat_id, date) ORDER BY u.id
		ON CONFLICT (bot_id, update_id) DO UPDATE
		SET id = DEFAULT, chat_id = excluded.chat_id, sent_at = excluded.sent_at, received_at = DEFAULT, error = NULL, payload = NULL
		WHERE excluded.sent_at > updates.sent_at + make_interval(secs => ?)
		RETURNING id, update_id`,
		botID, botID, models.Array(ids), models.Array(chatIDs), models.Array(dates), sameRunOfIDs.Seconds())()
	if err != nil {
		return nil, err
	}
	keys = make([]int64, len(updates))
	for _, row := range stored {
		keys[place[row.UpdateID]] = row.ID
	}
	return keys, nil
}

// lastUpdateID returns the highest id among a bot's latest updates, or zero. Any update with a lower id has been sent by now.
func lastUpdateID(tx *gorm.DB, botID int64) (id int64, err error) {
	err = tx.Raw(`
		SELECT COALESCE(max(update_id), 0) FROM (SELECT update_id, sent_at FROM updates WHERE bot_id = ? ORDER BY received_at DESC LIMIT 1000) latest
		WHERE sent_at > now() - make_interval(secs => ?)`, botID, sameRunOfIDs.Seconds()).Scan(&id).Error
	if err != nil {
		return 0, fmt.Errorf("read the last update's id: %w", err)
	}
	return id, nil
}

// forgetUpdatesOfErased keeps an erased person's block or message from writing their id back.
func (s *Store) forgetUpdatesOfErased(tx *gorm.DB, keys, chatIDs []int64) error {
	if len(keys) == 0 {
		return nil
	}
	return models.ExecLater(tx, "forget the updates of erased chats", `
		UPDATE updates u SET `+forgetUpdate+` WHERE id = ANY(@keys ::bigint[])
			AND (SELECT true FROM erased_chats WHERE bot_id = u.bot_id AND digest = (@digests ::bytea[])[array_position(@keys ::bigint[], u.id)])
			AND (SELECT true FROM subscribers WHERE bot_id = u.bot_id AND chat_id = u.chat_id) IS NULL`,
		map[string]any{"keys": models.Array(keys), "digests": models.Array(digestsOf(s.chatKey, chatIDs))})
}

// KeepFailure keeps the text of an update that could not be applied, with the reason. key is from RecordUpdates.
func KeepFailure(tx *gorm.DB, key int64, update Update, reason string) error {
	err := tx.Exec(`UPDATE updates SET error = ?, payload = ? WHERE id = ?`,
		models.Storable(reason, maxKeptError), models.Storable(string(update.Payload), maxKeptPayload), key).Error
	if err != nil {
		return fmt.Errorf("keep the failure of update %d: %w", update.ID, err)
	}
	return nil
}

// FailedUpdate is an update that could not be applied.
type FailedUpdate struct {
	ID         int64     `json:"id"`
	UpdateID   int64     `json:"update_id"`
	ReceivedAt time.Time `json:"received_at"`
	Error      string    `json:"error"`
	Payload    string    `json:"payload"`
}

// FailedUpdates lists the updates that were kept with an error, newest first.
func (s *Store) FailedUpdates(ctx context.Context, actor account.Actor, botID int64, page models.PageRequest) (models.Page[FailedUpdate], error) {
	if err := bot.RequireAccess(s.db.With(ctx), actor, account.ManageBots, botID); err != nil {
		return models.Page[FailedUpdate]{}, err
	}
	return models.ReadPage(page, math.MaxInt64, func(u FailedUpdate) int64 { return u.ID }, func(after int64, limit int) (found []FailedUpdate, err error) {
		err = s.db.With(ctx).Table("updates").Where("bot_id = ? AND error IS NOT NULL AND id < ?", botID, after).Order("id DESC").Limit(limit).Find(&found).Error
		return found, err
	})
}
