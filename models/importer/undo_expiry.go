package importer

import (
	"context"
	"fmt"

	"example.com/sluice/models/subscriber"
)

// undoDays is how long an import can be undone. All that time, each later import and PUT must leave its mentions.
const undoDays = 30

// ExpireUndos makes old imports final, and removes some of what only their undo would have read. It reports whether there is more.
func (s *Store) ExpireUndos(ctx context.Context) (more bool, err error) {
	err = s.db.With(ctx).Exec(`
		UPDATE imports SET undo_record = 'expired' WHERE id = ANY (ARRAY(
			SELECT id FROM imports i WHERE finished_at < now() - make_interval(days => ?) AND undo_record <> 'expired'
				AND NOT EXISTS (SELECT FROM import_undos WHERE import_id = i.id AND finished_at IS NULL)
			FOR UPDATE SKIP LOCKED))`, undoDays).Error
	if err != nil {
		return false, fmt.Errorf("make old imports final: %w", err)
	}
	return subscriber.PruneMentions(s.db.With(ctx))
}
