-- +goose Up

-- What has happened, once for each reader that has yet to act on it. A reader deletes its rows.
-- They have no foreign keys: an event is still told after its draft was deleted.
CREATE TABLE pending_events (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    reader       text NOT NULL,
    kind         text NOT NULL,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    bot_id       bigint NOT NULL,
    broadcast_id bigint,
    facts        jsonb NOT NULL
);
CREATE INDEX pending_events_by_reader ON pending_events (reader, id);

-- Alerts were read from the audit log. An untold one has no facts but its sentence, so its text is written here.
INSERT INTO pending_events (reader, kind, at, bot_id, broadcast_id, facts)
SELECT 'alerts', 'alert.carried_over', a.at, a.bot_id, a.broadcast_id, jsonb_build_object(
    'trigger', alerted.trigger,
    'body', regexp_replace(a.summary, '\.$', '') || COALESCE(unsent.counts, '') || '.')
FROM audit_entries a
JOIN (VALUES
    ('broadcast.complete', 'finished'), ('broadcast.halt', 'halted'),
    ('broadcast.auto_pause', 'paused_itself'), ('broadcast.request_approval', 'awaits_approval')
) alerted (action, trigger) USING (action)
CROSS JOIN LATERAL (
    SELECT string_agg(format(', %s %s', n, status), '' ORDER BY array_position(
        ARRAY['sending', 'pending', 'retry', 'failed', 'unknown', 'held', 'unsubscribed', 'expired', 'cancelled'], status)) AS counts
    FROM (
        SELECT status, sum(n) AS n FROM tallies
        WHERE a.action = 'broadcast.complete' AND broadcast_id = a.broadcast_id AND kind = 'copy' AND status <> 'sent'
        GROUP BY status HAVING sum(n) > 0) counted
) unsent
WHERE a.at > now() - interval '1 day' AND a.bot_id IS NOT NULL
  AND NOT EXISTS (SELECT FROM alerts_raised WHERE cause = 'audit:' || a.id)
ORDER BY a.id;

DELETE FROM alerts_raised WHERE cause LIKE 'audit:%';
DROP INDEX audit_entries_to_alert;

-- When someone last decided on its deliveries, or took a step towards a correction or a recall. Retention waits from then.
ALTER TABLE broadcasts ADD worked_on_at timestamptz;

UPDATE broadcasts b SET worked_on_at = work.at
FROM (
    SELECT broadcast_id, max(at) AS at FROM audit_entries
    WHERE action LIKE 'review.%' OR action IN (
        'broadcast.save', 'broadcast.preview', 'broadcast.request_approval', 'broadcast.approve', 'broadcast.correct', 'broadcast.recall')
    GROUP BY broadcast_id) work
WHERE work.broadcast_id = b.id;
