-- +goose Up

-- A sheet is written unseen, and counts from the moment that a broadcast points at it.
CREATE TABLE sheets (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    bot_id       bigint NOT NULL REFERENCES bots,
    file_name    text NOT NULL DEFAULT '',
    -- Of the file and the answers that it was read with.
    digest       text NOT NULL DEFAULT '',
    reading      jsonb NOT NULL DEFAULT '{}',
    columns      jsonb NOT NULL DEFAULT '[]',
    rows         bigint NOT NULL DEFAULT 0,
    attached_by  text NOT NULL DEFAULT '',
    attached_at  timestamptz,
    -- NULL while the sheet is attached. Once it has passed, the sheet was discarded or its upload broke off.
    leased_until timestamptz,
    -- Set when retention begins to remove the rows.
    pruned       boolean NOT NULL DEFAULT false
);

-- Each data row of the file. There is no foreign key, whose check would double the time of an upload.
CREATE TABLE sheet_rows (
    sheet_id bigint NOT NULL,
    line     bigint NOT NULL,
    chat_id  bigint,
    -- Why the file itself rules the row out. Empty for a good row.
    omission text NOT NULL DEFAULT '' CONSTRAINT sheet_rows_omission_known
        CHECK (omission IN ('', 'bad_id', 'hidden', 'erased', 'left', 'repeated', 'conflicting')),
    -- Values by the names of their columns.
    cells    jsonb,
    -- What is wrong with a bad id, in words that quote nobody.
    detail   json,
    PRIMARY KEY (sheet_id, line),
    CONSTRAINT sheet_rows_good_has_cells CHECK (omission <> '' OR (cells IS NOT NULL AND chat_id IS NOT NULL))
);
CREATE UNIQUE INDEX sheet_rows_good ON sheet_rows (sheet_id, chat_id) WHERE omission = '';
CREATE INDEX sheet_rows_omitted ON sheet_rows (sheet_id, chat_id) WHERE omission <> '';

-- The row of the sheet that fills a preview.
ALTER TABLE deliveries ADD sheet_line integer;

ALTER TABLE broadcasts
    ADD sheet_id bigint REFERENCES sheets,
    -- Set on a draft that was meant for a sheet and has none, so that it cannot go to the whole topic unasked.
    ADD awaits_sheet boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX broadcasts_by_sheet ON broadcasts (sheet_id) WHERE sheet_id IS NOT NULL;
