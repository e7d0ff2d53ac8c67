-- +goose Up

-- The large tables have no foreign keys: PostgreSQL checks them row by row,
-- which nearly doubles the time of an import.
CREATE TABLE subscribers (
    -- The audience is copied in order of id, which survives a change of chat id.
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id      bigint NOT NULL,
    chat_id     bigint NOT NULL,
    first_name  text NOT NULL DEFAULT '',
    last_name   text NOT NULL DEFAULT '',
    username    text NOT NULL DEFAULT '',
    language    text NOT NULL DEFAULT '',
    timezone    text NOT NULL DEFAULT '',
    -- Empty follows the bot's default; 'off' overrides it.
    quiet_hours text NOT NULL DEFAULT '',
    attributes  jsonb NOT NULL DEFAULT '{}',
    reach       text NOT NULL DEFAULT 'ok' CONSTRAINT subscribers_reach_known CHECK (reach IN ('ok', 'blocked', 'unreachable')),
    -- When reach last went back to 'ok'. Broadcasts launched earlier leave the chat out.
    restored_at timestamptz,
    CONSTRAINT subscribers_chat_unique UNIQUE (bot_id, chat_id)
);

CREATE TABLE subscriptions (
    topic_id      bigint NOT NULL,
    subscriber_id bigint NOT NULL,
    active        boolean NOT NULL,
    -- When active last changed, by the database's clock.
    since         timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (topic_id, subscriber_id)
);

-- Groups that became supergroups. Deliveries follow the move when claimed.
CREATE TABLE chat_moves (
    bot_id      bigint NOT NULL,
    old_chat_id bigint NOT NULL,
    new_chat_id bigint NOT NULL,
    PRIMARY KEY (bot_id, old_chat_id)
);
