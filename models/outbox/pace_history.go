package outbox

import (
	"database/sql"
	"fmt"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models/internal/times"
	"example.com/sluice/models/lane"
)

// maxPaceSteps is about what a chart can show, however long the send took.
const maxPaceSteps = 240

// PaceHistory is how fast a broadcast went over time.
type PaceHistory struct {
	From        time.Time `json:"from"`
	StepSeconds int64     `json:"step_seconds"`
	// Sent has the copies sent in each step from From on.
	Sent []int64 `json:"sent"`
	// Waits are the bot's, whichever message drew them.
	Waits []lane.FloodWaits `json:"flood_waits"`
}

// Span is the time that the steps cover.
func (h PaceHistory) Span() time.Duration {
	return time.Duration(int64(len(h.Sent))*h.StepSeconds) * time.Second
}

// sentSamples is the copies sent by the broadcast @id, folded or not yet.
const sentSamples = `(
	SELECT at, sent FROM pace_samples WHERE broadcast_id = @id
	UNION ALL
	SELECT at, n FROM count_changes WHERE broadcast_id = @id AND kind = 'copy' AND status = 'sent' AND reason = '' AND n > 0
) samples`

// PaceOf returns a broadcast's pace from its launch to its last copy, or to
// atLeast if that is later. It reads a row for each second, and no delivery.
func PaceOf(tx *gorm.DB, botID, broadcastID int64, launchedAt, atLeast time.Time) (PaceHistory, error) {
	var last sql.NullTime
	if err := tx.Raw(`SELECT max(at) FROM `+sentSamples, sql.Named("id", broadcastID)).Scan(&last).Error; err != nil {
		return PaceHistory{}, fmt.Errorf("find the last copy of broadcast %d: %w", broadcastID, err)
	}
	history := PaceHistory{From: launchedAt.Truncate(time.Second)}
	seconds := int64(times.Later(launchedAt, times.Later(last.Time, atLeast)).Sub(history.From)/time.Second) + 1
	history.StepSeconds = (seconds + maxPaceSteps - 1) / maxPaceSteps
	history.Sent = make([]int64, (seconds+history.StepSeconds-1)/history.StepSeconds)

	names := map[string]any{"id": broadcastID, "from": history.From, "until": history.From.Add(history.Span()), "step": history.StepSeconds}
	var steps []struct{ Step, Sent int64 }
	err := tx.Raw(`
		SELECT floor(date_part('epoch', at - @from) / @step)::bigint AS step, sum(sent)::bigint AS sent
		FROM `+sentSamples+` WHERE at >= @from AND at < @until GROUP BY 1`, names).Scan(&steps).Error
	if err != nil {
		return PaceHistory{}, fmt.Errorf("read the pace of broadcast %d: %w", broadcastID, err)
	}
	for _, step := range steps {
		history.Sent[step.Step] = step.Sent
	}
	if history.Waits, err = lane.FloodHistory(tx, botID, history.From, history.From.Add(history.Span()), history.StepSeconds); err != nil {
		return PaceHistory{}, err
	}
	return history, nil
}
