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
