-- +goose Up

ALTER TABLE imports
    DROP CONSTRAINT imports_mode_known,
    ADD CONSTRAINT imports_mode_known CHECK (mode IN ('add', 'opt_out', 'update', 'mirror')),
    DROP CONSTRAINT imports_add_to_a_topic,
    ADD CONSTRAINT imports_add_to_a_topic CHECK (topic_id IS NOT NULL OR mode IN ('opt_out', 'update')),
    ADD max_removed_percent integer,
    ADD CONSTRAINT imports_mirror_has_a_limit CHECK ((mode = 'mirror') = (max_removed_percent IS NOT NULL) AND max_removed_percent BETWEEN 0 AND 100),
    -- A mirror compares and removes before it takes the rows. With removed_up_to, a subscriber's id, the stage fences those steps.
    ADD stage text NOT NULL DEFAULT 'rows' CONSTRAINT imports_stage_known CHECK (stage IN ('comparing', 'removing', 'rows')),
    ADD removed_up_to bigint NOT NULL DEFAULT 0,
    ADD removable bigint NOT NULL DEFAULT 0,
    ADD missing   bigint NOT NULL DEFAULT 0,
    ADD dropped   bigint NOT NULL DEFAULT 0,
    ADD unknown   bigint NOT NULL DEFAULT 0;

ALTER TABLE import_rejections
    DROP CONSTRAINT import_rejections_kind_known,
    ADD CONSTRAINT import_rejections_kind_known CHECK (kind IN ('rejected', 'skipped', 'noted', 'changed', 'added', 'dropped', 'unknown'));
