-- +goose Up

CREATE TABLE broadcasts (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id           bigint NOT NULL REFERENCES bots,
    name             text NOT NULL,
    -- 'preparing' is not stored: it is 'running' while copy_cursor is set.
    status           text NOT NULL CONSTRAINT broadcasts_status_known
        CHECK (status IN ('draft', 'scheduled', 'running', 'paused', 'halted', 'completed', 'cancelled')),
    topic_id         bigint NOT NULL REFERENCES topics,
    audience         jsonb NOT NULL,
    author           text NOT NULL,
    created_at       timestamptz NOT NULL DEFAULT clock_timestamp(),

    -- Raised by each change of the name, the audience or the options of a draft.
    revision         integer NOT NULL DEFAULT 1,
    -- The newest version, and the confirmed one that goes out. Zero is none.
    version          integer NOT NULL DEFAULT 0,
    sending_version  integer NOT NULL DEFAULT 0,

    paid             boolean NOT NULL DEFAULT false,
    stars_cap        bigint NOT NULL DEFAULT 0,
    strict           boolean NOT NULL DEFAULT false,
    urgent           boolean NOT NULL DEFAULT false,
    top_speed        integer NOT NULL DEFAULT 0,
    send_first       boolean NOT NULL DEFAULT false,
    canary_count     bigint NOT NULL DEFAULT 0,
    canary_percent   integer NOT NULL DEFAULT 0,
    -- A wall-clock time and its zone; 'subscriber' stands for each one's own.
    send_at          text NOT NULL DEFAULT '',
    send_zone        text NOT NULL DEFAULT '',
    expires_at       timestamptz,

    confirmed_recipients bigint NOT NULL DEFAULT 0,
    starts_at        timestamptz,
    -- The moment as of which the audience is taken.
    launched_at      timestamptz,
    -- The last subscriber id that the copy has passed; NULL when none is under way.
    copy_cursor      bigint,
    -- Set once no copy is left to send or to close.
    finished_at      timestamptz,

    stop_cause       text NOT NULL DEFAULT '',
    stop_reason      text NOT NULL DEFAULT '',
    stop_detail      text NOT NULL DEFAULT '',
    stopped_at       timestamptz,
    -- Time spent paused or halted, which does not age a retry.
    stopped_seconds  double precision NOT NULL DEFAULT 0,

    corrected_version integer NOT NULL DEFAULT 0,
    recalled         boolean NOT NULL DEFAULT false,
    -- The last chat id that got its edit or deletion; NULL when none is owed.
    amend_cursor     bigint,
    -- Set when retention has removed some of the deliveries.
    pruned           boolean NOT NULL DEFAULT false,

    CONSTRAINT broadcasts_run_confirmed CHECK (status <> 'running' OR (sending_version > 0 AND launched_at IS NOT NULL))
);
CREATE INDEX broadcasts_by_bot ON broadcasts (bot_id, id);
CREATE INDEX broadcasts_running ON broadcasts (bot_id) WHERE status = 'running';
CREATE INDEX broadcasts_unfinished ON broadcasts (id)
    WHERE (status <> 'draft' AND finished_at IS NULL) OR amend_cursor IS NOT NULL;

CREATE TABLE approvals (
    broadcast_id bigint NOT NULL REFERENCES broadcasts ON DELETE CASCADE,
    version      integer NOT NULL,
    recipients   bigint NOT NULL,
    requester    text NOT NULL,
    -- Zero stands for whoever has the server's shell.
    requester_id bigint NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    approver     text NOT NULL DEFAULT '',
    approved_at  timestamptz,
    PRIMARY KEY (broadcast_id)
);
