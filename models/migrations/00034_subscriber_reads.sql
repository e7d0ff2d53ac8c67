-- +goose Up

DROP INDEX IF EXISTS subscribers_by_bot, subscribers_by_name, subscribers_by_last_name, subscribers_by_username;

-- topic_ids repeats a chat's active subscriptions, so that its row alone gives its status and an audience
-- is counted without a join. A default writes no row, so the column starts as what most chats have.
-- +goose StatementBegin
DO $$
DECLARE
    usual bigint[] := ARRAY(SELECT topic_id FROM subscriptions WHERE active GROUP BY 1 ORDER BY count(*) DESC LIMIT 1);
BEGIN
    EXECUTE format('ALTER TABLE subscribers ADD topic_ids bigint[] NOT NULL DEFAULT %L', usual);

    -- The chats that differ have no topic, or have some other.
    UPDATE subscribers s SET topic_ids = '{}' WHERE usual <> '{}' AND NOT EXISTS (SELECT FROM subscriptions WHERE subscriber_id = s.id AND active);
    UPDATE subscribers s SET topic_ids = held.topic_ids
    FROM (
        SELECT subscriber_id, array_agg(topic_id) AS topic_ids FROM subscriptions
        WHERE active AND subscriber_id IN (SELECT subscriber_id FROM subscriptions WHERE active AND topic_id <> usual[1]) GROUP BY 1
    ) held WHERE s.id = held.subscriber_id;
END $$;
-- +goose StatementEnd
ALTER TABLE subscribers ALTER topic_ids SET DEFAULT '{}';

-- A row that is right already is left alone, so whoever writes it anyway may set topic_ids too.
-- The plans are cached, perhaps while the table is tiny, so there is no join and no scan to choose.
-- +goose StatementBegin
CREATE FUNCTION note_subscriptions() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    change record;
BEGIN
    FOR change IN
        SELECT topic_id, active AND TG_OP <> 'DELETE' AS joined, array_agg(subscriber_id) AS ids FROM changed m
        WHERE (active AND TG_OP <> 'DELETE') <> (SELECT m.topic_id = ANY(topic_ids) FROM subscribers WHERE id = m.subscriber_id)
        GROUP BY 1, 2
    LOOP
        UPDATE subscribers SET topic_ids = array_remove(topic_ids, change.topic_id) || CASE WHEN change.joined THEN ARRAY[change.topic_id] END
        WHERE id = ANY(change.ids);
    END LOOP;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- An import writes topic_ids with its new chats, and says so, which saves looking each of them up.
CREATE TRIGGER subscriptions_added AFTER INSERT ON subscriptions
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT
    WHEN (current_setting('sluice.topic_ids_written', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION note_subscriptions();
CREATE TRIGGER subscriptions_changed AFTER UPDATE ON subscriptions
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_subscriptions();
CREATE TRIGGER subscriptions_deleted AFTER DELETE ON subscriptions
    REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_subscriptions();

CREATE FUNCTION subscriber_status(reach text, topic_ids bigint[]) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT CASE WHEN reach <> 'ok' THEN reach WHEN cardinality(topic_ids) = 0 THEN 'unsubscribed' ELSE 'active' END $$;

-- The totals are kept as the tallies of deliveries are: triggers only append to the
-- changes, a chore folds those into the counts, and readers add up both.
CREATE TABLE subscriber_count_changes (
    bot_id bigint NOT NULL,
    n      bigint NOT NULL,
    status text NOT NULL
) WITH (vacuum_truncate = false);

CREATE TABLE subscriber_counts (
    bot_id bigint NOT NULL,
    n      bigint NOT NULL,
    status text NOT NULL,
    PRIMARY KEY (bot_id, status)
) WITH (fillfactor = 50);

INSERT INTO subscriber_counts (bot_id, status, n) SELECT bot_id, subscriber_status(reach, topic_ids), count(*) FROM subscribers GROUP BY 1, 2;

-- +goose StatementBegin
CREATE FUNCTION count_subscribers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO subscriber_count_changes (bot_id, status, n)
        SELECT bot_id, subscriber_status(reach, topic_ids), count(*) FROM new_rows GROUP BY 1, 2;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO subscriber_count_changes (bot_id, status, n)
        SELECT bot_id, subscriber_status(reach, topic_ids), -count(*) FROM old_rows GROUP BY 1, 2;
    ELSE
        INSERT INTO subscriber_count_changes (bot_id, status, n)
        SELECT bot_id, subscriber_status(reach, topic_ids), sum(n)
        FROM (SELECT bot_id, reach, topic_ids, 1 AS n FROM new_rows UNION ALL SELECT bot_id, reach, topic_ids, -1 FROM old_rows) changes
        GROUP BY 1, 2 HAVING sum(n) <> 0;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER subscribers_count_new AFTER INSERT ON subscribers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_subscribers();
CREATE TRIGGER subscribers_count_changed AFTER UPDATE ON subscribers
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_subscribers();
CREATE TRIGGER subscribers_count_deleted AFTER DELETE ON subscribers
    REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION count_subscribers();

-- A block is a bot's subscribers among 4,096 consecutive ids. The list's indexes are ordered by it, so that a
-- page is found block by block from the newest, and an import writes only to their last few pages.
CREATE FUNCTION subscriber_block(bot_id bigint, id bigint) RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT (bot_id << 32) + id / 4096 $$;

-- The status comes first, or the planner could take this index for a search by name, and read every block whole.
CREATE INDEX subscribers_by_status ON subscribers
    ((subscriber_status(reach, topic_ids) COLLATE "C"), subscriber_block(bot_id, id), (split_part(language, '-', 1) COLLATE "C"));
CREATE INDEX subscribers_by_name ON subscribers
    (subscriber_block(bot_id, id), (lower(first_name || ' ' || last_name) COLLATE "C")) WHERE first_name <> '';
CREATE INDEX subscribers_by_last_name ON subscribers (subscriber_block(bot_id, id), (lower(last_name) COLLATE "C")) WHERE last_name <> '';
CREATE INDEX subscribers_by_username ON subscribers (subscriber_block(bot_id, id), (lower(username) COLLATE "C")) WHERE username <> '';
CREATE INDEX subscriptions_ended ON subscriptions (topic_id, subscriber_id) WHERE NOT active;

-- An import writes an entry for each chat, so no index by time holds those who join. A topic's
-- growth reads them in one scan, and finds here the few chats to which more has happened.
DROP INDEX subscriber_events_by_topic, subscriber_events_departures;
CREATE INDEX subscriber_events_comings_and_goings ON subscriber_events (at) INCLUDE (subscriber_id, topic_id, kind)
    WHERE kind IN ('unsubscribed', 'blocked', 'unreachable', 'restored', 'moved');

ANALYZE subscribers;
