-- +goose Up

-- A subscriber's updated_at is the time of the commit, since a script that has read past an earlier time would never
-- see the change. Rows are not written again for that: each names its transaction, and the commit dates one row here.
CREATE TABLE subscriber_changes (
    bot_id      bigint NOT NULL,
    -- The transaction's now(). An id of PostgreSQL's would be used again after a restore.
    began_at    timestamptz NOT NULL,
    -- The chat with the last number has the last date, and each number before it is a microsecond earlier.
    -- So no two chats share a date. Both are NULL until the commit.
    last_number bigint,
    last_at     timestamptz,
    PRIMARY KEY (began_at, bot_id)
);
CREATE INDEX subscriber_changes_in_order ON subscriber_changes (bot_id, last_at) WHERE last_at IS NOT NULL;

-- The latest date given out, in microseconds since 1970. Unlike a row, a sequence is shared before the commit.
CREATE SEQUENCE change_dates OWNED BY subscriber_changes.last_at;
SELECT setval('change_dates', (extract(epoch FROM now()) * 1000000)::bigint);

-- No row is written: the chats that are there count as changed by this transaction, and their ids stand in for numbers.
ALTER TABLE subscribers ADD changed_in timestamptz NOT NULL DEFAULT now(), ADD change_number bigint;
INSERT INTO subscriber_changes SELECT id, now(), (SELECT COALESCE(max(id), 0) FROM subscribers), now() FROM bots;
CREATE SEQUENCE change_numbers OWNED BY subscribers.change_number;
ALTER TABLE subscribers ALTER change_number SET DEFAULT nextval('change_numbers');

-- An id that has no subscriber any more is a change too. That of an erased chat is encrypted, and kept only for a time.
ALTER TABLE erased_chats ADD sealed_chat_id bytea, ADD changed_in timestamptz, ADD change_number bigint;
ALTER TABLE chat_moves ADD changed_in timestamptz, ADD change_number bigint;
ALTER TABLE chat_moves ALTER changed_in SET DEFAULT now(), ALTER change_number SET DEFAULT nextval('change_numbers');

-- The sum keeps the planner from taking these for other queries of a bot, and from taking another index for theirs.
CREATE INDEX subscribers_by_change ON subscribers (changed_in, (bot_id + 0), COALESCE(change_number, id));
CREATE INDEX erased_chats_by_change ON erased_chats (changed_in, (bot_id + 0), change_number) WHERE changed_in IS NOT NULL;
CREATE INDEX chat_moves_by_change ON chat_moves (changed_in, (bot_id + 0), change_number) WHERE changed_in IS NOT NULL;

CREATE VIEW changed_chats (changed_in, bot_id, number) AS
    SELECT changed_in, bot_id + 0, COALESCE(change_number, id) FROM subscribers
    UNION ALL SELECT changed_in, bot_id + 0, change_number FROM erased_chats
    UNION ALL SELECT changed_in, bot_id + 0, change_number FROM chat_moves;

-- +goose StatementBegin
CREATE FUNCTION number_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.changed_in := now();
    NEW.change_number := nextval('change_numbers');
    RETURN NEW;
END $$;

-- If two transactions began in the same microsecond, the later one dates the chats of both again.
CREATE FUNCTION open_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO subscriber_changes AS c (bot_id, began_at) SELECT DISTINCT bot_id, now() FROM new_rows WHERE changed_in = now()
    ON CONFLICT (began_at, bot_id) DO UPDATE SET last_at = NULL WHERE c.last_at IS NOT NULL;
    RETURN NULL;
END $$;

-- Takes a run of dates, later than the clock and than all before them, and returns the last.
CREATE FUNCTION take_dates(how_many bigint, OUT last_at timestamptz) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('take dates', 0));
    SELECT timestamptz 'epoch' + interval '1 microsecond'
        * setval('change_dates', how_many + GREATEST(last_value, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint))
    INTO last_at FROM change_dates;
    -- Rolling this block back frees the lock at once, and undoes no setval. So no commit waits for another's disk.
    RAISE SQLSTATE 'SL001';
EXCEPTION WHEN SQLSTATE 'SL001' THEN
    RETURN;
END $$;

CREATE FUNCTION date_change() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET enable_sort = off AS $$
DECLARE
    -- For min and max, the planner would read every chat of the transaction.
    lowest  bigint := (SELECT number FROM changed_chats WHERE changed_in = NEW.began_at AND bot_id = NEW.bot_id ORDER BY number LIMIT 1);
    highest bigint := (SELECT number FROM changed_chats WHERE changed_in = NEW.began_at AND bot_id = NEW.bot_id ORDER BY number DESC LIMIT 1);
    dated   timestamptz;
BEGIN
    IF highest IS NULL THEN
        DELETE FROM subscriber_changes WHERE began_at = NEW.began_at AND bot_id = NEW.bot_id;
        RETURN NULL;
    END IF;
    -- This lock is the transaction's own. By it a reader finds the commits that may have a date, and waits for them.
    PERFORM pg_advisory_xact_lock(hashtext('dated commit'), pg_current_xact_id()::text::bigint::bit(32)::int);
    dated := take_dates(highest - lowest + 1);
    UPDATE subscriber_changes SET last_number = highest, last_at = dated WHERE began_at = NEW.began_at AND bot_id = NEW.bot_id;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- The condition is what a subscriber's JSON shows. The topics are a set, and an empty type is shown as the id's sign suggests.
CREATE TRIGGER number_change BEFORE UPDATE ON subscribers FOR EACH ROW WHEN (
    OLD.changed_in <> now() AND (
        (OLD.chat_id, OLD.first_name, OLD.last_name, OLD.username, OLD.language, OLD.timezone, OLD.quiet_hours, OLD.attributes, OLD.reach, OLD.wrote_at, OLD.created_at)
        IS DISTINCT FROM
        (NEW.chat_id, NEW.first_name, NEW.last_name, NEW.username, NEW.language, NEW.timezone, NEW.quiet_hours, NEW.attributes, NEW.reach, NEW.wrote_at, NEW.created_at)
        OR NOT (OLD.topic_ids @> NEW.topic_ids AND OLD.topic_ids <@ NEW.topic_ids)
        OR NULLIF(NULLIF(OLD.chat_type, ''), CASE WHEN NEW.chat_id > 0 THEN 'private' ELSE 'group' END)
            IS DISTINCT FROM NULLIF(NULLIF(NEW.chat_type, ''), CASE WHEN NEW.chat_id > 0 THEN 'private' ELSE 'group' END)
    )) EXECUTE FUNCTION number_change();
CREATE TRIGGER number_change BEFORE UPDATE OF sealed_chat_id ON erased_chats
    FOR EACH ROW WHEN (NEW.sealed_chat_id IS NOT NULL) EXECUTE FUNCTION number_change();

CREATE TRIGGER open_change_of_added AFTER INSERT ON subscribers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION open_change();
CREATE TRIGGER open_change AFTER UPDATE ON subscribers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION open_change();
CREATE TRIGGER open_change AFTER UPDATE ON erased_chats
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION open_change();
CREATE TRIGGER open_change AFTER INSERT ON chat_moves
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION open_change();

CREATE CONSTRAINT TRIGGER date_change AFTER INSERT OR UPDATE ON subscriber_changes DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW WHEN (NEW.last_at IS NULL) EXECUTE FUNCTION date_change();
