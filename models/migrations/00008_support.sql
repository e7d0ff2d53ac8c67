-- +goose Up

-- Who is told what, and through which bot.
CREATE TABLE alert_rules (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    chat_id      bigint NOT NULL,
    via_bot_id   bigint NOT NULL REFERENCES bots ON DELETE CASCADE,
    -- NULL means every bot.
    about_bot_id bigint REFERENCES bots ON DELETE CASCADE,
    events       jsonb NOT NULL
);
CREATE UNIQUE INDEX alert_rules_once ON alert_rules (chat_id, via_bot_id, COALESCE(about_bot_id, 0));

-- What has been told. A row lasts as long as its cause, so a cause that comes back is told again.
CREATE TABLE alerts_raised (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cause text NOT NULL UNIQUE
);

CREATE INDEX audit_entries_to_alert ON audit_entries (at)
    WHERE action IN ('broadcast.complete', 'broadcast.halt', 'broadcast.auto_pause', 'broadcast.request_approval');

-- For the unsubscribes and blocks that followed a broadcast.
CREATE INDEX subscriber_events_departures ON subscriber_events (at) INCLUDE (subscriber_id, topic_id, kind)
    WHERE kind IN ('unsubscribed', 'blocked');

-- For the copies that a correction or a recall could not change.
CREATE INDEX deliveries_unamended ON deliveries (broadcast_id, version, id)
    WHERE copy_id IS NOT NULL AND status IN ('failed', 'held');
