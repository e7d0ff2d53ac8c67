-- +goose Up

ALTER TABLE lanes
    DROP COLUMN refused_share,
    DROP COLUMN recovering_since,
    -- What the lane has learned of Telegram's limits, and what its pace has lately gone to.
    -- Only Go reads it, at every claim, so it is kept as text and not as jsonb.
    ADD COLUMN pacing json NOT NULL DEFAULT '{}';
