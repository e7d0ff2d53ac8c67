-- +goose Up

-- What a sending process last found to hold a bot's lane back. Apart from lanes, so that
-- reporting never waits for a lane's lock. Unlogged: a row matters for seconds.
CREATE UNLOGGED TABLE lane_drags (
    bot_id  bigint PRIMARY KEY,
    drag    text NOT NULL,
    seen_at timestamptz NOT NULL
);

-- When the broadcast was launched or last resumed.
ALTER TABLE meters ADD COLUMN started_at timestamptz NOT NULL DEFAULT now();
