-- +goose Up

-- A named link: what a /start parameter is called, offers and sets.
CREATE TABLE start_links (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id     bigint NOT NULL REFERENCES bots,
    parameter  text NOT NULL,
    name       text NOT NULL,
    topic_id   bigint REFERENCES topics,
    tags       jsonb NOT NULL DEFAULT '[]',
    archived   boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CONSTRAINT start_links_parameter_unique UNIQUE (bot_id, parameter)
);

-- A source's figures are counted from these, so no tally holds a parameter, and no history has to be replayed.
ALTER TABLE subscribers
    -- When the chat first had both a source and a topic.
    ADD source_joined_at timestamptz,
    -- Each says whether the chat is active, and stops changing so many days after source_joined_at.
    ADD active_on_day_7 boolean,
    ADD active_on_day_30 boolean;

-- +goose StatementBegin
CREATE FUNCTION note_stay() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    active boolean := subscriber_status(NEW.reach, NEW.topic_ids) = 'active';
BEGIN
    IF NEW.source = '' THEN
        NEW.source_joined_at := NULL;
        NEW.active_on_day_7 := NULL;
        NEW.active_on_day_30 := NULL;
    ELSIF NEW.source_joined_at IS NULL AND cardinality(NEW.topic_ids) > 0 THEN
        NEW.source_joined_at := now();
    END IF;
    IF NEW.source_joined_at > now() - interval '7 days' THEN
        NEW.active_on_day_7 := active;
    END IF;
    IF NEW.source_joined_at > now() - interval '30 days' THEN
        NEW.active_on_day_30 := active;
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE TRIGGER note_stay_of_added BEFORE INSERT ON subscribers FOR EACH ROW WHEN (NEW.source <> '') EXECUTE FUNCTION note_stay();
CREATE TRIGGER note_stay BEFORE UPDATE ON subscribers FOR EACH ROW
    WHEN (OLD.source <> NEW.source OR NEW.source <> '' AND (
        OLD.reach <> NEW.reach OR OLD.topic_ids <> NEW.topic_ids OR OLD.source_joined_at IS DISTINCT FROM NEW.source_joined_at
    )) EXECUTE FUNCTION note_stay();

-- had_topic counts only while a chat has no topic. A default writes no row, so it starts as what most of those have.
ALTER TABLE subscribers DISABLE TRIGGER USER;
-- +goose StatementBegin
DO $$
DECLARE
    usual boolean := (
        SELECT 2 * count(ended.subscriber_id) > count(*) FROM subscribers s
        LEFT JOIN (SELECT DISTINCT subscriber_id FROM subscriber_events WHERE kind = 'unsubscribed') ended ON ended.subscriber_id = s.id
        WHERE cardinality(topic_ids) = 0);
BEGIN
    EXECUTE format('ALTER TABLE subscribers ADD had_topic boolean NOT NULL DEFAULT %L', usual);
    IF usual THEN
        UPDATE subscribers s SET had_topic = false
        WHERE cardinality(topic_ids) = 0 AND NOT EXISTS (SELECT FROM subscriber_events WHERE subscriber_id = s.id AND kind = 'unsubscribed');
    ELSE
        UPDATE subscribers s SET had_topic = true
        WHERE cardinality(topic_ids) = 0 AND EXISTS (SELECT FROM subscriber_events WHERE subscriber_id = s.id AND kind = 'unsubscribed');
    END IF;
END $$;
-- +goose StatementEnd
ALTER TABLE subscribers ENABLE TRIGGER USER;
ALTER TABLE subscribers ALTER had_topic SET DEFAULT false;

-- +goose StatementBegin
CREATE FUNCTION note_last_topic_lost() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.had_topic := true;
    RETURN NEW;
END $$;

