package subscriber

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/installation"
)

// digestsOf returns the chats' digests, in their order.
func digestsOf(chatKey installation.ChatKey, chatIDs []int64) [][]byte {
	digests := make([][]byte, len(chatIDs))
	for i, chatID := range chatIDs {
		digests[i] = chatKey.Digest(chatID)
	}
	return digests
}

// KeyErasedChats keys the plain hashes that a database of schema 9 holds of
// erased chats. It must have run before the Store looks for one.
func (s *Store) KeyErasedChats(ctx context.Context) error {
	err := s.db.Tx(ctx, func(tx *gorm.DB) error {
		var rows []struct{ Digest []byte }
		if err := tx.Raw(`SELECT DISTINCT digest FROM erased_chats WHERE NOT keyed`).Scan(&rows).Error; err != nil || len(rows) == 0 {
			return err
		}
		plain, keyed := make([][]byte, len(rows)), make([][]byte, len(rows))
		for i, row := range rows {
			plain[i], keyed[i] = row.Digest, s.chatKey.DigestOfHash(row.Digest)
		}
		return tx.Exec(`
			UPDATE erased_chats e SET digest = c.keyed, keyed = true
			FROM unnest(?::bytea[], ?::bytea[]) AS c(plain, keyed)
			WHERE e.digest = c.plain AND NOT e.keyed`, models.Array(plain), models.Array(keyed)).Error
	})
	if err != nil {
		return fmt.Errorf("key the digests of erased chats: %w", err)
	}
	return nil
}
