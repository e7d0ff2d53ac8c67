package lane

import (
	"fmt"
	"time"

	"gorm.io/gorm"
)

// FloodWaits are the waits that began in one step, cut to the history's span.
type FloodWaits struct {
	StartedAt time.Time `json:"started_at"`
	EndsAt    time.Time `json:"ends_at"`
	Count     int64     `json:"count"`
	Seconds   float64   `json:"seconds"`
}

// FloodHistory returns a bot's flood waits between two times, grouped into steps.
func FloodHistory(tx *gorm.DB, botID int64, from, until time.Time, stepSeconds int64) ([]FloodWaits, error) {
	waits := []FloodWaits{}
	names := map[string]any{"bot": botID, "from": from, "until": until, "step": stepSeconds}
	err := tx.Raw(`
		SELECT min(started_at) AS started_at, max(ends_at) AS ends_at, count(*) AS count, sum(date_part('epoch', ends_at - started_at)) AS seconds
		FROM (
			SELECT GREATEST(started_at, @from) AS started_at, LEAST(ends_at, @until) AS ends_at
			FROM flood_waits WHERE bot_id = @bot AND started_at < @until AND ends_at > @from
		) waits
		GROUP BY floor(date_part('epoch', started_at - @from) / @step) ORDER BY 1`, names).Scan(&waits).Error
	if err != nil {
		return nil, fmt.Errorf("read the flood waits of bot %d: %w", botID, err)
	}
	return waits, nil
}

// PruneFloodHistory deletes up to limit flood waits that ended before cutoff, and returns how many.
func PruneFloodHistory(tx *gorm.DB, cutoff time.Time, limit int64) (int64, error) {
	// Bot by bot, since the table's index begins with the bot.
	deleted := tx.Exec(`
		DELETE FROM flood_waits WHERE ctid = ANY (ARRAY(
			SELECT old.ctid FROM bots
			CROSS JOIN LATERAL (SELECT ctid FROM flood_waits WHERE bot_id = bots.id AND ends_at < ? LIMIT ? FOR UPDATE SKIP LOCKED) old
			LIMIT ?))`, cutoff, limit, limit)
	if deleted.Error != nil {
		return 0, fmt.Errorf("delete old flood waits: %w", deleted.Error)
	}
	return deleted.RowsAffected, nil
}
