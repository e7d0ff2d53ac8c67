package subscriber

import (
	"fmt"
	"slices"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// ErasedChatBase plus a delivery's own id is its chat id once the person is erased.
const ErasedChatBase = 1 << 62

// Erased reports whether a delivery's chat id stands for a person who was erased.
func Erased(chatID int64) bool { return chatID >= ErasedChatBase }

// ErasedReplyPrefix begins the key of a reply to an erased person, which holds their id only until it has ended.
const ErasedReplyPrefix = "unkept"

// BlockErasures makes a bot's erasures wait until tx ends, and waits for one that
// is under way. Whatever reads chats and then writes their ids elsewhere calls
// it first, before it locks any row, or an erasure could fall in between.
func BlockErasures(tx *gorm.DB, botID int64) error {
	return models.ExecLater(tx, fmt.Sprintf("wait for erasures of bot %d", botID), `SELECT pg_advisory_xact_lock_shared(`+erasureLock+`)`, botID)
}

const erasureLock = `hashtextextended('erase chats', ?)`

// formerIDs returns the ids that groups had before, with the present id of each.
// An erasure under a former id holds for the supergroup too.
func formerIDs(tx *gorm.DB, botID int64, chatIDs []int64) (former, present []int64, err error) {
	groups := slices.DeleteFunc(slices.Clone(chatIDs), func(id int64) bool { return id > 0 })
	if len(groups) == 0 {
		return nil, nil, nil
	}
	var moves []struct{ OldChatID, NewChatID int64 }
	err = tx.Raw(`SELECT old_chat_id, new_chat_id FROM chat_moves WHERE bot_id = ? AND new_chat_id = ANY(?::bigint[])`,
		botID, models.Array(groups)).Scan(&moves).Error
	if err != nil {
		return nil, nil, fmt.Errorf("read the former ids of groups: %w", err)
	}
	for _, move := range moves {
		former, present = append(former, move.OldChatID), append(present, move.NewChatID)
	}
	return former, present, nil
}

// erasureOf returns a chat's mark, which is zero if it is not erased. An erasure stands until the
// person subscribes again, even if they have written to the bot meanwhile.
func (s *Store) erasureOf(tx *gorm.DB, botID, chatID int64) (erasureMark, error) {
	former, _, err := formerIDs(tx, botID, []int64{chatID})
	if err != nil {
		return erasureMark{}, err
	}
	latest, _, err := models.ReadOne[erasureMark](tx.Raw(`
		SELECT erased_at AS at, last_update_id, opt_out FROM erased_chats WHERE bot_id = ? AND digest = ANY(?::bytea[]) ORDER BY erased_at DESC LIMIT 1`,
		botID, models.Array(digestsOf(s.chatKey, append(former, chatID)))))
	if err != nil {
		return erasureMark{}, fmt.Errorf("look for an erased chat: %w", err)
	}
	return latest, nil
}

// ErasedAmong returns those of the chats whose erasure stands.
func ErasedAmong(tx *gorm.DB, chatKey installation.ChatKey, botID int64, chatIDs []int64) (erased []int64, err error) {
	// Most bots have erased nobody, and an import then needs no million digests.
	var anyErased bool
	if err := tx.Raw(`SELECT EXISTS (SELECT FROM erased_chats WHERE bot_id = ?)`, botID).Scan(&anyErased).Error; err != nil {
		return nil, fmt.Errorf("look for erased chats: %w", err)
	}
	if !anyErased {
		return nil, nil
	}
	former, present, err := formerIDs(tx, botID, chatIDs)
	if err != nil {
		return nil, err
	}
	err = tx.Raw(`
		SELECT c.chat FROM unnest(?::bigint[], ?::bytea[]) AS c(chat, digest)
		WHERE (SELECT true FROM erased_chats WHERE bot_id = ? AND digest = c.digest)`,
		models.Array(append(present, chatIDs...)), models.Array(digestsOf(chatKey, append(former, chatIDs...))), botID).Scan(&erased).Error
	if err != nil {
		return nil, fmt.Errorf("look for erased chats: %w", err)
	}
	return erased, nil
}

const forgetUpdate = `chat_id = 0, payload = NULL, error = NULL`
