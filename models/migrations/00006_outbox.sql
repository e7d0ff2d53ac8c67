-- +goose Up

-- One row per bot, rewritten by every claim: keep it narrow.
CREATE TABLE lanes (
    bot_id           bigint PRIMARY KEY REFERENCES bots ON DELETE CASCADE,
    not_before       timestamptz NOT NULL DEFAULT 'epoch',
    -- When the next permit is earned, for any message and for an unpaid one.
    next_slot        timestamptz NOT NULL DEFAULT 'epoch',
    next_free_slot   timestamptz NOT NULL DEFAULT 'epoch',
    -- The share of the full pace that was last refused, and the end of that wait.
    refused_share    double precision NOT NULL DEFAULT 1,
    recovering_since timestamptz NOT NULL DEFAULT 'epoch',
    -- The broadcast that was served last.
    turn             bigint NOT NULL DEFAULT 0,
    -- The breaker: results in a row that were no real answer, and its probing.
    strikes          integer NOT NULL DEFAULT 0,
    probes           integer NOT NULL DEFAULT 0,
    probe_at         timestamptz NOT NULL DEFAULT 'epoch',
    probe_passed     boolean NOT NULL DEFAULT false,
    -- The lane is held while this equals the bot's token_revision.
    refused_revision integer NOT NULL DEFAULT 0
) WITH (fillfactor = 20);

-- +goose StatementBegin
CREATE FUNCTION open_lane() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO lanes (bot_id) VALUES (NEW.id);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER bots_open_lane AFTER INSERT ON bots FOR EACH ROW EXECUTE FUNCTION open_lane();

CREATE TABLE flood_waits (
    bot_id     bigint NOT NULL REFERENCES bots ON DELETE CASCADE,
    started_at timestamptz NOT NULL,
    ends_at    timestamptz NOT NULL,
    PRIMARY KEY (bot_id, started_at)
);

-- What the claim and the settle count for a broadcast, under the lane's lock.
-- Apart from broadcasts, so that they never wait for a chore or an operator.
CREATE TABLE meters (
    broadcast_id  bigint PRIMARY KEY REFERENCES broadcasts ON DELETE CASCADE,
    next_slot     timestamptz NOT NULL DEFAULT 'epoch',
    -- Recipients that the canary may still start; NULL when there is none.
    canary_left   bigint,
    -- Paid messages that have cost Stars, or may yet.
    paid_messages bigint NOT NULL DEFAULT 0,
    refusals      integer NOT NULL DEFAULT 0
) WITH (fillfactor = 20);

-- Chats written to a moment ago. Unlogged: a crash outlasts every rest.
CREATE UNLOGGED TABLE chat_rests (
    bot_id  bigint NOT NULL,
    chat_id bigint NOT NULL,
    until   timestamptz NOT NULL,
    PRIMARY KEY (bot_id, chat_id)
);

-- No foreign keys: they are checked row by row, a million times a launch.
CREATE TABLE deliveries (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id           bigint NOT NULL,
    chat_id          bigint NOT NULL,
    broadcast_id     bigint,
    -- The copy that an edit or a deletion acts on.
    copy_id          bigint,
    -- 0: replies, previews, direct messages and alerts. 1: edits and deletions.
    -- Then two for each broadcast: copies in turn, and copies that go ahead.
    queue            bigint NOT NULL GENERATED ALWAYS AS (CASE
        WHEN kind = 'copy' THEN broadcast_id * 2 + ahead::integer
        WHEN kind IN ('edit', 'delete') THEN 1
        ELSE 0 END) STORED,
    due_at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at       timestamptz,
    -- The fence: a result counts only for the claim that it belongs to.
    claimed_at       timestamptz,
    lease_until      timestamptz,
    -- The first failure, on a clock that stands still in pauses and quiet hours.
    failing_since    timestamptz,
    -- When the status last changed.
    changed_at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    version          integer NOT NULL DEFAULT 0,
    refused_version  integer NOT NULL DEFAULT 0,
    attempts         smallint NOT NULL DEFAULT 0,
    floods           smallint NOT NULL DEFAULT 0,
    ahead            boolean NOT NULL DEFAULT false,
    may_have_arrived boolean NOT NULL DEFAULT false,
    kind             text NOT NULL CONSTRAINT deliveries_kind_known
        CHECK (kind IN ('copy', 'preview', 'reply', 'direct', 'alert', 'edit', 'delete')),
    status           text NOT NULL DEFAULT 'pending' CONSTRAINT deliveries_status_known
        CHECK (status IN ('pending', 'sending', 'retry', 'sent', 'failed', 'unknown', 'held', 'unsubscribed', 'expired', 'cancelled')),
    reason           text NOT NULL DEFAULT '',
    -- Telegram's words with numbers removed, so that equal failures group.
    detail           text NOT NULL DEFAULT '',
    -- The recipient's language when claimed; for a preview, the variant's.
    language         text NOT NULL DEFAULT '',
    key              text,
    message          jsonb,
    message_ids      jsonb,
    CONSTRAINT deliveries_sending_leased CHECK ((status = 'sending') = (lease_until IS NOT NULL)),
    CONSTRAINT deliveries_have_content CHECK ((broadcast_id IS NULL) = (message IS NOT NULL))
) WITH (autovacuum_vacuum_scale_factor = 0.05);

CREATE UNIQUE INDEX deliveries_one_copy ON deliveries (broadcast_id, chat_id) WHERE kind = 'copy';
CREATE UNIQUE INDEX deliveries_one_amendment ON deliveries (copy_id, version) WHERE copy_id IS NOT NULL;
CREATE UNIQUE INDEX deliveries_one_letter ON deliveries (bot_id, key) WHERE key IS NOT NULL;
CREATE INDEX deliveries_due ON deliveries (bot_id, queue, due_at, id) WHERE status IN ('pending', 'retry');
CREATE INDEX deliveries_leased ON deliveries (lease_until) WHERE status = 'sending';
CREATE INDEX deliveries_troubled ON deliveries (broadcast_id, status, chat_id)
    WHERE status IN ('retry', 'failed', 'unknown', 'held', 'unsubscribed');
CREATE INDEX deliveries_previews ON deliveries (broadcast_id, version) WHERE kind = 'preview';
CREATE INDEX deliveries_amendments ON deliveries (broadcast_id, id) WHERE copy_id IS NOT NULL;
CREATE INDEX deliveries_by_chat ON deliveries (bot_id, chat_id) WHERE kind <> 'copy';

-- Every call that did not plainly succeed.
CREATE TABLE attempts (
    delivery_id bigint NOT NULL,
    claimed_at  timestamptz NOT NULL,
    reason      text NOT NULL,
    http_status integer NOT NULL DEFAULT 0,
    error_code  bigint NOT NULL DEFAULT 0,
    description text NOT NULL DEFAULT '',
    retry_after bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (delivery_id, claimed_at)
);
