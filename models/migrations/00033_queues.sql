-- +goose Up

-- The queue that a delivery waits in. A bot has five of its own: previews and alerts, direct messages,
-- replies that go ahead, other replies, and edits and deletions. Each broadcast has two more: copies
-- in turn, and copies that go ahead. Unlike a generated column, this can change without rewriting the table.
CREATE FUNCTION delivery_queue(kind text, broadcast_id bigint, ahead boolean) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE kind
    WHEN 'copy' THEN broadcast_id * 2 + ahead::integer
    WHEN 'edit' THEN 1
    WHEN 'delete' THEN 1
    WHEN 'reply' THEN -ahead::integer
    WHEN 'direct' THEN -2
    ELSE -3 END;

DROP INDEX deliveries_due;
ALTER TABLE deliveries DROP queue;
CREATE INDEX deliveries_due ON deliveries (bot_id, delivery_queue(kind, broadcast_id, ahead), due_at, id)
    WHERE status IN ('pending', 'retry');
