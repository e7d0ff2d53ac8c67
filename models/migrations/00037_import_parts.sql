-- +goose Up

-- What the committed parts of an import's chunk did, until the chunk's own commit adds that to the import.
-- There is no foreign key: its check would wait for the chunk, which has locked the import.
CREATE TABLE import_parts (
    import_id  bigint NOT NULL,
    subscribed bigint NOT NULL,
    removed    bigint NOT NULL,
    changed    bigint NOT NULL
) WITH (vacuum_truncate = false);
