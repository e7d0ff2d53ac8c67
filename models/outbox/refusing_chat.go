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
	if result.Outcome.Reason == ReasonThreadClosed {
		if elsewhere, err := hasOtherThread(tx, job); err != nil || elsewhere {
			return false, err
		}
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

// hasOtherThread reports whether the chat gets some topic in another thread than the job's, which may well be open.
func hasOtherThread(tx *gorm.DB, job Job) (found bool, err error) {
	err = tx.Raw(`
		SELECT EXISTS (
			SELECT FROM subscriptions
			WHERE topic_id = ANY(ARRAY(SELECT id FROM topics WHERE bot_id = ?))
			  AND subscriber_id = (SELECT id FROM subscribers WHERE bot_id = ? AND chat_id = ?)
			  AND active AND COALESCE((thread ->> 'id')::bigint, 0) <> ?)`,
		job.BotID, job.BotID, job.Call.ChatID, job.Call.Thread.ID).Scan(&found).Error
	if err != nil {
		return false, fmt.Errorf("read a chat's threads: %w", err)
	}
	return found, nil
}
