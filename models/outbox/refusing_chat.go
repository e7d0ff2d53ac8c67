package outbox

import (
	"fmt"

	"gorm.io/gorm"
)

// A chat becomes unreachable once it has refused refusalsToUnreachable broadcasts in a row outright.
// Fewer may be no more than a group that is muted for the night.
const refusalsToUnreachable = 3

// refusesOutright reports whether the chat would have refused any message.
func (r Reason) refusesOutright() bool { return r == ReasonNoRights || r == ReasonThreadClosed }

// keepsRefusing reports whether a result is the last of refusalsToUnreachable outright
// refusals. It reads the chat's earlier copies, since it was last restored: a
// counter would have to be reset by every send that works.
func keepsRefusing(tx *gorm.DB, result Result) (bool, error) {
	job := result.Job
	if job.Call.Kind != KindCopy || !result.Outcome.Reason.refusesOutright() {
		return false, nil
	}
	var earlier []Reason
	err := tx.Raw(`
		SELECT d.reason
		FROM (SELECT id, launched_at FROM broadcasts WHERE bot_id = ? AND id <> ? AND launched_at IS NOT NULL ORDER BY launched_at DESC) b
		CROSS JOIN LATERAL (SELECT * FROM deliveries WHERE kind = 'copy' AND broadcast_id = b.id AND chat_id = ? LIMIT 1) d
		WHERE d.status IN ('sent', 'failed', 'unknown')
		  AND d.changed_at > COALESCE((SELECT restored_at FROM subscribers WHERE bot_id = ? AND chat_id = ?), '-infinity')
		ORDER BY b.launched_at DESC LIMIT ?`,
		job.BotID, job.broadcastID, job.Call.ChatID, job.BotID, job.Call.ChatID, refusalsToUnreachable-1).Scan(&earlier).Error
	if err != nil {
		return false, fmt.Errorf("read a chat's earlier copies: %w", err)
	}
	refusals := 1
	for _, reason := range earlier {
		if reason.refusesOutright() {
			refusals++
		}
	}
	return refusals == refusalsToUnreachable, nil
}
