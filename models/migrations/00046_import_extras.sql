-- +goose Up

-- When the person agreed, if a file has said so. Only since tells who belongs to a launch, and it stays the time of the import.
ALTER TABLE subscriptions ADD consented_at timestamptz;

-- An entry that subscribes has the date too. One that dates a subscription later names it in dated_topic_id,
-- so that whatever reads topic_id sees only subscriptions that begin or end.
ALTER TABLE subscriber_events ADD consented_at timestamptz, ADD dated_topic_id bigint;

-- An import that adds may take its topics from a column.
ALTER TABLE imports
    DROP CONSTRAINT imports_add_to_a_topic,
    ADD CONSTRAINT imports_mirror_a_topic CHECK (topic_id IS NOT NULL OR mode <> 'mirror'),
    ADD tags_added bigint NOT NULL DEFAULT 0,
    ADD sources_added bigint NOT NULL DEFAULT 0,
    ADD topics_added bigint NOT NULL DEFAULT 0,
    ADD dates_added bigint NOT NULL DEFAULT 0;

ALTER TABLE import_parts
    ADD tags_added bigint NOT NULL DEFAULT 0,
    ADD sources_added bigint NOT NULL DEFAULT 0,
    ADD topics_added bigint NOT NULL DEFAULT 0,
    ADD dates_added bigint NOT NULL DEFAULT 0;
