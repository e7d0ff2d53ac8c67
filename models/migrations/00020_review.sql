-- +goose Up

ALTER TABLE deliveries
    -- The version of the first call that was left in doubt, once another call has followed it.
    ADD doubted_version  integer,
    -- Calls made before it was last queued again, which no longer count towards the cap.
    ADD earlier_attempts integer NOT NULL DEFAULT 0,
    -- The status, reason and detail that a person's decision replaced.
    ADD before_decision  jsonb;

-- The correction to this version makes no more calls: Telegram refused its content, or many edits in a row.
ALTER TABLE broadcasts ADD halted_correction integer NOT NULL DEFAULT 0;
ALTER TABLE meters ADD edit_refusals integer NOT NULL DEFAULT 0;

-- A claim also serves a broadcast that waits after its canary, for the copies that are sent again.
DROP INDEX broadcasts_running;
CREATE INDEX broadcasts_running ON broadcasts (bot_id) WHERE status = 'running' OR stop_cause = 'canary';

-- Which version was left in doubt was not kept, so take the oldest that went out.
UPDATE deliveries d
SET doubted_version = LEAST(d.version, (SELECT min(version) FROM tallies WHERE broadcast_id = d.broadcast_id AND kind = 'copy' AND version > 0))
WHERE may_have_arrived AND status <> 'unknown' AND reason NOT IN ('given_up', 'marked_sent');

UPDATE deliveries SET reason = 'no_message_id'
WHERE kind = 'copy' AND status = 'sent' AND reason = '' AND message_ids->>0 = '0';

-- Marking an edit or a deletion as sent changed no chat.
UPDATE deliveries SET status = 'failed', reason = CASE WHEN reason = 'marked_sent' THEN 'given_up' ELSE 'erased' END
WHERE copy_id IS NOT NULL AND reason IN ('marked_sent', 'opted_out');

UPDATE deliveries d
SET before_decision = jsonb_build_object(
    'status', CASE WHEN may_have_arrived AND copy_id IS NULL THEN 'unknown' ELSE 'held' END, 'detail', '',
    'reason', COALESCE((SELECT reason FROM attempts WHERE delivery_id = d.id ORDER BY claimed_at DESC LIMIT 1), 'restored'))
WHERE reason IN ('given_up', 'marked_sent');

-- A copy without a message id no longer gets an edit or a deletion that can only fail.
UPDATE deliveries SET status = 'failed', reason = 'no_message_id', lease_until = NULL
WHERE copy_id IN (SELECT id FROM deliveries WHERE kind = 'copy' AND status = 'sent' AND reason <> '');
DELETE FROM deliveries WHERE copy_id IS NOT NULL AND reason = 'no_message_id';
DELETE FROM delivery_counts WHERE kind IN ('edit', 'delete') AND reason = 'no_message_id';
DELETE FROM count_changes WHERE kind IN ('edit', 'delete') AND reason = 'no_message_id';

-- The one definition of a message that Sluice cannot find: one that may be in
-- its chat, whatever became of the delivery, and that Telegram never named.
-- The result is its version, 0 if that is not known, and NULL if there is none.
-- +goose StatementBegin
CREATE FUNCTION unfound_version(kind text, status text, reason text, may_have_arrived boolean, doubted_version integer, version integer)
RETURNS integer LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN kind IN ('copy', 'direct') AND (may_have_arrived OR status = 'unknown' OR status = 'sent' AND reason <> '')
        THEN COALESCE(doubted_version, version) END
$$;
-- +goose StatementEnd

CREATE INDEX deliveries_unfound ON deliveries (broadcast_id, id)
    WHERE unfound_version(kind, status, reason, may_have_arrived, doubted_version, version) IS NOT NULL;

-- In these tables -1 stands for NULL, which a key cannot hold.
ALTER TABLE count_changes ADD unfound_version integer NOT NULL DEFAULT -1;
ALTER TABLE delivery_counts
    ADD unfound_version integer NOT NULL DEFAULT -1,
    DROP CONSTRAINT delivery_counts_pkey,
    ADD PRIMARY KEY (broadcast_id, kind, status, version, language, reason, detail, unfound_version);

CREATE OR REPLACE VIEW tallies AS
    SELECT broadcast_id, kind, status, version, language, reason, detail, n, NULLIF(unfound_version, -1) AS unfound_version FROM delivery_counts
    UNION ALL
    SELECT broadcast_id, kind, status, version, language, reason, detail, n, NULLIF(unfound_version, -1) FROM count_changes;

-- Where retention has left no copy, only the counts tell.
UPDATE delivery_counts c SET unfound_version = version
WHERE kind = 'copy' AND reason IN ('marked_sent', 'given_up')
    AND NOT EXISTS (SELECT FROM deliveries WHERE kind = 'copy' AND broadcast_id = c.broadcast_id);

INSERT INTO delivery_counts (broadcast_id, kind, status, version, language, reason, detail, unfound_version, n)
SELECT broadcast_id, kind, status, version, language, reason, detail, moved.unfound_version, sum(moved.n)
FROM deliveries,
    LATERAL (VALUES (-1, -1), (unfound_version(kind, status, reason, may_have_arrived, doubted_version, version), 1)) AS moved (unfound_version, n)
WHERE broadcast_id IS NOT NULL AND unfound_version(kind, status, reason, may_have_arrived, doubted_version, version) IS NOT NULL
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
ON CONFLICT ON CONSTRAINT delivery_counts_pkey DO UPDATE SET n = delivery_counts.n + EXCLUDED.n;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_new_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO count_changes (broadcast_id, kind, status, version, language, reason, detail, unfound_version, n)
    SELECT broadcast_id, kind, status, version, language, reason, detail,
        COALESCE(unfound_version(kind, status, reason, may_have_arrived, doubted_version, version), -1), count(*)
    FROM new_rows
    WHERE broadcast_id IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8;
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION count_changed_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO count_changes (broadcast_id, kind, status, version, language, reason, detail, unfound_version, n)
    SELECT broadcast_id, kind, status, version, language, reason, detail,
        COALESCE(unfound_version(kind, status, reason, may_have_arrived, doubted_version, version), -1), sum(n)
    FROM (
        SELECT broadcast_id, kind, status, version, language, reason, detail, may_have_arrived, doubted_version, 1 AS n FROM new_rows
        UNION ALL
        SELECT broadcast_id, kind, status, version, language, reason, detail, may_have_arrived, doubted_version, -1 FROM old_rows
    ) AS changes
    WHERE broadcast_id IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
    HAVING sum(n) <> 0;
    RETURN NULL;
END $$;
-- +goose StatementEnd
