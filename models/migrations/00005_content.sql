-- +goose Up

CREATE TABLE content_versions (
    broadcast_id bigint NOT NULL REFERENCES broadcasts ON DELETE CASCADE,
    number       integer NOT NULL,
    body         jsonb NOT NULL,
    author       text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (broadcast_id, number)
);

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'rows of % are immutable', TG_TABLE_NAME;
END $$;
-- +goose StatementEnd

CREATE TRIGGER content_versions_immutable BEFORE UPDATE ON content_versions
    FOR EACH ROW EXECUTE FUNCTION refuse_change();

CREATE TABLE media_files (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    blob_id      bigint NOT NULL,
    kind         text NOT NULL,
    name         text NOT NULL,
    content_type text NOT NULL,
    size         bigint NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Telegram's id for a file works only for the bot that uploaded it.
CREATE TABLE media_uploads (
    bot_id    bigint NOT NULL REFERENCES bots,
    media_id  bigint NOT NULL REFERENCES media_files ON DELETE CASCADE,
    remote_id text NOT NULL,
    PRIMARY KEY (bot_id, media_id)
);
