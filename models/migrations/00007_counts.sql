-- +goose Up

-- The triggers only append here, so transactions never wait for each other's
-- counts. A chore folds these rows into delivery_counts and pace_samples.
CREATE TABLE count_changes (
    broadcast_id bigint NOT NULL,
    at           timestamptz NOT NULL DEFAULT clock_timestamp(),
    n            bigint NOT NULL,
    version      integer NOT NULL,
    kind         text NOT NULL,
    status       text NOT NULL,
    reason       text NOT NULL,
    detail       text NOT NULL,
    language     text NOT NULL
) WITH (vacuum_truncate = false);

CREATE TABLE delivery_counts (
    broadcast_id bigint NOT NULL,
    n            bigint NOT NULL,
    version      integer NOT NULL,
    kind         text NOT NULL,
    status       text NOT NULL,
    reason       text NOT NULL,
    detail       text NOT NULL,
    language     text NOT NULL,
    PRIMARY KEY (broadcast_id, kind, status, version, language, reason, detail)
) WITH (fillfactor = 50);
CREATE INDEX delivery_counts_to_review ON delivery_counts (broadcast_id) WHERE status IN ('unknown', 'held');

-- Summing n here gives the number of deliveries, exactly, in any snapshot.
-- Deleting deliveries changes nothing, so totals outlive pruned rows.
CREATE VIEW tallies AS
    SELECT broadcast_id, kind, status, version, language, reason, detail, n FROM delivery_counts
    UNION ALL
    SELECT broadcast_id, kind, status, version, language, reason, detail, n FROM count_changes;

-- Copies sent in each second.
CREATE TABLE pace_samples (
    broadcast_id bigint NOT NULL,
    at           timestamptz NOT NULL,
    sent         bigint NOT NULL,
    PRIMARY KEY (broadcast_id, at)
);

-- +goose StatementBegin
CREATE FUNCTION count_new_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO count_changes (broadcast_id, kind, status, version, language, reason, detail, n)
    SELECT broadcast_id, kind, status, version, language, reason, detail, count(*)
    FROM new_rows
    WHERE broadcast_id IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7;
    RETURN NULL;
END $$;

CREATE FUNCTION count_changed_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO count_changes (broadcast_id, kind, status, version, language, reason, detail, n)
    SELECT broadcast_id, kind, status, version, language, reason, detail, sum(n)
    FROM (
        SELECT broadcast_id, kind, status, version, language, reason, detail, 1 AS n FROM new_rows
        UNION ALL
        SELECT broadcast_id, kind, status, version, language, reason, detail, -1 FROM old_rows
    ) AS changes
    WHERE broadcast_id IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7
    HAVING sum(n) <> 0;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER deliveries_count_new AFTER INSERT ON deliveries
    REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION count_new_deliveries();
CREATE TRIGGER deliveries_count_changed AFTER UPDATE ON deliveries
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION count_changed_deliveries();
