package audience

import (
	"context"
	"fmt"

	"example.com/sluice/models"
)

// forgetInImports takes a person out of a bot's imports.
func (s *Store) forgetInImports(ctx context.Context, botID int64, chatIDs []int64, username string) error {
	err := s.db.With(ctx).Exec(`
		DELETE FROM import_rejections WHERE import_id IN (SELECT id FROM imports WHERE bot_id = ?)
			AND (value = ANY(?::bigint[]::text[]) OR lower(ltrim(value, '@')) = lower(NULLIF(?, '')))`,
		botID, models.Array(chatIDs), username).Error
	if err != nil {
		return fmt.Errorf("erase rejected rows: %w", err)
	}
	return nil
}
