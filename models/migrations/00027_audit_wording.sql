-- +goose Up

-- The summary's format and arguments, so that it can be shown in another language.
-- It is json because jsonb refuses a NUL, which a quoted argument may hold.
ALTER TABLE audit_entries ADD COLUMN wording json;
