-- +goose Up

ALTER TABLE deliveries
    -- A direct message as it was asked for, if that is not what message holds: its placeholders are still unfilled.
    ADD request jsonb,
    -- The topic whose consent a direct message needs, if it names one.
    ADD consent_topic_id bigint;

-- "+ 0" keeps the planner from taking the primary key for this order, and walking through the copies.
CREATE INDEX deliveries_direct ON deliveries (bot_id, (id + 0)) WHERE kind = 'direct';
CREATE INDEX deliveries_direct_unfinished ON deliveries (bot_id, chat_id, (id + 0))
    WHERE kind = 'direct' AND status IN ('pending', 'retry', 'sending');

-- As before, but direct messages have two queues, so that one which was sent alone goes ahead of batches.
DROP INDEX deliveries_due;
CREATE OR REPLACE FUNCTION delivery_queue(kind text, broadcast_id bigint, ahead boolean) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE kind
    WHEN 'copy' THEN broadcast_id * 2 + ahead::integer
    WHEN 'edit' THEN 1
    WHEN 'delete' THEN 1
    WHEN 'reply' THEN -ahead::integer
    WHEN 'direct' THEN -2 - ahead::integer
    ELSE -4 END;
CREATE INDEX deliveries_due ON deliveries (bot_id, delivery_queue(kind, broadcast_id, ahead), due_at, id)
    WHERE status IN ('pending', 'retry');

-- The files that direct messages carry, which keeps them from the sweep.
-- A foreign key to deliveries would be checked for every copy that is pruned.
CREATE TABLE delivery_media (
    delivery_id bigint NOT NULL,
    media_id    bigint NOT NULL REFERENCES media_files,
    PRIMARY KEY (delivery_id, media_id)
);
CREATE INDEX delivery_media_by_file ON delivery_media (media_id);
