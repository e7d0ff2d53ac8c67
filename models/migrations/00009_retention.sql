-- +goose Up

-- Only deliveries without a broadcast have a message. No other query says so,
-- which keeps the planner from choosing this index for the claim.
CREATE INDEX deliveries_letters_by_age ON deliveries (changed_at) WHERE message IS NOT NULL;
CREATE INDEX updates_by_age ON updates (bot_id, received_at);
