-- +goose Up

ALTER TABLE imports
    ADD mode text NOT NULL DEFAULT 'add' CONSTRAINT imports_mode_known CHECK (mode IN ('add', 'opt_out')),
    ALTER topic_id DROP NOT NULL,
    ADD CONSTRAINT imports_add_to_a_topic CHECK (topic_id IS NOT NULL OR mode <> 'add'),
    ADD removed bigint NOT NULL DEFAULT 0,
    -- An erasure has replaced the file with a copy of its rows, less the person's.
    ADD copied boolean NOT NULL DEFAULT false;
