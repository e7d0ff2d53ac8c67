-- +goose Up

ALTER TABLE bots
    -- A JSON list of the words that admins added to the built-in ones.
    ADD COLUMN stop_words jsonb NOT NULL DEFAULT '[]',
    -- Whether stop words count while another program takes the bot's updates.
    ADD COLUMN hear_forwarded_stop_words boolean NOT NULL DEFAULT false;
