-- +goose Up

ALTER TABLE subscribers
    -- In the form of subscriber.ParseTag, each once, in the order of their bytes.
    ADD tags text[] NOT NULL DEFAULT '{}',
    -- The first and the latest parameter of a /start.
    ADD source text NOT NULL DEFAULT '',
    ADD last_source text NOT NULL DEFAULT '';

-- The condition is what a subscriber's JSON shows. The topics are a set, and an empty type is shown as the id's sign suggests.
DROP TRIGGER number_change ON subscribers;
CREATE TRIGGER number_change BEFORE UPDATE ON subscribers FOR EACH ROW WHEN (
    OLD.changed_in <> now() AND (
        (OLD.chat_id, OLD.first_name, OLD.last_name, OLD.username, OLD.language, OLD.timezone, OLD.quiet_hours, OLD.attributes, OLD.reach, OLD.wrote_at, OLD.created_at,
            OLD.tags, OLD.source, OLD.last_source)
        IS DISTINCT FROM
        (NEW.chat_id, NEW.first_name, NEW.last_name, NEW.username, NEW.language, NEW.timezone, NEW.quiet_hours, NEW.attributes, NEW.reach, NEW.wrote_at, NEW.created_at,
            NEW.tags, NEW.source, NEW.last_source)
        OR NOT (OLD.topic_ids @> NEW.topic_ids AND OLD.topic_ids <@ NEW.topic_ids)
        OR NULLIF(NULLIF(OLD.chat_type, ''), CASE WHEN NEW.chat_id > 0 THEN 'private' ELSE 'group' END)
            IS DISTINCT FROM NULLIF(NULLIF(NEW.chat_type, ''), CASE WHEN NEW.chat_id > 0 THEN 'private' ELSE 'group' END)
    )) EXECUTE FUNCTION number_change();

-- How many chats have each tag, kept as subscriber_counts are.
CREATE TABLE tag_count_changes (
    bot_id bigint NOT NULL,
    n      bigint NOT NULL,
    tag    text NOT NULL
) WITH (vacuum_truncate = false);

CREATE TABLE tag_counts (
    bot_id bigint NOT NULL,
    n      bigint NOT NULL,
    tag    text NOT NULL,
    PRIMARY KEY (bot_id, tag)
) WITH (fillfactor = 50);

-- +goose StatementBegin
CREATE FUNCTION count_tags() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO tag_count_changes (bot_id, tag, n)
        SELECT bot_id, tag, count(*) FROM new_rows, unnest(tags) tag WHERE cardinality(tags) > 0 GROUP BY 1, 2;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO tag_count_changes (bot_id, tag, n)
        SELECT bot_id, tag, -count(*) FROM old_rows, unnest(tags) tag GROUP BY 1, 2;
    ELSE
        -- Whole lists cancel out first, so a statement that changes no tag unpacks none.
        INSERT INTO tag_count_changes (bot_id, tag, n)
        SELECT bot_id, tag, sum(n) FROM (
            SELECT bot_id, tags, sum(n) AS n
            FROM (SELECT bot_id, tags, 1 AS n FROM new_rows UNION ALL SELECT bot_id, tags, -1 FROM old_rows) changes
            WHERE cardinality(tags) > 0 GROUP BY 1, 2 HAVING sum(n) <> 0
        ) lists, unnest(tags) tag
        GROUP BY 1, 2 HAVING sum(n) <> 0;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER count_tags_of_new AFTER INSERT ON subscribers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_tags();
CREATE TRIGGER count_tags_of_changed AFTER UPDATE ON subscribers
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_tags();
CREATE TRIGGER count_tags_of_deleted AFTER DELETE ON subscribers
    REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION count_tags();

-- A change of the tags of many chats, made in the background.
CREATE TABLE taggings (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- A foreign key would hold the bot's row while a million chats are listed.
    bot_id      bigint NOT NULL,
    -- Digests of the idempotency key and of what it asked for. Either may name a person.
    key         bytea,
    request     bytea,
    add_tags    jsonb NOT NULL,
    remove_tags jsonb NOT NULL,
    -- Who was chosen, as an i18n.Stored.
    chosen      json NOT NULL,
    undo_of     bigint,
    status      text NOT NULL DEFAULT 'running' CONSTRAINT taggings_status_known CHECK (status IN ('running', 'done', 'cancelled')),
    subscribers bigint NOT NULL DEFAULT 0,
    processed   bigint NOT NULL DEFAULT 0,
    changed     bigint NOT NULL DEFAULT 0,
    no_room     bigint NOT NULL DEFAULT 0,
    started_by  text NOT NULL,
    started_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at timestamptz,
    CONSTRAINT taggings_end_dated CHECK ((status = 'running') = (finished_at IS NULL)),
    UNIQUE (bot_id, key)
);
CREATE INDEX taggings_running ON taggings (bot_id, id) WHERE status = 'running';
CREATE UNIQUE INDEX taggings_undone_once ON taggings (undo_of) WHERE undo_of IS NOT NULL AND status <> 'cancelled';

-- A part that is not done is work to do. A step replaces it by what it really changed, which an undo turns round.
CREATE TABLE tagging_parts (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tagging_id     bigint NOT NULL REFERENCES taggings ON DELETE CASCADE,
    done           boolean NOT NULL DEFAULT false,
    add_tags       jsonb NOT NULL,
    remove_tags    jsonb NOT NULL,
    subscriber_ids bigint[] NOT NULL,
    -- When it was done. A part that an undo has yet to do has the time of the one that it turns round.
    changed_at     timestamptz
);
CREATE INDEX tagging_parts_in_order ON tagging_parts (tagging_id, done, id);

-- A tagging's mentions cease to count when it is undone.
ALTER TABLE mentions ADD tagging_id bigint;
