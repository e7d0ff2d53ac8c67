-- +goose Up

-- What a restore must not undo. Every process copies these rows to a file, outside the database.
CREATE TABLE journal_entries (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    -- Given after the commit, so that a reader who has passed a position misses nothing before it.
    position   bigint UNIQUE,
    at         timestamptz NOT NULL DEFAULT clock_timestamp(),
    kind       text NOT NULL,
    -- The row_mark of a bot, a token, a user or a broadcast.
    subject    bytea NOT NULL,
    -- A trigger has no key, so it names the subscriber. That becomes a digest when the position is given.
    subscriber bigint,
    digest     bytea,
    -- A topic's key, or a role.
    detail     text NOT NULL DEFAULT '',
    -- A person's word as subscribers.choices holds it, which orders words more finely than a time does.
    stamp      text NOT NULL DEFAULT ''
);

-- Names a row in every copy of its database, and in no other. An id alone is used again after a restore.
CREATE FUNCTION row_mark(id bigint, created_at timestamptz) RETURNS bytea LANGUAGE sql IMMUTABLE
    AS $$ SELECT substr(sha256(int8send(id) || timestamptz_send(created_at)), 1, 16) $$;

-- +goose StatementBegin
-- A word for a topic matters only after a word against it: a restore subscribes nobody by mistake for lack of one.
CREATE FUNCTION journal_words() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO journal_entries (at, kind, subject, subscriber, detail, stamp)
    SELECT to_timestamp((word ->> 'date')::bigint) + COALESCE((word ->> 'micro')::bigint, 0) * interval '1 microsecond',
        CASE WHEN t.id IS NULL OR word -> 'left' IS NOT NULL THEN 'left' ELSE 'returned' END,
        (SELECT row_mark(b.id, b.created_at) FROM bots b WHERE b.id = NEW.bot_id), NEW.id, COALESCE(t.key, ''), word::text
    FROM jsonb_each(NEW.choices) AS c(choice, word)
    LEFT JOIN topics t ON t.bot_id = NEW.bot_id AND choice = 'topic ' || t.id
    WHERE word IS DISTINCT FROM OLD.choices -> choice
        AND (choice = 'no_topics' OR t.id IS NOT NULL AND COALESCE(word -> 'left', OLD.choices -> choice -> 'left', NEW.choices -> 'no_topics') IS NOT NULL);
    RETURN NULL;
END $$;

CREATE FUNCTION journal_erasure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO journal_entries (at, kind, subject, digest)
    SELECT NEW.erased_at, 'erased', row_mark(b.id, b.created_at), NEW.digest FROM bots b WHERE b.id = NEW.bot_id;
    RETURN NULL;
END $$;

-- Its arguments are the kind and, if there is one, the column that holds the detail.
CREATE FUNCTION journal_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO journal_entries (kind, subject, detail)
    VALUES (TG_ARGV[0], row_mark(OLD.id, OLD.created_at), COALESCE(to_jsonb(NEW) ->> TG_ARGV[1], ''));
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER journal_first_words AFTER INSERT ON subscribers
    FOR EACH ROW WHEN (NEW.choices <> '{}') EXECUTE FUNCTION journal_words();
CREATE TRIGGER journal_words AFTER UPDATE OF choices ON subscribers
    FOR EACH ROW WHEN (NEW.choices <> OLD.choices) EXECUTE FUNCTION journal_words();
CREATE TRIGGER journal_erasure AFTER INSERT OR UPDATE OF erased_at ON erased_chats
    FOR EACH ROW WHEN (NEW.keyed) EXECUTE FUNCTION journal_erasure();

CREATE TRIGGER journal_revocation AFTER UPDATE OF revoked_at ON api_tokens
    FOR EACH ROW WHEN (OLD.revoked_at IS NULL AND NEW.revoked_at IS NOT NULL) EXECUTE FUNCTION journal_row('token_revoked');
CREATE TRIGGER journal_role AFTER UPDATE OF role ON api_tokens
    FOR EACH ROW WHEN (NEW.role <> OLD.role) EXECUTE FUNCTION journal_row('token_role', 'role');
CREATE TRIGGER journal_removal AFTER DELETE ON users
    FOR EACH ROW EXECUTE FUNCTION journal_row('user_removed');
CREATE TRIGGER journal_role AFTER UPDATE OF role ON users
    FOR EACH ROW WHEN (NEW.role <> OLD.role) EXECUTE FUNCTION journal_row('user_role', 'role');
CREATE TRIGGER journal_password AFTER UPDATE OF password_hash ON users
    FOR EACH ROW WHEN (NEW.password_hash NOT IN ('', OLD.password_hash)) EXECUTE FUNCTION journal_row('password_changed');
CREATE TRIGGER journal_launch AFTER UPDATE OF launched_at ON broadcasts
    FOR EACH ROW WHEN (OLD.launched_at IS NULL AND NEW.launched_at IS NOT NULL) EXECUTE FUNCTION journal_row('broadcast_launched');
