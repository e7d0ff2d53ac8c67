-- +goose Up

-- The canary's size, until a person goes on from it. The tallies tell how much of it has gone out.
ALTER TABLE meters RENAME canary_left TO canary;
UPDATE meters m SET canary = GREATEST(b.canary_count, ceil(b.confirmed_recipients * b.canary_percent / 100.0))
FROM broadcasts b WHERE b.id = m.broadcast_id AND m.canary IS NOT NULL;

-- Paid messages were counted only under a cap.
UPDATE meters m SET paid_messages = GREATEST(m.paid_messages, (
    SELECT sum(t.n * GREATEST(jsonb_array_length(jsonb_path_query_array(v.body, '$.media[*]')), 1))
    FROM tallies t JOIN content_versions v ON v.broadcast_id = t.broadcast_id AND v.number = t.version
    WHERE t.broadcast_id = b.id AND t.kind = 'copy' AND t.status IN ('sent', 'sending', 'unknown')))
FROM broadcasts b WHERE b.id = m.broadcast_id AND b.paid AND b.stars_cap = 0;

ALTER TABLE broadcasts
    ADD launched_by   text NOT NULL DEFAULT '',
    -- Who declined the last request for approval, until the next is made.
    ADD declined_by   text NOT NULL DEFAULT '',
    -- The Idempotency-Key that made the draft, and a digest of what was asked under it.
    ADD create_key    text,
    ADD create_digest text;
CREATE UNIQUE INDEX broadcasts_created_once ON broadcasts (bot_id, create_key) WHERE create_key IS NOT NULL;

UPDATE broadcasts b SET launched_by = launch.actor
FROM (
    SELECT DISTINCT ON (broadcast_id) broadcast_id, actor FROM audit_entries
    WHERE action IN ('broadcast.launch', 'broadcast.schedule') AND via <> 'sluice'
    ORDER BY broadcast_id, id DESC
) launch
WHERE b.id = launch.broadcast_id AND b.status <> 'draft';

DELETE FROM approvals a USING broadcasts b
WHERE b.id = a.broadcast_id AND a.approved_at IS NULL AND (b.status = 'cancelled' OR b.recalled);
