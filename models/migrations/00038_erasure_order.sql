-- +goose Up

-- An erased chat has no row to hold its choices, and a time alone cannot place an update that arrives out of order.
ALTER TABLE erased_chats
    -- The bot's highest update id that is known to have come before the erasure, whoever sent it.
    ADD last_update_id bigint NOT NULL DEFAULT 0,
    -- When the person last opted out since, in the form of subscribers.choices.
    ADD opt_out jsonb;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION journal_erasure() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO journal_entries (at, kind, subject, digest, stamp)
    SELECT NEW.erased_at, 'erased', row_mark(b.id, b.created_at), NEW.digest, jsonb_build_object('after', NEW.last_update_id)::text
    FROM bots b WHERE b.id = NEW.bot_id AND (NEW.erased_at, NEW.last_update_id) IS DISTINCT FROM (OLD.erased_at, OLD.last_update_id)
    UNION ALL
    SELECT to_timestamp((NEW.opt_out ->> 'date')::bigint) + COALESCE((NEW.opt_out ->> 'micro')::bigint, 0) * interval '1 microsecond',
        'left', row_mark(b.id, b.created_at), NEW.digest, NEW.opt_out::text
    FROM bots b WHERE b.id = NEW.bot_id AND NEW.opt_out IS DISTINCT FROM OLD.opt_out;
    RETURN NULL;
END $$;
-- +goose StatementEnd
