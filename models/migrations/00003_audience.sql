-- +goose Up

-- The large tables have no foreign keys: PostgreSQL checks them row by row,
-- which nearly doubles the time of an import.
CREATE TABLE subscribers (
    -- The audience is copied in order of id, which survives a change of chat id.
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id      bigint NOT NULL,
    chat_id     bigint NOT NULL,
    -- Empty until Telegram has said; the sign of the chat id then stands in.
    chat_type   text NOT NULL DEFAULT '',
    first_name  text NOT NULL DEFAULT '',
    last_name   text NOT NULL DEFAULT '',
    username    text NOT NULL DEFAULT '',
    language    text NOT NULL DEFAULT '',
    -- The language is only that of the person's Telegram app, and follows it.
    language_inferred boolean NOT NULL DEFAULT false,
    timezone    text NOT NULL DEFAULT '',
    -- Empty follows the bot's default; 'off' overrides it.
    quiet_hours text NOT NULL DEFAULT '',
    attributes  jsonb NOT NULL DEFAULT '{}',
    -- When each thing was last chosen, so that an import or an older update leaves it alone.
    choices     jsonb NOT NULL DEFAULT '{}',
    reach       text NOT NULL DEFAULT 'ok' CONSTRAINT subscribers_reach_known CHECK (reach IN ('ok', 'blocked', 'unreachable')),
    -- When reach last went back to 'ok'. Broadcasts launched earlier leave the chat out.
    restored_at timestamptz,
    -- When the chat last wrote to the bot.
    wrote_at    timestamptz,
    created_at  timestamptz NOT NULL DEFAULT statement_timestamp(),
    CONSTRAINT subscribers_chat_unique UNIQUE (bot_id, chat_id)
);
-- The condition keeps this index to queries that name an id. Otherwise the planner,
-- taking a new bot to have one row, would walk it to find a chat.
CREATE INDEX subscribers_by_bot ON subscribers (bot_id, id) WHERE id IS NOT NULL;
-- Search is by prefix, which needs no extension and keeps imports quick.
CREATE INDEX subscribers_by_name ON subscribers ((lower(first_name || ' ' || last_name) COLLATE "C"));
CREATE INDEX subscribers_by_last_name ON subscribers ((lower(last_name) COLLATE "C")) WHERE last_name <> '';
CREATE INDEX subscribers_by_username ON subscribers ((lower(username) COLLATE "C")) WHERE username <> '';
CREATE INDEX subscribers_out_of_reach ON subscribers (bot_id, reach, id) WHERE reach <> 'ok';
CREATE INDEX subscribers_who_wrote ON subscribers (bot_id, wrote_at) WHERE wrote_at IS NOT NULL;

-- A row that is not active is an opt-out, and is kept so that imports respect it.
CREATE TABLE subscriptions (
    topic_id      bigint NOT NULL,
    subscriber_id bigint NOT NULL,
    active        boolean NOT NULL,
    -- When active last changed, by the database's clock.
    since         timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (topic_id, subscriber_id)
);

-- Appended to, never changed: the record of consent, and of what a chat was like at any moment.
CREATE TABLE subscriber_events (
    subscriber_id bigint NOT NULL,
    id            bigint GENERATED ALWAYS AS IDENTITY,
    at            timestamptz NOT NULL DEFAULT clock_timestamp(),
    topic_id      bigint,
    -- An import's consent note is kept once, on the import.
    import_id     bigint,
    kind          text NOT NULL,
    source        text NOT NULL,
    note          text NOT NULL DEFAULT '',
    -- For a change: the language, chat type and attributes that it replaced.
    before        jsonb,
    PRIMARY KEY (subscriber_id, id)
);
CREATE INDEX subscriber_events_by_topic ON subscriber_events (topic_id, at, kind) WHERE topic_id IS NOT NULL;

-- Groups that became supergroups. Deliveries follow the move when claimed.
CREATE TABLE chat_moves (
    bot_id      bigint NOT NULL,
    old_chat_id bigint NOT NULL,
    new_chat_id bigint NOT NULL,
    PRIMARY KEY (bot_id, old_chat_id)
);
CREATE INDEX chat_moves_by_new_id ON chat_moves (new_chat_id, bot_id);

-- All that is left of an erased person: enough to recognise the id in a later import.
CREATE TABLE erased_chats (
    bot_id bigint NOT NULL,
    digest bytea NOT NULL,
    PRIMARY KEY (bot_id, digest)
);

CREATE TABLE updates (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id      bigint NOT NULL,
    update_id   bigint NOT NULL,
    chat_id     bigint NOT NULL,
    sent_at     timestamptz NOT NULL,
    received_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Only an update that could not be applied keeps its text.
    error       text,
    payload     text,
    CONSTRAINT updates_stored_once UNIQUE (bot_id, update_id)
);
CREATE INDEX updates_failed ON updates (bot_id, id) WHERE error IS NOT NULL;

CREATE TABLE segments (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id     bigint NOT NULL REFERENCES bots,
    name       text NOT NULL,
    definition jsonb NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CONSTRAINT segments_name_unique UNIQUE (bot_id, name)
);

CREATE TABLE blobs (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    size       bigint NOT NULL DEFAULT 0,
    -- False until a record refers to it. An upload that broke off stays so, and is swept.
    kept       boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE blob_chunks (
    blob_id bigint NOT NULL REFERENCES blobs ON DELETE CASCADE,
    number  integer NOT NULL,
    data    bytea NOT NULL,
    PRIMARY KEY (blob_id, number)
);
-- Media and workbooks are compressed already, and the rest is short-lived.
ALTER TABLE blob_chunks ALTER data SET STORAGE EXTERNAL;

CREATE TABLE imports (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id       bigint NOT NULL REFERENCES bots,
    topic_id     bigint NOT NULL,
    consent      text NOT NULL,
    file_name    text NOT NULL,
    -- The file is deleted when the import ends.
    blob_id      bigint,
    status       text NOT NULL CONSTRAINT imports_status_known CHECK (status IN ('draft', 'checking', 'checked', 'running', 'done', 'failed')),
    layout       jsonb NOT NULL,
    -- Raised each time the file is read afresh. With rows_read, it fences a step.
    pass         integer NOT NULL DEFAULT 0,
    rows_read    bigint NOT NULL DEFAULT 0,
    -- The rows that a dry run counted, or zero.
    rows_total   bigint NOT NULL DEFAULT 0,
    percent      integer NOT NULL DEFAULT 0,
    imported     bigint NOT NULL DEFAULT 0,
    rejected     bigint NOT NULL DEFAULT 0,
    subscribed   bigint NOT NULL DEFAULT 0,
    opted_out    bigint NOT NULL DEFAULT 0,
    error        text NOT NULL DEFAULT '',
    worker       text NOT NULL DEFAULT '',
    leased_until timestamptz NOT NULL DEFAULT '-infinity',
    created_by   text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    finished_at  timestamptz
);
CREATE INDEX imports_unfinished ON imports (id) WHERE status NOT IN ('done', 'failed');

CREATE TABLE import_rejections (
    import_id bigint NOT NULL,
    pass      integer NOT NULL,
    line      bigint NOT NULL,
    value     text NOT NULL,
    reason    text NOT NULL,
    PRIMARY KEY (import_id, pass, line)
);
