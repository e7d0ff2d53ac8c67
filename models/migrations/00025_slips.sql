-- +goose Up

-- The ids of the slips in a broadcast's content that someone has called intended.
ALTER TABLE broadcasts ADD COLUMN accepted_slips jsonb NOT NULL DEFAULT '[]';
