-- +goose Up

-- No foreign keys: an entry outlives the things it names.
CREATE TABLE audit_entries (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    actor        text NOT NULL,
    user_id      bigint,
    via          text NOT NULL,
    action       text NOT NULL,
    summary      text NOT NULL,
    bot_id       bigint,
    broadcast_id bigint,
    chat_id      bigint
);
CREATE INDEX audit_entries_by_broadcast ON audit_entries (broadcast_id, id) WHERE broadcast_id IS NOT NULL;
