-- +goose Up

ALTER TABLE imports
    ADD skipped bigint NOT NULL DEFAULT 0,
    ADD hidden  bigint NOT NULL DEFAULT 0,
    ADD noted   bigint NOT NULL DEFAULT 0,
    ADD changed bigint NOT NULL DEFAULT 0;

-- The table now tells of every row that did not plainly go in.
ALTER TABLE import_rejections
    ADD kind text NOT NULL DEFAULT 'rejected' CONSTRAINT import_rejections_kind_known CHECK (kind IN ('rejected', 'skipped', 'noted', 'changed')),
    ADD cells jsonb,
    DROP CONSTRAINT import_rejections_pkey,
    ADD PRIMARY KEY (import_id, pass, kind, line);

UPDATE imports SET layout = layout || jsonb_build_object(
    'format', CASE WHEN layout ->> 'separator' = '' THEN 'xlsx' ELSE 'text' END,
    'header_line', CASE WHEN jsonb_path_exists(layout, '$.columns[*] ? (@.heading != "")') THEN layout -> 'skip_lines' ELSE '0' END);

-- Title lines now count as rows, so a pass that is under way has lost its place. To begin again changes no subscriber.
UPDATE imports SET pass = pass + 1, rows_read = 0, rows_total = 0, percent = 0, imported = 0, rejected = 0, subscribed = 0, opted_out = 0, removed = 0
WHERE status IN ('checking', 'running');
