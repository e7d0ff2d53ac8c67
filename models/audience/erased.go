package audience

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// HoldErasures makes a bot's erasures wait until tx ends, and waits for one that
// is under way. Whatever reads chats and then writes their ids elsewhere calls
// it first, before it locks any row, or an erasure could fall in between.
func HoldErasures(tx *gorm.DB, botID int64) error {
	if err := tx.Exec(`SELECT pg_advisory_xact_lock_shared(`+erasureLock+`)`, botID).Error; err != nil {
		return fmt.Errorf("wait for erasures of bot %d: %w", botID, err)
	}
	return nil
}

const erasureLock = `hashtextextended('erase chats', ?)`

// erasedAt returns when a chat was erased, or zero. An erasure stands until the
// person subscribes again, even if they have written to the bot meanwhile.
func (s *Store) erasedAt(tx *gorm.DB, botID, chatID int64) (time.Time, error) {
	var row struct{ ErasedAt time.Time }
	err := tx.Raw(`SELECT erased_at FROM erased_chats WHERE bot_id = ? AND digest = (?::bytea[])[1]`,
		botID, models.Array(s.digests([]int64{chatID}))).Scan(&row).Error
	if err != nil {
		return time.Time{}, fmt.Errorf("look for an erased chat: %w", err)
	}
	return row.ErasedAt, nil
}

// markErased keeps the later date for a chat that is erased twice.
func (s *Store) markErased(tx *gorm.DB, botID int64, chatIDs []int64, at time.Time) error {
	err := tx.Exec(`
		INSERT INTO erased_chats (bot_id, digest, erased_at) SELECT ?, unnest(?::bytea[]), ?
		ON CONFLICT (bot_id, digest) DO UPDATE SET erased_at = GREATEST(erased_chats.erased_at, excluded.erased_at)`,
		botID, models.Array(s.digests(chatIDs)), at).Error
	if err != nil {
		return fmt.Errorf("mark a chat as erased: %w", err)
	}
	return nil
}

func (s *Store) liftErasure(tx *gorm.DB, botID, chatID int64) error {
	err := tx.Exec(`DELETE FROM erased_chats WHERE bot_id = ? AND digest = ANY(?::bytea[])`, botID, models.Array(s.digests([]int64{chatID}))).Error
	if err != nil {
		return fmt.Errorf("take an erased chat back: %w", err)
	}
	return nil
}

// erasedAmong returns those of the chats whose erasure stands.
func (s *Store) erasedAmong(tx *gorm.DB, botID int64, chatIDs []int64) (erased []int64, err error) {
	// Most bots have erased nobody, and an import then needs no million digests.
	var anyErased bool
	err = tx.Raw(`SELECT EXISTS (SELECT FROM erased_chats WHERE bot_id = ?)`, botID).Scan(&anyErased).Error
	if err == nil && anyErased {
		err = tx.Raw(`
			SELECT c.chat FROM unnest(?::bigint[], ?::bytea[]) AS c(chat, digest)
			WHERE (SELECT true FROM erased_chats WHERE bot_id = ? AND digest = c.digest)`,
			models.Array(chatIDs), models.Array(s.digests(chatIDs)), botID).Scan(&erased).Error
	}
	if err != nil {
		return nil, fmt.Errorf("look for erased chats: %w", err)
	}
	return erased, nil
}

// WasErased reports whether a chat was erased, and has not come back by itself since.
func (s *Store) WasErased(tx *gorm.DB, botID, chatID int64) (bool, error) {
	if err := HoldErasures(tx, botID); err != nil {
		return false, err
	}
	if row, err := lockRecord(tx, botID, chatID); err != nil || row.ID != 0 {
		return false, err
	}
	at, err := s.erasedAt(tx, botID, chatID)
	return !at.IsZero(), err
}

// forgetUpdateOfErased keeps an erased person's block or chatter from writing their id back.
func (s *Store) forgetUpdateOfErased(tx *gorm.DB, update Update, key int64) error {
	if erased, err := s.WasErased(tx, update.BotID, update.ChatID); err != nil || !erased {
		return err
	}
	return tx.Exec(`UPDATE updates SET `+forgetUpdate+` WHERE id = ?`, key).Error
}

const forgetUpdate = `chat_id = 0, payload = NULL, error = NULL`
