-- +goose Up

CREATE TABLE bots (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    telegram_id    bigint NOT NULL,
    username       text NOT NULL,
    name           text NOT NULL DEFAULT '',
    sealed_token   bytea NOT NULL,
    -- Raised each time an admin sets the token, which lifts a hold on the lane.
    token_revision integer NOT NULL DEFAULT 1,
    rate           integer NOT NULL DEFAULT 30,
    paid           boolean NOT NULL DEFAULT false,
    -- Messages a second left to the team's own program.
    reserved_rate  integer NOT NULL DEFAULT 0,
    updates        text NOT NULL CONSTRAINT bots_updates_known CHECK (updates IN ('poll', 'webhook', 'off')),
    sandbox        boolean NOT NULL DEFAULT false,
    timezone       text NOT NULL DEFAULT 'UTC',
    quiet_hours    text NOT NULL DEFAULT '',
    -- A broadcast to more recipients than this needs a second person's approval.
    approval_above integer,
    -- Telegram HTML; empty means the built-in greeting.
    welcome_text   text NOT NULL DEFAULT '',
    -- The webhook that Sluice set, and the SHA-256 of its secret header.
    webhook_url    text NOT NULL DEFAULT '',
    webhook_digest bytea,
    -- Another program's webhook that an admin told Sluice to replace.
    former_webhook text NOT NULL DEFAULT '',
    -- Why polling fails, and since when; empty while it works.
    intake_fault   text NOT NULL DEFAULT '',
    intake_detail  text NOT NULL DEFAULT '',
    intake_since   timestamptz,
    created_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The simulator's ids mean nothing to Telegram, so they may repeat a real one.
    CONSTRAINT bots_connected_once UNIQUE (telegram_id, sandbox),
    CONSTRAINT bots_rate_allowed CHECK (rate BETWEEN 1 AND CASE WHEN paid THEN 1000 ELSE 30 END)
);

CREATE TABLE topics (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id      bigint NOT NULL REFERENCES bots,
    key         text NOT NULL,
    name        text NOT NULL,
    description text NOT NULL DEFAULT '',
    frequency   text NOT NULL DEFAULT '',
    CONSTRAINT topics_key_unique UNIQUE (bot_id, key)
);

CREATE TABLE test_accounts (
    bot_id  bigint NOT NULL REFERENCES bots,
    chat_id bigint NOT NULL,
    PRIMARY KEY (bot_id, chat_id)
);
