package outbox

import (
	"context"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/subscriber"
)

const maxDescription = 1000

// Result is how a job ended.
type Result struct {
	Job     Job
	Outcome Outcome
	// TokenRevision is that of the token which made the call.
	TokenRevision int
}

// Settle writes results, in the order they came. Settling one again changes no
// delivery, so after an error the caller may simply repeat the batch.
func (s *Store) Settle(ctx context.Context, results []Result) error {
	return s.db.Pipelined(ctx, func(tx *gorm.DB) error {
		if err := beginForAllBots(tx, usualLockWait); err != nil {
			return err
		}
		effects, err := beginEffects(tx, results)
		if err != nil {
			return err
		}
		if err := settleChats(tx, results); err != nil {
			return err
		}
		transitions, err := s.lockAndDecide(tx, results, effects)
		if err != nil {
			return err
		}
		if err := writeTransitions(tx, transitions); err != nil {
			return err
		}
		if err := recordAttempts(tx, results); err != nil {
			return err
		}
		if err := settleUploads(tx, results); err != nil {
			return err
		}
		return effects.save(tx)
	})
}

// lockAndDecide locks the results' rows, and returns a transition for each result
// that is not stale. A result is stale if its row has since been claimed again or decided on.
func (s *Store) lockAndDecide(tx *gorm.DB, results []Result, effects *settleEffects) ([]transition, error) {
	type row struct {
		ID, ChatID int64
		Status     Status
		Reason     Reason
		ClaimedAt  time.Time
		Risk       risk `gorm:"embedded"`
	}
	ids := make([]int64, len(results))
	for i, result := range results {
		ids[i] = result.Job.id
	}
	locked, err := models.ReadLater[row](tx, "lock deliveries to settle", `
		SELECT id, chat_id, status, reason, claimed_at, may_have_arrived,
		       CASE WHEN `+withItsBroadcastSQL+` THEN (SELECT strict FROM broadcasts WHERE id = d.broadcast_id) ELSE strict END AS strict
		FROM deliveries d WHERE id = ANY (?) ORDER BY id FOR NO KEY UPDATE`, models.Array(ids))()
	if err != nil {
		return nil, err
	}
	rows := make(map[int64]row, len(locked))
	for _, r := range locked {
		rows[r.ID] = r
	}

	var transitions []transition
	for i := range results {
		result := &results[i]
		job, stored := result.Job, rows[result.Job.id]
		if subscriber.Erased(stored.ChatID) {
			// The server's words may name the chat.
			result.Outcome.Description = ""
		}
		t := decide(job, stored.Risk, result.Outcome, s.limits)
		reaped := stored.Reason == ReasonSenderDied
		// A late answer that the message arrived overrides whatever was decided meanwhile.
		provesSent := t.Status == Sent && (stored.Status != Sent || stored.Reason == ReasonMarkedSent)
		if !stored.ClaimedAt.Equal(job.claimedAt) || (stored.Status != Sending && !reaped && !provesSent) {
			continue
		}
		if stored.Status != Sending && job.Call.Kind == KindCopy {
			// Out of the usual lock order, but rare; after a deadlock the batch is repeated.
			if err := reopen(tx, job.broadcastID, t.Status); err != nil {
				return nil, err
			}
		}
		effects.note(*result, t)
		transitions = append(transitions, t)
	}
	return transitions, nil
}

func writeTransitions(tx *gorm.DB, transitions []transition) error {
	if len(transitions) == 0 {
		return nil
	}
	// A call that worked is no longer in doubt, but an earlier one still may be.
	return models.ExecLater(tx, "settle deliveries", `
		UPDATE deliveries d
		SET status = t.status, reason = t.reason, detail = t.detail, attempts = t.attempts, floods = t.floods,
		    refused_version = t.refused_version, failing_since = t.failing_since, message_ids = t.message_ids,
		    may_have_arrived = CASE WHEN t.status = 'sent' THEN d.doubted_version IS NOT NULL ELSE d.may_have_arrived OR t.may_have_arrived END,
		    ahead = t.ahead, progress = t.progress,
		    due_at = clock_timestamp() + make_interval(secs => t.backoff_seconds),
		    lease_until = NULL, changed_at = clock_timestamp()
		FROM json_to_recordset(?) AS t(id bigint, status text, reason text, detail text, attempts integer, floods integer,
		     refused_version integer, failing_since timestamptz, message_ids jsonb, may_have_arrived boolean,
		     ahead boolean, progress jsonb, backoff_seconds double precision)
		WHERE d.id = t.id`, models.JSON(transitions))
}

// settleChats records what the results tell about their chats.
func settleChats(tx *gorm.DB, results []Result) error {
	var lost []subscriber.Undeliverable
	for _, result := range results {
		job, outcome := result.Job, result.Outcome
		chat := subscriber.Undeliverable{BotID: job.BotID, ChatID: job.Call.ChatID, Cause: string(outcome.Reason), At: job.claimedAt}
		switch outcome.Kind { //nolint:exhaustive // The others tell nothing about the chat.
		case ChatBlocked:
			chat.Reach = subscriber.Blocked
			lost = append(lost, chat)
		case ChatUnreachable:
			chat.Reach = subscriber.Unreachable
			lost = append(lost, chat)
		case ChatRefuses:
			switch gone, err := keepsRefusing(tx, result); {
			case err != nil:
				return err
			case gone:
				chat.Reach = subscriber.Unreachable
				lost = append(lost, chat)
			}
		case ChatMoved:
			if err := subscriber.MoveChat(tx, job.BotID, job.Call.ChatID, outcome.MovedTo); err != nil {
				return err
			}
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return subscriber.MarkUndeliverable(tx, lost)
}

func recordAttempts(tx *gorm.DB, results []Result) error {
	var attempts []Attempt
	for _, result := range results {
		if outcome := result.Outcome; outcome.Kind != Delivered && outcome.Kind != GivenBack {
			attempts = append(attempts, Attempt{
				DeliveryID: result.Job.id, ClaimedAt: result.Job.claimedAt, Reason: outcome.Reason,
				HTTPStatus: outcome.HTTPStatus, ErrorCode: int64(outcome.ErrorCode),
				Description: models.Storable(outcome.Description, maxDescription), RetryAfter: int64(outcome.Wait.Seconds()),
			})
		}
	}
	if len(attempts) == 0 {
		return nil
	}
	// A late result replaces the note that its lease ran out.
	return models.ExecLater(tx, "record attempts", `
		INSERT INTO attempts SELECT * FROM json_populate_recordset(NULL::attempts, ?)
		ON CONFLICT (delivery_id, claimed_at) DO UPDATE
		SET reason = EXCLUDED.reason, http_status = EXCLUDED.http_status, error_code = EXCLUDED.error_code,
		    description = EXCLUDED.description, retry_after = EXCLUDED.retry_after`, models.JSON(attempts))
}

// settleUploads keeps the ids of uploaded files, and forgets refused ones.
func settleUploads(tx *gorm.DB, results []Result) error {
	for _, result := range results {
		job, outcome := result.Job, result.Outcome
		var err error
		switch {
		case outcome.Kind == Delivered && job.Call.Uploads():
			err = content.RememberUploads(tx, job.BotID, job.Call.Message.Media, outcome.RemoteFileIDs)
		case outcome.Reason == ReasonBadMedia:
			err = content.ForgetUploads(tx, job.BotID, job.Call.Message.Media)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
