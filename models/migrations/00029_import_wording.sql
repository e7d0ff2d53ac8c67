-- +goose Up

-- The format and arguments of imports.error and import_rejections.reason, so that they can be shown in another language.
ALTER TABLE imports ADD COLUMN error_wording json;
ALTER TABLE import_rejections ADD COLUMN wording jsonb;
