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
    blob_id      bigint NOT NULL REFERENCES blobs,
    -- Set if the uploader was a token confined to this bot.
    token_bot_id bigint REFERENCES bots,
    kind         text NOT NULL,
    name         text NOT NULL,
    content_type text NOT NULL,
    size         bigint NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The files that any version of a broadcast carries. Those in no row are swept.
CREATE TABLE broadcast_media (
    media_id     bigint NOT NULL REFERENCES media_files,
    broadcast_id bigint NOT NULL REFERENCES broadcasts ON DELETE CASCADE,
    PRIMARY KEY (media_id, broadcast_id)
);
CREATE INDEX broadcast_media_by_broadcast ON broadcast_media (broadcast_id);

-- Telegram's id for a file works only for the bot that uploaded it.
CREATE TABLE media_uploads (
    bot_id    bigint NOT NULL REFERENCES bots,
    media_id  bigint NOT NULL REFERENCES media_files ON DELETE CASCADE,
    remote_id text NOT NULL,
    PRIMARY KEY (bot_id, media_id)
);
