package alert

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"example.com/sluice/models"
	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// lifetime is how long an alert is worth sending.
const lifetime = 24 * time.Hour

// cause is something that is so now, and that an alert tells.
type cause struct {
	// Cause is its name in alerts_raised.
	Cause string
	// Over says that it was raised and holds no more. The fields below are then empty.
	Over               bool
	Event              Event
	BotID, BroadcastID int64
	// Summary is the audit log's sentence, for what comes from there; or why a lane is held, or opt-outs go unheard.
	Summary string
	// Amount is of deliveries to review, or of seconds to wait.
	Amount int64
}

// changedCauses returns the causes that are new and those that are over.
//
// An audit entry counts as a cause for a day. A cursor on its id would skip
// entries, which do not commit in that order.
func (s *Store) changedCauses(tx *gorm.DB) ([]cause, error) {
	unheard, err := s.unheardBots(tx)
	if err != nil {
		return nil, err
	}
	var causes []cause
	err = tx.Raw(`
		WITH present (cause, event, bot_id, broadcast_id, summary, amount) AS (
			SELECT 'audit:' || id, CASE action
					WHEN 'broadcast.complete' THEN 'finished' WHEN 'broadcast.halt' THEN 'halted'
					WHEN 'broadcast.auto_pause' THEN 'paused_itself' ELSE 'awaits_approval' END,
				bot_id, broadcast_id, summary, 0::bigint
			FROM audit_entries
			WHERE action IN ('broadcast.complete', 'broadcast.halt', 'broadcast.auto_pause', 'broadcast.request_approval')
			  AND at > now() - interval '1 day'
			UNION ALL
			SELECT 'review:' || broadcast_id, 'needs_review', (SELECT bot_id FROM broadcasts WHERE id = broadcast_id), broadcast_id, '', sum(n)::bigint
			FROM tallies WHERE status IN ('unknown', 'held') AND kind <> 'preview'
			GROUP BY broadcast_id HAVING sum(n) > 0
			UNION ALL
			SELECT 'review-direct:' || bot_id, 'needs_review', bot_id, 0, '', count(*)
			FROM deliveries WHERE broadcast_id IS NULL AND status IN ('unknown', 'held') AND kind = 'direct'
			GROUP BY bot_id
			UNION ALL
			SELECT format('intake_failing:%s:%s', bot_id, episode), 'intake_failing', bot_id, 0, summary, 0
			FROM json_to_recordset(?) AS u (bot_id bigint, episode text, summary text)
			UNION ALL
			SELECT format('%s:%s:%s', c.event, b.id, c.episode), c.event, b.id, 0,
				CASE WHEN l.refused_revision = b.token_revision THEN l.hold_reason ELSE 'token_refused' END, c.amount
			FROM bots b JOIN lanes l ON l.bot_id = b.id
			LEFT JOIN LATERAL (
				SELECT started_at FROM flood_waits WHERE bot_id = b.id AND l.not_before > now() ORDER BY started_at DESC LIMIT 1) w ON true
			CROSS JOIN LATERAL (VALUES
				('lane_held', l.refused_revision = b.token_revision OR b.intake_fault = 'token_refused', b.token_revision::text, 0::bigint),
				('long_wait', l.not_before - w.started_at >= interval '1 minute', extract(epoch FROM w.started_at)::text,
					ceil(extract(epoch FROM l.not_before - w.started_at))::bigint),
				-- The breaker's pauses double from a second, so six probes are about a minute.
				('long_wait', l.probes >= 6, 'breaker', 0)
			) c (event, holds, episode, amount)
			WHERE c.holds AND b.disconnected_at IS NULL
		)
		SELECT cause, p.event IS NULL AS over, p.event, p.bot_id, p.broadcast_id, p.summary, p.amount
		FROM present p FULL JOIN alerts_raised r USING (cause)
		WHERE r.id IS NULL OR p.event IS NULL
		ORDER BY length(cause), cause`, models.JSON(unheard)).Scan(&causes).Error
	if err != nil {
		return nil, fmt.Errorf("look for causes of alerts: %w", err)
	}
	return causes, nil
}

// Check queues the alerts that are due. Call it every few seconds, from any
// number of processes: with nothing to tell it is two queries, and writes nothing.
func (s *Store) Check(ctx context.Context) error {
	if causes, err := s.changedCauses(s.db.With(ctx)); err != nil || len(causes) == 0 {
		return err
	}
	return s.db.Tx(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('raise alerts'), 0)`).Error; err != nil {
			return fmt.Errorf("lock the alerts: %w", err)
		}
		// Another process may have held the lock, and told them.
		causes, err := s.changedCauses(tx)
		if err != nil {
			return err
		}
		rules, err := readRules(tx, 0)
		if err != nil {
			return err
		}
		for _, c := range causes {
			if c.Over {
				err = tx.Exec(`DELETE FROM alerts_raised WHERE cause = ?`, c.Cause).Error
			} else {
				err = s.raise(tx, c, rules)
			}
			if err != nil {
				return fmt.Errorf("alert of %s: %w", c.Cause, err)
			}
		}
		return nil
	})
}

// raise records a cause even if no rule wants it, so that a new rule is not told of the past.
func (s *Store) raise(tx *gorm.DB, c cause, rules []Rule) error {
	var id int64
	if err := tx.Raw(`INSERT INTO alerts_raised (cause) VALUES (?) RETURNING id`, c.Cause).Scan(&id).Error; err != nil {
		return err
	}
	rules = slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !r.Covers(c.BotID) || !slices.Contains(r.Events, c.Event) })
	if len(rules) == 0 {
		return nil
	}
	text, err := s.compose(tx, c)
	if models.CodeOf(err) == models.CodeNotFound {
		return nil // Its bot has been removed since.
	}
	if err != nil {
		return err
	}
	// Rules for one chat and one bot share a key, and so one message, under whichever id they name a group.
	type address struct{ botID, chatID int64 }
	keys := map[address]string{}
	for _, rule := range rules {
		if rule.ChatID, err = subscriber.CurrentChatID(tx, rule.ViaBotID, rule.ChatID); err != nil {
			return err
		}
		to := address{rule.ViaBotID, rule.ChatID}
		keys[to] = cmp.Or(keys[to], fmt.Sprintf("%d:rule %d", id, rule.ID))
		if err := rule.send(tx, keys[to], text); err != nil {
			return err
		}
	}
	return nil
}

// send queues an alert, which becomes the rule's last.
func (r Rule) send(tx *gorm.DB, key, html string) error {
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	letter := outbox.Letter{
		BotID: r.ViaBotID, ChatID: r.ChatID, Kind: outbox.KindAlert, Key: "alert:" + key,
		Message: content.Message{Text: html, DisableLinkPreview: true}, ExpiresAt: new(now.Add(lifetime)),
	}
	if err := outbox.Enqueue(tx, letter); err != nil {
		return err
	}
	err = tx.Exec(`UPDATE alert_rules SET last_delivery_id = (SELECT id FROM deliveries WHERE bot_id = ? AND key = ?), last_queued_at = ? WHERE id = ?`,
		letter.BotID, letter.Key, now, r.ID).Error
	if err != nil {
		return fmt.Errorf("note the last alert of rule %d: %w", r.ID, err)
	}
	return nil
}
