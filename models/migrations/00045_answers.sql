-- +goose Up

-- It signs the answer buttons of one version. Being in the database, it outlasts a change of the secret key and a restore,
-- and a version that takes the number of one that a restore has lost does not take its buttons too.
ALTER TABLE content_versions ADD COLUMN answer_secret uuid NOT NULL DEFAULT gen_random_uuid();

-- When an operator closed the answers, if they still are closed, and when one last opened them again.
ALTER TABLE broadcasts ADD COLUMN answers_closed_at timestamptz, ADD COLUMN answers_reopened_at timestamptz;

-- A row is an answer that stood from since to until. The periods of a chat and a broadcast never overlap.
-- A positive chat_id is a person, wherever they tapped. A negative one is what an administrator chose for a group or a channel.
CREATE TABLE answers (
    chat_id      bigint NOT NULL,
    broadcast_id bigint NOT NULL,
    since        timestamptz NOT NULL,
    until        timestamptz,
    bot_id       bigint NOT NULL,
    -- The latest tap that gave this answer, by which a late one is told.
    update_id    bigint NOT NULL DEFAULT 0,
    tapped_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    key          text NOT NULL,
    -- What it changed of the subscriber, for a change of the answer to take back.
    changed      jsonb,
    PRIMARY KEY (chat_id, broadcast_id, since)
);
CREATE UNIQUE INDEX answers_standing ON answers (broadcast_id, chat_id) INCLUDE (key) WHERE until IS NULL;
CREATE INDEX answers_replaced ON answers (broadcast_id, until) WHERE until IS NOT NULL;

-- As with deliveries, the triggers only append, and a chore folds these rows into answer_counts.
CREATE TABLE answer_count_changes (
    broadcast_id bigint NOT NULL,
    n            bigint NOT NULL,
    key          text NOT NULL
) WITH (vacuum_truncate = false);

CREATE TABLE answer_counts (
    broadcast_id bigint NOT NULL,
    n            bigint NOT NULL,
    key          text NOT NULL,
    PRIMARY KEY (broadcast_id, key)
) WITH (fillfactor = 50);

-- Only people are counted: an administrator who answers for a group has a row of their own.
-- +goose StatementBegin
CREATE FUNCTION count_answers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'DELETE' THEN
        INSERT INTO answer_count_changes (broadcast_id, key, n)
        SELECT broadcast_id, key, count(*) FROM new_rows WHERE until IS NULL AND chat_id > 0 GROUP BY 1, 2;
    END IF;
    IF TG_OP <> 'INSERT' THEN
        INSERT INTO answer_count_changes (broadcast_id, key, n)
        SELECT broadcast_id, key, -count(*) FROM old_rows WHERE until IS NULL AND chat_id > 0 GROUP BY 1, 2;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER answers_count_new AFTER INSERT ON answers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_answers();
CREATE TRIGGER answers_count_changed AFTER UPDATE ON answers
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION count_answers();
CREATE TRIGGER answers_count_erased AFTER DELETE ON answers
    REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION count_answers();
