-- +goose Up

-- Every spelling of an attribute that a bot's subscribers have had. A rule looks its name up
-- here once, in any case, and not among the keys of a million rows.
-- There is no unique key: with one, an import and a PUT that bring the same new name could deadlock.
CREATE TABLE attribute_names (
    bot_id bigint NOT NULL,
    name   text NOT NULL
);
CREATE INDEX attribute_names_in_any_case ON attribute_names (bot_id, lower(name));

INSERT INTO attribute_names SELECT DISTINCT bot_id, jsonb_object_keys(attributes) FROM subscribers;

-- +goose StatementBegin
CREATE FUNCTION note_attribute_names() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO attribute_names
    SELECT * FROM (SELECT DISTINCT bot_id, jsonb_object_keys(attributes) AS name FROM new_rows) given
    WHERE NOT EXISTS (SELECT FROM attribute_names WHERE bot_id = given.bot_id AND lower(name) = lower(given.name) AND name = given.name OFFSET 0);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER subscribers_added_names AFTER INSERT ON subscribers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION note_attribute_names();
CREATE TRIGGER subscribers_changed_names AFTER UPDATE ON subscribers
    REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION note_attribute_names();

-- What erased people added to a topic's growth and took from it, so that past days stay as they were.
-- It names nobody, and its times are rounded to the quarter of an hour at which a day can begin.
CREATE TABLE erased_growth (
    topic_id  bigint NOT NULL,
    at        timestamptz NOT NULL,
    kind      text NOT NULL,
    by_import boolean NOT NULL,
    change    bigint NOT NULL,
    PRIMARY KEY (topic_id, at, kind, by_import)
);
