-- +goose Up

-- Each is a subscriber.Thread, or NULL for the chat itself. A copy takes
-- its subscription's when it is claimed, and a reply has its own.
ALTER TABLE subscriptions ADD thread jsonb;
ALTER TABLE deliveries ADD thread jsonb;
