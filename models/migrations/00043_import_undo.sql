-- +goose Up

ALTER TABLE subscriber_events
    -- For an import and its undo: the details and choices that it replaced, as a subscriber.replaced.
    ADD replaced jsonb,
    -- The entry was made by undoing its import.
    ADD undo boolean NOT NULL DEFAULT false;

-- What is on record to undo an import by. One that began before this migration has only its subscriptions.
ALTER TABLE imports ADD undo_record text NOT NULL DEFAULT 'whole'
    CONSTRAINT imports_undo_record_known CHECK (undo_record IN ('whole', 'subscriptions', 'expired'));
UPDATE imports SET undo_record = 'subscriptions' WHERE status IN ('running', 'done', 'failed');

CREATE TABLE import_undos (
    import_id   bigint PRIMARY KEY REFERENCES imports,
    -- This run takes the file's opt-outs back. The reason stays once any run has.
    opt_outs    boolean NOT NULL,
    reason      text NOT NULL,
    -- The subscriber's id that it has come to.
    position    bigint NOT NULL DEFAULT 0,
    percent     integer NOT NULL DEFAULT 0,
    counts      jsonb NOT NULL,
    -- A later import has been undone since, so another run may find more to do.
    repeatable  boolean NOT NULL DEFAULT false,
    started_by  text NOT NULL,
    started_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at timestamptz
);

-- Which fields of which chats an import or a script has set, even to the value that they had, which leaves no history.
-- A row covers many chats: one for each would double the time of importing a list again.
CREATE TABLE mentions (
    bot_id    bigint NOT NULL,
    -- Subscribers' ids, as id / 4096 and two bytes for each id % 4096.
    block     bigint NOT NULL,
    places    bytea NOT NULL,
    fields    jsonb NOT NULL,
    -- NULL for a script.
    import_id bigint,
    at        timestamptz NOT NULL DEFAULT clock_timestamp()
);
ALTER TABLE mentions ALTER places SET STORAGE EXTERNAL;
CREATE INDEX mentions_by_block ON mentions (bot_id, block, at);

-- An undo puts back choices that the journal has had already, and tells it which opt-outs were a file's mistake.
-- +goose StatementBegin
CREATE FUNCTION journal_taking_back() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO journal_entries (at, kind, subject, subscriber, detail, stamp)
    SELECT to_timestamp((word ->> 'date')::bigint) + COALESCE((word ->> 'micro')::bigint, 0) * interval '1 microsecond', 'taken_back',
        (SELECT row_mark(b.id, b.created_at) FROM bots b WHERE b.id = NEW.bot_id), NEW.id, COALESCE(t.key, ''), word::text
    FROM jsonb_each(OLD.choices) AS c(choice, word)
    LEFT JOIN topics t ON t.bot_id = NEW.bot_id AND choice = 'topic ' || t.id
    WHERE word IS DISTINCT FROM NEW.choices -> choice AND (choice = 'no_topics' OR t.id IS NOT NULL AND word -> 'left' IS NOT NULL);
    RETURN NULL;
END $$;
-- +goose StatementEnd

DROP TRIGGER journal_words ON subscribers;
CREATE TRIGGER journal_words AFTER UPDATE OF choices ON subscribers FOR EACH ROW
    WHEN (NEW.choices <> OLD.choices AND current_setting('sluice.undoing', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION journal_words();
CREATE TRIGGER journal_taking_back AFTER UPDATE OF choices ON subscribers FOR EACH ROW
    WHEN (current_setting('sluice.undoing', true) = 'on' AND NEW.choices <> OLD.choices) EXECUTE FUNCTION journal_taking_back();
