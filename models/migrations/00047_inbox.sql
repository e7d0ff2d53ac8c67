-- +goose Up

ALTER TABLE bots
    -- What an admin chose. Without a choice, a bot whose own program takes the updates has no inbox.
    ADD inbox_choice boolean,
    ADD inbox boolean NOT NULL GENERATED ALWAYS AS (COALESCE(inbox_choice, updates <> 'off')) STORED,
    ADD acknowledge boolean NOT NULL DEFAULT false,
    ADD acknowledgement_texts jsonb NOT NULL DEFAULT '{}';

CREATE TABLE conversations (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id          bigint NOT NULL,
    chat_id         bigint NOT NULL,
    -- Orders the lists. It is renewed when the conversation begins to wait, is closed or is reopened, and by no further message.
    place           bigint GENERATED ALWAYS AS IDENTITY,
    -- Rises with each message and each edit.
    revision        bigint NOT NULL DEFAULT 0,
    assignee_id     bigint REFERENCES users ON DELETE SET NULL,
    -- When the first message was stored that the team has neither answered nor closed.
    waiting_since   timestamptz,
    acknowledged_at timestamptz,
    -- The limit on a flood: messages stored since counted_since, and all that were not stored.
    counted_since   timestamptz NOT NULL DEFAULT clock_timestamp(),
    dropped         bigint NOT NULL DEFAULT 0,
    counted         integer NOT NULL DEFAULT 0,
    unread          boolean NOT NULL DEFAULT false,
    state           text NOT NULL DEFAULT 'open' CONSTRAINT conversations_state_known CHECK (state IN ('open', 'closed')),
    CONSTRAINT conversations_one_for_a_chat UNIQUE (bot_id, chat_id),
    CONSTRAINT conversations_closed_are_done CHECK (state = 'open' OR NOT unread AND waiting_since IS NULL)
) WITH (autovacuum_vacuum_scale_factor = 0.05);
CREATE INDEX conversations_by_state ON conversations (bot_id, state, place);
CREATE INDEX conversations_by_assignee ON conversations (bot_id, COALESCE(assignee_id, 0), state, place);
CREATE INDEX conversations_unread ON conversations (bot_id, place) WHERE unread;
CREATE INDEX conversations_waiting ON conversations (bot_id, waiting_since) WHERE waiting_since IS NOT NULL;

CREATE TABLE inbox_messages (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id       bigint NOT NULL,
    chat_id      bigint NOT NULL,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    edited_at    timestamptz,
    -- Of an incoming message: Telegram's id for it, and the broadcast that it followed.
    telegram_id  bigint,
    broadcast_id bigint,
    -- Of an answer.
    delivery_id  bigint,
    forwarded    boolean NOT NULL DEFAULT false,
    direction    text NOT NULL CONSTRAINT inbox_messages_direction_known CHECK (direction IN ('in', 'out')),
    kind         text NOT NULL DEFAULT 'text',
    text         text NOT NULL DEFAULT '',
    author       text NOT NULL DEFAULT '',
    album        text NOT NULL DEFAULT '',
    -- Telegram keeps the file. These are its id there, and its name, type and size.
    file_id      text,
    file         jsonb,
    CONSTRAINT inbox_messages_answers_are_delivered CHECK ((direction = 'out') = (delivery_id IS NOT NULL))
);
-- "+ 0" keeps the planner from walking the primary key for this order.
CREATE INDEX inbox_messages_by_chat ON inbox_messages (bot_id, chat_id, (id + 0));
CREATE INDEX inbox_messages_by_age ON inbox_messages (at);

-- Who of the team has a conversation in front of them.
CREATE TABLE conversation_visits (
    conversation_id bigint NOT NULL REFERENCES conversations ON DELETE CASCADE,
    -- An actor's user and name. A token has a name of its own, and may have no user.
    user_id         bigint NOT NULL,
    name            text NOT NULL,
    audited_at      timestamptz NOT NULL DEFAULT 'epoch',
    writing_until   timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (conversation_id, user_id, name)
);
