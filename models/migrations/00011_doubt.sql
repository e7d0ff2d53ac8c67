-- +goose Up

ALTER TABLE broadcasts ALTER strict SET DEFAULT true;
UPDATE broadcasts SET strict = true WHERE status NOT IN ('completed', 'cancelled');

-- A copy goes by its broadcast's strict; every other delivery, by this one.
ALTER TABLE deliveries ADD strict boolean NOT NULL DEFAULT true;

-- These wait for a retry after a server error. A row that a person chose to
-- send again has no failing_since, and keeps its place.
UPDATE deliveries
SET status = 'unknown', reason = 'server_error', detail = CASE WHEN reason = 'server_error' THEN detail ELSE '' END,
    changed_at = clock_timestamp()
WHERE status IN ('pending', 'retry') AND may_have_arrived AND failing_since IS NOT NULL AND kind NOT IN ('edit', 'delete');

ALTER TABLE lanes
    -- Why the lane is held, while it is.
    ADD hold_reason       text NOT NULL DEFAULT 'token_refused',
    -- The breaker's trials that were left in doubt, since it tripped.
    ADD lost_trials       integer NOT NULL DEFAULT 0,
    -- The next one goes no sooner.
    ADD trial_at          timestamptz NOT NULL DEFAULT 'epoch',
    -- Rests in a row after floods that named no wait, and when the last began.
    ADD unclear_floods    integer NOT NULL DEFAULT 0,
    ADD unclear_flood_at  timestamptz NOT NULL DEFAULT 'epoch';