-- A subscription can end without ever being in topic_ids: a file says so, or one batch of updates joins and leaves.
-- Only the history tells that from an opt-out of a topic that the chat never had.
CREATE FUNCTION note_ended_subscriptions() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    ids bigint[] := ARRAY(SELECT subscriber_id FROM changed WHERE NOT active);
BEGIN
    IF cardinality(ids) > 0 THEN
        UPDATE subscribers s SET had_topic = true
        WHERE id = ANY(ids) AND NOT had_topic AND cardinality(topic_ids) = 0
            AND EXISTS (SELECT FROM subscriber_events WHERE subscriber_id = s.id AND kind = 'unsubscribed' OFFSET 0);
        -- The team's word that someone left is no subscription for their source.
        UPDATE subscribers s SET source_joined_at = now()
        WHERE id = ANY(ids) AND source <> '' AND source_joined_at IS NULL
            AND EXISTS (SELECT FROM subscriber_events WHERE subscriber_id = s.id AND kind = 'subscribed' AND at >= now() OFFSET 0);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER note_last_topic_lost BEFORE UPDATE ON subscribers FOR EACH ROW
    WHEN (cardinality(NEW.topic_ids) = 0 AND cardinality(OLD.topic_ids) > 0) EXECUTE FUNCTION note_last_topic_lost();
CREATE TRIGGER subscriptions_added_ended AFTER INSERT ON subscriptions
    REFERENCING NEW TABLE AS changed FOR EACH STATEMENT
    WHEN (current_setting('sluice.topic_ids_written', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION note_ended_subscriptions();
CREATE TRIGGER subscriptions_ended_again AFTER UPDATE ON subscriptions
    REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION note_ended_subscriptions();

-- It is subscriber_status, with 'unsubscribed' told apart. A stop in the chat makes nobody a former subscriber.
-- The team's word that someone left does, since they may have subscribed before Sluice.
CREATE FUNCTION subscriber_status_detail(reach text, topic_ids bigint[], had_topic boolean, choices jsonb) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$ SELECT CASE
        WHEN reach <> 'ok' THEN reach
        WHEN cardinality(topic_ids) > 0 THEN 'active'
        WHEN NOT had_topic AND COALESCE(choices -> 'no_topics' ? 'update', true) THEN 'never_subscribed'
        WHEN choices ? 'no_topics' OR choices @? '$.*.left' THEN 'left'
        ELSE 'removed' END $$;

-- The detail can change while all else in a subscriber's JSON stays.
CREATE TRIGGER number_change_of_detail BEFORE UPDATE ON subscribers FOR EACH ROW WHEN (
    cardinality(NEW.topic_ids) = 0 AND NEW.changed_in <> now() AND
    subscriber_status_detail(OLD.reach, OLD.topic_ids, OLD.had_topic, OLD.choices) <> subscriber_status_detail(NEW.reach, NEW.topic_ids, NEW.had_topic, NEW.choices)
) EXECUTE FUNCTION number_change();

-- From here on the totals and the list's index go by the detail.
DROP INDEX subscribers_by_status;
CREATE INDEX subscribers_by_status ON subscribers
    ((subscriber_status_detail(reach, topic_ids, had_topic, choices) COLLATE "C"), subscriber_block(bot_id, id), (split_part(language, '-', 1) COLLATE "C"));

DELETE FROM subscriber_count_changes WHERE status = 'unsubscribed';
DELETE FROM subscriber_counts WHERE status = 'unsubscribed';
INSERT INTO subscriber_counts (bot_id, status, n)
SELECT bot_id, subscriber_status_detail(reach, topic_ids, had_topic, choices), count(*) FROM subscribers
WHERE subscriber_status(reach, topic_ids) = 'unsubscribed' GROUP BY 1, 2;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION count_subscribers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO subscriber_count_changes (bot_id, status, n)
        SELECT bot_id, subscriber_status_detail(reach, topic_ids, had_topic, choices), count(*) FROM new_rows GROUP BY 1, 2;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO subscriber_count_changes (bot_id, status, n)
        SELECT bot_id, subscriber_status_detail(reach, topic_ids, had_topic, choices), -count(*) FROM old_rows GROUP BY 1, 2;
    ELSE
        INSERT INTO subscriber_count_changes (bot_id, status, n)
        SELECT bot_id, status, sum(n) FROM (
            SELECT bot_id, subscriber_status_detail(reach, topic_ids, had_topic, choices) AS status, 1 AS n FROM new_rows
            UNION ALL SELECT bot_id, subscriber_status_detail(reach, topic_ids, had_topic, choices), -1 FROM old_rows
        ) changes GROUP BY 1, 2 HAVING sum(n) <> 0;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

ANALYZE subscribers;
