-- +goose Up

-- One row about the installation as a whole.
CREATE TABLE installation (
    only_row        boolean PRIMARY KEY DEFAULT true CONSTRAINT installation_one_row CHECK (only_row),
    -- The key of chats' digests, encrypted under the secret key. Only that key opens it,
    -- so it is also the secret key's fingerprint. NULL until the first start.
    sealed_chat_key bytea,

    -- Where the data was last seen. A copy brings these along, and they no longer fit.
    -- The identity is NULL until the first start.
    identity        text,
    timeline        text NOT NULL DEFAULT '',
    directory       text NOT NULL DEFAULT '',
    -- Every replica had confirmed each commit, so a failover loses nothing.
    synchronous     boolean NOT NULL DEFAULT false,

    -- Drawn at the first start, and each time the installation goes live.
    term            uuid,
    -- Counts up while Sluice runs. A process that remembers more knows that data was lost.
    pulse           bigint NOT NULL DEFAULT 0,
    pulsed_at       timestamptz NOT NULL DEFAULT clock_timestamp(),

    standby_since   timestamptz,
    standby_cause   text NOT NULL DEFAULT '',
    -- On standby, the last moment that the data knows of.
    data_as_of      timestamptz,
    CONSTRAINT installation_standby_has_cause CHECK ((standby_since IS NULL) = (standby_cause = ''))
) WITH (fillfactor = 20);
INSERT INTO installation DEFAULT VALUES;

-- +goose StatementBegin
-- The table's own OID tells when a dump was loaded over the database that it came from.
CREATE FUNCTION database_identity() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN concat_ws('/', (pg_control_system()).system_identifier,
        (SELECT oid FROM pg_database WHERE datname = current_database()), 'installation'::regclass::oid);
END $$;

-- From the name of the present WAL file: the control file learns of a promotion only at the next checkpoint.
CREATE FUNCTION database_timeline() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN CASE WHEN pg_is_in_recovery() THEN 'replica' ELSE left(pg_walfile_name(pg_current_wal_lsn()), 8) END;
END $$;

CREATE FUNCTION installation_is_live() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RETURN (
        SELECT standby_since IS NULL AND (identity IS NULL OR identity = database_identity() AND timeline = database_timeline())
        FROM installation WHERE only_row);
END $$;
-- +goose StatementEnd

-- A restore used to leave these waiting, and a resume sent them a second time.
UPDATE deliveries SET status = 'unknown', reason = 'restored', detail = '', may_have_arrived = true, changed_at = clock_timestamp()
WHERE kind = 'copy' AND status IN ('pending', 'retry')
    AND broadcast_id IN (SELECT id FROM broadcasts WHERE status = 'paused' AND stop_cause = 'restored');

-- The digests so far are plain hashes. A migration has no key, so the first start keys them.
ALTER TABLE erased_chats ADD keyed boolean NOT NULL DEFAULT false;
ALTER TABLE erased_chats ALTER keyed SET DEFAULT true;
