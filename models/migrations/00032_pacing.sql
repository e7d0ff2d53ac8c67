-- +goose Up

ALTER TABLE lanes
    DROP COLUMN refused_share,
    DROP COLUMN recovering_since,
    -- What the lane has learned of Telegram's limits, and what its pace has lately gone to.
    -- Only Go reads it, at every claim, so it is kept as text and not as jsonb.
    ADD COLUMN pacing json NOT NULL DEFAULT '{}',
    -- What a sending process last found to hold the lane back, how long that took, and when.
    ADD COLUMN drag text NOT NULL DEFAULT '',
    ADD COLUMN drag_seconds double precision NOT NULL DEFAULT 0,
    ADD COLUMN drag_at timestamptz NOT NULL DEFAULT 'epoch';
