package bot

import (
	"context"
	"fmt"

	"example.com/sluice/models"
)

// Upload is a stored file that a bot has given to Telegram.
type Upload struct {
	RemoteID string
	MediaID  int64
	Name     string
}

// Uploads finds the stored files behind a bot's file ids, keyed by those ids.
func (s *Store) Uploads(ctx context.Context, botID int64, remoteIDs []string) (map[string]Upload, error) {
	uploads := map[string]Upload{}
	if len(remoteIDs) == 0 {
		return uploads, nil
	}
	var rows []Upload
	err := s.db.With(ctx).Raw(`
		SELECT u.remote_id, u.media_id, f.name FROM media_uploads u JOIN media_files f ON f.id = u.media_id
		WHERE u.bot_id = ? AND u.remote_id = ANY (?) ORDER BY u.media_id`, botID, models.Array(remoteIDs)).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("read the uploads of bot %d: %w", botID, err)
	}
	for _, row := range rows {
		uploads[row.RemoteID] = row
	}
	return uploads, nil
}
