-- +goose Up

-- Set with an answer, until its fate has been looked at.
ALTER TABLE conversations ADD fate_awaited boolean NOT NULL DEFAULT false;
CREATE INDEX conversations_fate_awaited ON conversations (id) WHERE fate_awaited;
