-- +goose Up

ALTER TABLE bots
    -- Set while the bot is disconnected. Its row stays, for its history and for its return.
    ADD disconnected_at timestamptz,
    -- When Telegram was last asked whether the token works, and what the bot is called.
    ADD checked_at      timestamptz NOT NULL DEFAULT now(),
    ADD CONSTRAINT bots_disconnected_keep_no_token CHECK (disconnected_at IS NULL OR sealed_token = '');

-- The detail is empty when the bot is connected again.
CREATE TRIGGER journal_connection AFTER UPDATE OF disconnected_at ON bots
    FOR EACH ROW WHEN (NEW.disconnected_at IS DISTINCT FROM OLD.disconnected_at)
    EXECUTE FUNCTION journal_row('bot_connection', 'disconnected_at');

ALTER TABLE topics ADD archived boolean NOT NULL DEFAULT false;

ALTER TABLE password_attempts
    ADD id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The password has yet to be checked. Every other row is of a wrong one.
    ADD pending boolean NOT NULL DEFAULT false;
-- Wrong passwords from before it, for whatever username, are not held against the user.
ALTER TABLE users ADD password_set_at timestamptz;

-- The rule's latest alert. The time outlives the delivery, which retention removes.
ALTER TABLE alert_rules ADD last_delivery_id bigint, ADD last_queued_at timestamptz;

-- So far an alert named no rule. One that is older than a chat's newest rule can only be of its oldest.
UPDATE alert_rules r SET (last_delivery_id, last_queued_at) = (
    SELECT d.id, d.changed_at FROM deliveries d
    WHERE d.bot_id = r.via_bot_id AND d.kind = 'alert'
        AND d.chat_id IN (r.chat_id, (SELECT new_chat_id FROM chat_moves WHERE bot_id = r.via_bot_id AND old_chat_id = r.chat_id))
        AND (r.id = (SELECT min(id) FROM alert_rules WHERE via_bot_id = r.via_bot_id AND chat_id = r.chat_id)
            OR d.changed_at > (SELECT max(at) FROM audit_entries WHERE action = 'alert.add' AND bot_id = r.via_bot_id AND chat_id = r.chat_id))
    ORDER BY d.id + 0 DESC LIMIT 1);
