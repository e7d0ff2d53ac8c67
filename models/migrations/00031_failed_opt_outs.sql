-- +goose Up

-- When an update last asked to leave and could not be applied, until an admin chooses to go on.
ALTER TABLE bots ADD opt_out_failed_at timestamptz;
