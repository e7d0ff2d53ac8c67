-- +goose Up

-- Each translations column is an object of texts, by the codes of their languages.
ALTER TABLE topics
    ADD unlisted boolean NOT NULL DEFAULT false,
    ADD name_translations jsonb NOT NULL DEFAULT '{}',
    ADD description_translations jsonb NOT NULL DEFAULT '{}',
    ADD frequency_translations jsonb NOT NULL DEFAULT '{}';

ALTER TABLE bots ADD welcome_translations jsonb NOT NULL DEFAULT '{}';
