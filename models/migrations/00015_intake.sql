-- +goose Up

ALTER TABLE bots
    -- Raised when an admin saves the mode or the token. What a listener learned before that no longer counts.
    ADD intake_revision   integer NOT NULL DEFAULT 1,
    -- When the bot's updates were last known to be arriving.
    ADD heard_at          timestamptz NOT NULL DEFAULT now(),
    -- Set while a listener that has just started reads the updates that waited.
    ADD catching_up_since timestamptz,
    -- The start of a gap so long that Telegram dropped updates, until an admin chooses to go on.
    ADD lost_since        timestamptz,
    -- The date of the backup that the bot was restored from, until an admin chooses to go on.
    ADD restored_as_of    timestamptz,
    -- When an admin last chose so, and whether that choice covers the present trouble.
    ADD went_on_at        timestamptz NOT NULL DEFAULT 'epoch',
    ADD going_on          boolean NOT NULL DEFAULT false,
    -- With updates off: the bot's own program has forwarded some.
    ADD forwards          boolean NOT NULL DEFAULT false,
    -- By language: the command menu that Sluice published, and the one that it replaced.
    ADD swapped_menus     jsonb NOT NULL DEFAULT '{}';

UPDATE bots b SET forwards = true
WHERE updates = 'off' AND EXISTS (SELECT FROM updates WHERE bot_id = b.id AND received_at > now() - interval '7 days');

-- A webhook's address can hold a secret, so only its host is kept.
UPDATE bots
SET former_webhook = COALESCE(substring(former_webhook FROM '^(?:[A-Za-z]+://)?(?:[^/?#]*@)?([^/?#]*)'), '')
WHERE former_webhook <> '';
UPDATE audit_entries
SET summary = regexp_replace(summary, '(, taking over from the webhook at )(?:[A-Za-z]+://)?(?:[^/?#]*@)?([^/?#]*).*$', '\1\2')
WHERE action IN ('bot.connect', 'bot.set_updates');
