-- +goose Up

-- The scheduled moment that a copy belongs to. It tells whether the chat has changed its zone since.
ALTER TABLE deliveries ADD turn_at timestamptz;

-- For a schedule at a local time: when its first wave was last worked out, and when to do so again.
ALTER TABLE broadcasts
    ADD waves_counted_at timestamptz,
    ADD waves_recount_at timestamptz NOT NULL DEFAULT 'epoch';

-- Copies whose chat's zone or quiet hours have changed. A chore gives them new due times, and removes the row.
CREATE TABLE retimings (
    broadcast_id bigint NOT NULL,
    -- Those of every subscriber from this id on, or of this one alone.
    onward       boolean NOT NULL,
    id           bigint GENERATED ALWAYS AS IDENTITY,
    position     bigint NOT NULL,
    PRIMARY KEY (broadcast_id, onward, id)
);

-- Triggers, so that no way of changing a clock can forget to. They include a broadcast
-- that is still scheduled, since it may start before the change commits. They wake the chore as models.Notify would.
-- +goose StatementBegin
CREATE FUNCTION retime_subscriber() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO retimings (broadcast_id, onward, position)
    SELECT id, false, NEW.id FROM broadcasts WHERE bot_id = NEW.bot_id AND status <> 'draft' AND finished_at IS NULL;
    IF FOUND THEN
        PERFORM pg_notify('sluice', 'chore ' || NEW.bot_id);
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION retime_bot() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO retimings (broadcast_id, onward, position)
    SELECT id, true, 0 FROM broadcasts WHERE bot_id = NEW.id AND status <> 'draft' AND finished_at IS NULL;
    IF FOUND THEN
        PERFORM pg_notify('sluice', 'chore ' || NEW.id);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER retime AFTER UPDATE OF timezone, quiet_hours ON subscribers
    FOR EACH ROW WHEN (NEW.timezone <> OLD.timezone OR NEW.quiet_hours <> OLD.quiet_hours) EXECUTE FUNCTION retime_subscriber();
CREATE TRIGGER retime AFTER UPDATE OF timezone, quiet_hours ON bots
    FOR EACH ROW WHEN (NEW.timezone <> OLD.timezone OR NEW.quiet_hours <> OLD.quiet_hours) EXECUTE FUNCTION retime_bot();
