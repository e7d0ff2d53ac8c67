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
CREATE INDEX audit_entries_by_time ON audit_entries (at);

CREATE TABLE users (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    username        text NOT NULL CONSTRAINT users_username_unique UNIQUE,
    password_hash   text NOT NULL,
    role            text NOT NULL CONSTRAINT users_role_known CHECK (role IN ('support', 'operator', 'admin')),
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_sign_in_at timestamptz
);

-- Sessions, set-up links and API tokens keep only the SHA-256 of their secret.
CREATE TABLE sessions (
    secret_hash bytea PRIMARY KEY,
    user_id     bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

CREATE TABLE setup_links (
    secret_hash bytea PRIMARY KEY,
    expires_at  timestamptz NOT NULL
);

-- A token outlives its maker, so user_id has no foreign key.
CREATE TABLE api_tokens (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text NOT NULL,
    secret_hash  bytea NOT NULL UNIQUE,
    hint         text NOT NULL,
    role         text NOT NULL CONSTRAINT api_tokens_role_known CHECK (role IN ('support', 'operator', 'admin')),
    bot_id       bigint,
    user_id      bigint,
    created_by   text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at   timestamptz,
    last_used_at timestamptz,
    revoked_at   timestamptz
);

-- Usernames are hashed here: people do type their password into that field.
CREATE TABLE password_attempts (
    username_hash bytea NOT NULL,
    address       text NOT NULL,
    at            timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX password_attempts_by_username ON password_attempts (username_hash);
CREATE INDEX password_attempts_by_address ON password_attempts (address);
CREATE INDEX password_attempts_by_time ON password_attempts (at);
