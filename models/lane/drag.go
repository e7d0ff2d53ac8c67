package lane

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
)

// Drag is what keeps a sending process from using a lane's pace. Only that process
// can see it, so it reports it for the others to show. The values are stored.
type Drag string

// The drags. The zero value is none.
const (
	// DragTelegram: the pool is full of calls that wait for their answers.
	DragTelegram Drag = "telegram"
	// DragDatabase: claims are slow, or the pool is full of calls that wait for the database.
	DragDatabase Drag = "database"
	// DragClaimsFail: claims end in an error, or find the lane locked each time.
	DragClaimsFail Drag = "claims_fail"
	// DragToken: the process cannot open the bot's token.
	DragToken Drag = "token"
	// DragSweep: a queue's head is crowded with rows that are being closed or put off.
	DragSweep Drag = "sweep"
)

const (
	// ReportDragsEvery is how often a drag must be reported for as long as it lasts.
	ReportDragsEvery = 2 * time.Second
	dragLife         = 5 * time.Second
)

// ReportDrags stores the drag of each bot given. It takes no lane, since one that cannot be had is a drag.
func (s *Store) ReportDrags(ctx context.Context, drags map[int64]Drag) error {
	// One order keeps two processes from deadlocking.
	botIDs := slices.Sorted(maps.Keys(drags))
	names := make([]string, len(botIDs))
	for i, botID := range botIDs {
		names[i] = string(drags[botID])
	}
	err := s.db.With(ctx).Exec(`
		INSERT INTO lane_drags (bot_id, drag, seen_at) SELECT *, now() FROM unnest(?::bigint[], ?::text[])
		ON CONFLICT (bot_id) DO UPDATE SET drag = EXCLUDED.drag, seen_at = EXCLUDED.seen_at`,
		models.Array(botIDs), models.Array(names)).Error
	if err != nil {
		return fmt.Errorf("report what holds lanes back: %w", err)
	}
	return nil
}

// DragOn returns the drag that a process has just reported for a bot, if any.
func DragOn(tx *gorm.DB, botID int64) (drag Drag, err error) {
	err = tx.Raw(`SELECT drag FROM lane_drags WHERE bot_id = ? AND seen_at > now() - make_interval(secs => ?)`,
		botID, dragLife.Seconds()).Scan(&drag).Error
	if err != nil {
		return "", fmt.Errorf("read what holds bot %d back: %w", botID, err)
	}
	return drag, nil
}
