-- Made-up data, written by `make upgrade-dump`. Never edit it.

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE FUNCTION public.count_changed_deliveries() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


CREATE FUNCTION public.count_new_deliveries() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO count_changes (broadcast_id, kind, status, version, language, reason, detail, n)
    SELECT broadcast_id, kind, status, version, language, reason, detail, count(*)
    FROM new_rows
    WHERE broadcast_id IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7;
    RETURN NULL;
END $$;


CREATE FUNCTION public.open_lane() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO lanes (bot_id) VALUES (NEW.id);
    RETURN NULL;
END $$;


CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'rows of % are immutable', TG_TABLE_NAME;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.alert_rules (
    id bigint NOT NULL,
    chat_id bigint NOT NULL,
    via_bot_id bigint NOT NULL,
    about_bot_id bigint,
    events jsonb NOT NULL
);


ALTER TABLE public.alert_rules ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.alert_rules_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.alerts_raised (
    id bigint NOT NULL,
    cause text NOT NULL
);


ALTER TABLE public.alerts_raised ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.alerts_raised_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.api_tokens (
    id bigint NOT NULL,
    name text NOT NULL,
    secret_hash bytea NOT NULL,
    hint text NOT NULL,
    role text NOT NULL,
    bot_id bigint,
    user_id bigint,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    expires_at timestamp with time zone,
    last_used_at timestamp with time zone,
    revoked_at timestamp with time zone,
    CONSTRAINT api_tokens_role_known CHECK ((role = ANY (ARRAY['support'::text, 'operator'::text, 'admin'::text])))
);


ALTER TABLE public.api_tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.api_tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.approvals (
    broadcast_id bigint NOT NULL,
    version integer NOT NULL,
    recipients bigint NOT NULL,
    requester text NOT NULL,
    requester_id bigint NOT NULL,
    requested_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    approver text DEFAULT ''::text NOT NULL,
    approved_at timestamp with time zone
);


CREATE TABLE public.attempts (
    delivery_id bigint NOT NULL,
    claimed_at timestamp with time zone NOT NULL,
    reason text NOT NULL,
    http_status integer DEFAULT 0 NOT NULL,
    error_code bigint DEFAULT 0 NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    retry_after bigint DEFAULT 0 NOT NULL
);


CREATE TABLE public.audit_entries (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    actor text NOT NULL,
    user_id bigint,
    via text NOT NULL,
    action text NOT NULL,
    summary text NOT NULL,
    bot_id bigint,
    broadcast_id bigint,
    chat_id bigint
);


ALTER TABLE public.audit_entries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.blob_chunks (
    blob_id bigint NOT NULL,
    number integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY public.blob_chunks ALTER COLUMN data SET STORAGE EXTERNAL;


CREATE TABLE public.blobs (
    id bigint NOT NULL,
    size bigint DEFAULT 0 NOT NULL,
    kept boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


ALTER TABLE public.blobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.blobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.bots (
    id bigint NOT NULL,
    telegram_id bigint NOT NULL,
    username text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    sealed_token bytea NOT NULL,
    token_revision integer DEFAULT 1 NOT NULL,
    rate integer DEFAULT 30 NOT NULL,
    paid boolean DEFAULT false NOT NULL,
    reserved_rate integer DEFAULT 0 NOT NULL,
    updates text NOT NULL,
    sandbox boolean DEFAULT false NOT NULL,
    timezone text DEFAULT 'UTC'::text NOT NULL,
    quiet_hours text DEFAULT ''::text NOT NULL,
    approval_above integer,
    welcome_text text DEFAULT ''::text NOT NULL,
    webhook_url text DEFAULT ''::text NOT NULL,
    webhook_digest bytea,
    former_webhook text DEFAULT ''::text NOT NULL,
    intake_fault text DEFAULT ''::text NOT NULL,
    intake_detail text DEFAULT ''::text NOT NULL,
    intake_since timestamp with time zone,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    CONSTRAINT bots_rate_allowed CHECK (((rate >= 1) AND (rate <=
CASE
    WHEN paid THEN 1000
    ELSE 30
END))),
    CONSTRAINT bots_updates_known CHECK ((updates = ANY (ARRAY['poll'::text, 'webhook'::text, 'off'::text])))
);


ALTER TABLE public.bots ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.bots_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.broadcast_media (
    media_id bigint NOT NULL,
    broadcast_id bigint NOT NULL
);


CREATE TABLE public.broadcasts (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    name text NOT NULL,
    status text NOT NULL,
    topic_id bigint NOT NULL,
    audience jsonb NOT NULL,
    author text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    revision integer DEFAULT 1 NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    sending_version integer DEFAULT 0 NOT NULL,
    paid boolean DEFAULT false NOT NULL,
    stars_cap bigint DEFAULT 0 NOT NULL,
    strict boolean DEFAULT false NOT NULL,
    urgent boolean DEFAULT false NOT NULL,
    top_speed integer DEFAULT 0 NOT NULL,
    send_first boolean DEFAULT false NOT NULL,
    canary_count bigint DEFAULT 0 NOT NULL,
    canary_percent integer DEFAULT 0 NOT NULL,
    send_at text DEFAULT ''::text NOT NULL,
    send_zone text DEFAULT ''::text NOT NULL,
    expires_at timestamp with time zone,
    confirmed_recipients bigint DEFAULT 0 NOT NULL,
    starts_at timestamp with time zone,
    launched_at timestamp with time zone,
    copy_cursor bigint,
    finished_at timestamp with time zone,
    stop_cause text DEFAULT ''::text NOT NULL,
    stop_reason text DEFAULT ''::text NOT NULL,
    stop_detail text DEFAULT ''::text NOT NULL,
    stopped_at timestamp with time zone,
    stopped_seconds double precision DEFAULT 0 NOT NULL,
    corrected_version integer DEFAULT 0 NOT NULL,
    recalled boolean DEFAULT false NOT NULL,
    amend_cursor bigint,
    pruned boolean DEFAULT false NOT NULL,
    CONSTRAINT broadcasts_run_confirmed CHECK (((status <> 'running'::text) OR ((sending_version > 0) AND (launched_at IS NOT NULL)))),
    CONSTRAINT broadcasts_status_known CHECK ((status = ANY (ARRAY['draft'::text, 'scheduled'::text, 'running'::text, 'paused'::text, 'halted'::text, 'completed'::text, 'cancelled'::text])))
);


ALTER TABLE public.broadcasts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.broadcasts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.chat_moves (
    bot_id bigint NOT NULL,
    old_chat_id bigint NOT NULL,
    new_chat_id bigint NOT NULL
);


CREATE UNLOGGED TABLE public.chat_rests (
    bot_id bigint NOT NULL,
    chat_id bigint NOT NULL,
    until timestamp with time zone NOT NULL
);


CREATE TABLE public.content_versions (
    broadcast_id bigint NOT NULL,
    number integer NOT NULL,
    body jsonb NOT NULL,
    author text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


CREATE TABLE public.count_changes (
    broadcast_id bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    n bigint NOT NULL,
    version integer NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    detail text NOT NULL,
    language text NOT NULL
)
WITH (vacuum_truncate='false');


CREATE TABLE public.deliveries (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    chat_id bigint NOT NULL,
    broadcast_id bigint,
    copy_id bigint,
    queue bigint GENERATED ALWAYS AS (
CASE
    WHEN (kind = 'copy'::text) THEN ((broadcast_id * 2) + (ahead)::integer)
    WHEN (kind = ANY (ARRAY['edit'::text, 'delete'::text])) THEN (1)::bigint
    ELSE (0)::bigint
END) STORED NOT NULL,
    due_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    expires_at timestamp with time zone,
    claimed_at timestamp with time zone,
    lease_until timestamp with time zone,
    failing_since timestamp with time zone,
    changed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    version integer DEFAULT 0 NOT NULL,
    refused_version integer DEFAULT 0 NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    floods smallint DEFAULT 0 NOT NULL,
    ahead boolean DEFAULT false NOT NULL,
    may_have_arrived boolean DEFAULT false NOT NULL,
    kind text NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    language text DEFAULT ''::text NOT NULL,
    key text,
    message jsonb,
    message_ids jsonb,
    CONSTRAINT deliveries_have_content CHECK (((broadcast_id IS NULL) = (message IS NOT NULL))),
    CONSTRAINT deliveries_kind_known CHECK ((kind = ANY (ARRAY['copy'::text, 'preview'::text, 'reply'::text, 'direct'::text, 'alert'::text, 'edit'::text, 'delete'::text]))),
    CONSTRAINT deliveries_sending_leased CHECK (((status = 'sending'::text) = (lease_until IS NOT NULL))),
    CONSTRAINT deliveries_status_known CHECK ((status = ANY (ARRAY['pending'::text, 'sending'::text, 'retry'::text, 'sent'::text, 'failed'::text, 'unknown'::text, 'held'::text, 'unsubscribed'::text, 'expired'::text, 'cancelled'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.05');


ALTER TABLE public.deliveries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.delivery_counts (
    broadcast_id bigint NOT NULL,
    n bigint NOT NULL,
    version integer NOT NULL,
    kind text NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    detail text NOT NULL,
    language text NOT NULL
)
WITH (fillfactor='50');


CREATE TABLE public.erased_chats (
    bot_id bigint NOT NULL,
    digest bytea NOT NULL
);


CREATE TABLE public.flood_waits (
    bot_id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL
);


CREATE TABLE public.goose_db_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.goose_db_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.goose_db_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.import_rejections (
    import_id bigint NOT NULL,
    pass integer NOT NULL,
    line bigint NOT NULL,
    value text NOT NULL,
    reason text NOT NULL
);


CREATE TABLE public.imports (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    topic_id bigint NOT NULL,
    consent text NOT NULL,
    file_name text NOT NULL,
    blob_id bigint,
    status text NOT NULL,
    layout jsonb NOT NULL,
    pass integer DEFAULT 0 NOT NULL,
    rows_read bigint DEFAULT 0 NOT NULL,
    rows_total bigint DEFAULT 0 NOT NULL,
    percent integer DEFAULT 0 NOT NULL,
    imported bigint DEFAULT 0 NOT NULL,
    rejected bigint DEFAULT 0 NOT NULL,
    subscribed bigint DEFAULT 0 NOT NULL,
    opted_out bigint DEFAULT 0 NOT NULL,
    error text DEFAULT ''::text NOT NULL,
    worker text DEFAULT ''::text NOT NULL,
    leased_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    finished_at timestamp with time zone,
    CONSTRAINT imports_status_known CHECK ((status = ANY (ARRAY['draft'::text, 'checking'::text, 'checked'::text, 'running'::text, 'done'::text, 'failed'::text])))
);


ALTER TABLE public.imports ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.imports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.lanes (
    bot_id bigint NOT NULL,
    not_before timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    next_slot timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    next_free_slot timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    refused_share double precision DEFAULT 1 NOT NULL,
    recovering_since timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    turn bigint DEFAULT 0 NOT NULL,
    strikes integer DEFAULT 0 NOT NULL,
    probes integer DEFAULT 0 NOT NULL,
    probe_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    probe_passed boolean DEFAULT false NOT NULL,
    refused_revision integer DEFAULT 0 NOT NULL
)
WITH (fillfactor='20');


CREATE TABLE public.media_files (
    id bigint NOT NULL,
    blob_id bigint NOT NULL,
    token_bot_id bigint,
    kind text NOT NULL,
    name text NOT NULL,
    content_type text NOT NULL,
    size bigint NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


ALTER TABLE public.media_files ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.media_files_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.media_uploads (
    bot_id bigint NOT NULL,
    media_id bigint NOT NULL,
    remote_id text NOT NULL
);


CREATE TABLE public.meters (
    broadcast_id bigint NOT NULL,
    next_slot timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    canary_left bigint,
    paid_messages bigint DEFAULT 0 NOT NULL,
    refusals integer DEFAULT 0 NOT NULL
)
WITH (fillfactor='20');


CREATE TABLE public.pace_samples (
    broadcast_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    sent bigint NOT NULL
);


CREATE TABLE public.password_attempts (
    username_hash bytea NOT NULL,
    address text NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


CREATE TABLE public.segments (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    name text NOT NULL,
    definition jsonb NOT NULL,
    updated_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


ALTER TABLE public.segments ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.segments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.sessions (
    secret_hash bytea NOT NULL,
    user_id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.setup_links (
    secret_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE public.subscriber_events (
    subscriber_id bigint NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    topic_id bigint,
    import_id bigint,
    kind text NOT NULL,
    source text NOT NULL,
    note text DEFAULT ''::text NOT NULL,
    before jsonb
);


ALTER TABLE public.subscriber_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.subscriber_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.subscribers (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    chat_id bigint NOT NULL,
    chat_type text DEFAULT ''::text NOT NULL,
    first_name text DEFAULT ''::text NOT NULL,
    last_name text DEFAULT ''::text NOT NULL,
    username text DEFAULT ''::text NOT NULL,
    language text DEFAULT ''::text NOT NULL,
    language_inferred boolean DEFAULT false NOT NULL,
    timezone text DEFAULT ''::text NOT NULL,
    quiet_hours text DEFAULT ''::text NOT NULL,
    attributes jsonb DEFAULT '{}'::jsonb NOT NULL,
    choices jsonb DEFAULT '{}'::jsonb NOT NULL,
    reach text DEFAULT 'ok'::text NOT NULL,
    restored_at timestamp with time zone,
    wrote_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    CONSTRAINT subscribers_reach_known CHECK ((reach = ANY (ARRAY['ok'::text, 'blocked'::text, 'unreachable'::text])))
);


ALTER TABLE public.subscribers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.subscribers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.subscriptions (
    topic_id bigint NOT NULL,
    subscriber_id bigint NOT NULL,
    active boolean NOT NULL,
    since timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


CREATE VIEW public.tallies AS
 SELECT delivery_counts.broadcast_id,
    delivery_counts.kind,
    delivery_counts.status,
    delivery_counts.version,
    delivery_counts.language,
    delivery_counts.reason,
    delivery_counts.detail,
    delivery_counts.n
   FROM public.delivery_counts
UNION ALL
 SELECT count_changes.broadcast_id,
    count_changes.kind,
    count_changes.status,
    count_changes.version,
    count_changes.language,
    count_changes.reason,
    count_changes.detail,
    count_changes.n
   FROM public.count_changes;


CREATE TABLE public.test_accounts (
    bot_id bigint NOT NULL,
    chat_id bigint NOT NULL
);


CREATE TABLE public.topics (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    key text NOT NULL,
    name text NOT NULL,
    description text DEFAULT ''::text NOT NULL,
    frequency text DEFAULT ''::text NOT NULL
);


ALTER TABLE public.topics ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.topics_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.updates (
    id bigint NOT NULL,
    bot_id bigint NOT NULL,
    update_id bigint NOT NULL,
    chat_id bigint NOT NULL,
    sent_at timestamp with time zone NOT NULL,
    received_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    error text,
    payload text
);


ALTER TABLE public.updates ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.updates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE public.users (
    id bigint NOT NULL,
    username text NOT NULL,
    password_hash text NOT NULL,
    role text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    last_sign_in_at timestamp with time zone,
    CONSTRAINT users_role_known CHECK ((role = ANY (ARRAY['support'::text, 'operator'::text, 'admin'::text])))
);


ALTER TABLE public.users ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.users_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


INSERT INTO public.alert_rules OVERRIDING SYSTEM VALUE VALUES
	(1, 43, 1, NULL, '["halted"]');


INSERT INTO public.alerts_raised OVERRIDING SYSTEM VALUE VALUES
	(1, 'review:1');


INSERT INTO public.api_tokens OVERRIDING SYSTEM VALUE VALUES
	(1, 'admin-1', '\x7d13b6761fadae1a44a406dfb341b6f5567fc06a17a171e7a091d81521ba8de4', 'DNEL', 'admin', NULL, NULL, 'Shell', '2026-12-26 09:09:27.565782+00', NULL, '2026-12-26 09:09:27.574486+00', NULL);


INSERT INTO public.attempts VALUES
	(4, '2026-12-26 09:09:28.689992+00', 'blocked', 403, 403, 'Forbidden: bot was blocked by the user', 0),
	(5, '2026-12-26 09:09:28.689992+00', 'answer_lost', 0, 0, 'read tcp 127.0.0.1:57158->127.0.0.1:39117: read: connection reset by peer', 0);


INSERT INTO public.audit_entries OVERRIDING SYSTEM VALUE VALUES
	(1, '2026-12-26 09:09:27.566513+00', 'Shell', NULL, 'shell', 'token.create', 'Made the admin token "admin-1"', NULL, NULL, NULL),
	(2, '2026-12-26 09:09:27.580348+00', 'admin-1', NULL, 'api', 'bot.connect', 'Connected @simulated_7000001_bot, with updates by polling', 1, NULL, NULL),
	(3, '2026-12-26 09:09:27.596024+00', 'admin-1', NULL, 'api', 'topic.add', 'Added the topic "news" to @simulated_7000001_bot', 1, NULL, NULL),
	(4, '2026-12-26 09:09:27.600033+00', 'admin-1', NULL, 'api', 'test_account.add', 'Added a test account to @simulated_7000001_bot', 1, NULL, 42),
	(5, '2026-12-26 09:09:27.607052+00', 'admin-1', NULL, 'api', 'import.start', 'Started import 1 into the topic "news", with the consent note "Made up for a test"', 1, NULL, NULL),
	(6, '2026-12-26 09:09:27.706234+00', 'Shell', NULL, 'shell', 'user.create', 'Added the user made-up as admin', NULL, NULL, NULL),
	(7, '2026-12-26 09:09:27.761659+00', 'admin-1', NULL, 'api', 'import.start', 'Started import 2 into the topic "news", with the consent note "Made up for a test"', 1, NULL, NULL),
	(8, '2026-12-26 09:09:27.779107+00', 'admin-1', NULL, 'api', 'subscriber.erase', 'Erased a subscriber', 1, NULL, NULL),
	(9, '2026-12-26 09:09:28.615552+00', 'admin-1', NULL, 'api', 'segment.save', 'Saved the segment "Made-up readers"', 1, NULL, NULL),
	(10, '2026-12-26 09:09:28.619373+00', 'admin-1', NULL, 'api', 'gate.raise', 'Reported a flood wait of 0 s', 1, NULL, NULL),
	(11, '2026-12-26 09:09:28.623959+00', 'admin-1', NULL, 'api', 'alert.add', 'Added a chat to the alerts', 1, NULL, 43),
	(12, '2026-12-26 09:09:28.629496+00', 'admin-1', NULL, 'api', 'media.upload', 'Uploaded the document "made-up.txt"', NULL, NULL, NULL),
	(13, '2026-12-26 09:09:28.632893+00', 'admin-1', NULL, 'api', 'broadcast.create', 'Created “Broadcast-2”', 1, 1, NULL),
	(14, '2026-12-26 09:09:28.636354+00', 'admin-1', NULL, 'api', 'broadcast.save', 'Saved “Broadcast-2” as version 1', 1, 1, NULL),
	(15, '2026-12-26 09:09:28.642848+00', 'admin-1', NULL, 'api', 'broadcast.preview', 'Sent a preview of “Broadcast-2”, version 1', 1, 1, NULL),
	(16, '2026-12-26 09:09:28.676485+00', 'admin-1', NULL, 'api', 'broadcast.launch', 'Launched “Broadcast-2”, version 1, to an audience of 8', 1, 1, NULL),
	(17, '2026-12-26 09:09:30.696927+00', 'Sluice', NULL, 'sluice', 'broadcast.complete', '“Broadcast-2” is complete: 6 of 8 sent', 1, 1, NULL),
	(18, '2026-12-26 09:09:30.711829+00', 'admin-1', NULL, 'api', 'broadcast.create', 'Created “Broadcast-3”', 1, 2, NULL),
	(19, '2026-12-26 09:09:30.713115+00', 'admin-1', NULL, 'api', 'broadcast.save', 'Saved “Broadcast-3” as version 1', 1, 2, NULL),
	(20, '2026-12-26 09:09:30.718342+00', 'admin-1', NULL, 'api', 'broadcast.preview', 'Sent a preview of “Broadcast-3”, version 1', 1, 2, NULL),
	(21, '2026-12-26 09:09:30.750013+00', 'admin-1', NULL, 'api', 'broadcast.revise', 'Changed the settings of “Broadcast-3”', 1, 2, NULL),
	(22, '2026-12-26 09:09:30.761577+00', 'admin-1', NULL, 'api', 'broadcast.launch', 'Launched “Broadcast-3”, version 1, to an audience of 7', 1, 2, NULL),
	(23, '2026-12-26 09:09:31.795358+00', 'Sluice', NULL, 'sluice', 'broadcast.auto_pause', '“Broadcast-3” was paused. The canary has gone out. Look at the results, then resume to send the rest.', 1, 2, NULL),
	(24, '2026-12-26 09:09:31.802918+00', 'admin-1', NULL, 'api', 'broadcast.create', 'Created “Broadcast-4”', 1, 3, NULL),
	(25, '2026-12-26 09:09:31.804182+00', 'admin-1', NULL, 'api', 'broadcast.save', 'Saved “Broadcast-4” as version 1', 1, 3, NULL),
	(26, '2026-12-26 09:09:31.808883+00', 'admin-1', NULL, 'api', 'broadcast.save', 'Saved “Broadcast-4” as version 2', 1, 3, NULL);


INSERT INTO public.blob_chunks VALUES
	(3, 0, '\x41206d6164652d7570006174746163686d656e74');


INSERT INTO public.blobs OVERRIDING SYSTEM VALUE VALUES
	(3, 20, true, '2026-12-26 09:09:28.628071+00');


INSERT INTO public.bots OVERRIDING SYSTEM VALUE VALUES
	(1, 7000001, 'simulated_7000001_bot', 'Simulated bot', '\xd2b4ef4d6969c08378d0b77e0d6251f4c45029854ec5dfdd04ec5a5010bda5b169a68145f12118d1008d7c118e1d09c4fef2899184607b6ab1242919923a6fc8', 1, 1000, true, 0, 'poll', false, 'UTC', '', NULL, '', '', '\xe3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '', '', '', NULL, '2026-12-26 09:09:27.576727+00');


INSERT INTO public.broadcast_media VALUES
	(1, 1);


INSERT INTO public.broadcasts OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 'Broadcast-2', 'completed', 1, '{"topic": "news", "languages": []}', 'admin-1', '2026-12-26 09:09:28.63222+00', 1, 1, 1, true, 0, false, false, 0, false, 0, 0, '', '', NULL, 8, NULL, '2026-12-26 09:09:28.673521+00', NULL, '2026-12-26 09:09:30.696106+00', '', '', '', NULL, 0, 0, false, NULL, false),
	(2, 1, 'Broadcast-3', 'paused', 1, '{"topic": "news", "languages": []}', 'admin-1', '2026-12-26 09:09:30.711346+00', 2, 1, 1, true, 0, false, false, 0, false, 2, 0, '', '', NULL, 7, NULL, '2026-12-26 09:09:30.757964+00', NULL, NULL, 'canary', '', '', '2026-12-26 09:09:31.794661+00', 0, 0, false, NULL, false),
	(3, 1, 'Broadcast-4', 'draft', 1, '{"topic": "news", "languages": []}', 'admin-1', '2026-12-26 09:09:31.802339+00', 1, 2, 0, true, 0, false, false, 0, false, 0, 0, '', '', NULL, 0, NULL, NULL, NULL, NULL, '', '', '', NULL, 0, 0, false, NULL, false);


INSERT INTO public.chat_rests VALUES
	(1, 1000, '2026-12-26 09:09:29.606687+00'),
	(1, 1001, '2026-12-26 09:09:29.739992+00'),
	(1, 1004, '2026-12-26 09:09:29.739992+00'),
	(1, 1005, '2026-12-26 09:09:29.739992+00'),
	(1, 1006, '2026-12-26 09:09:29.739992+00'),
	(1, 1007, '2026-12-26 09:09:29.739992+00'),
	(1, 2000, '2026-12-26 09:09:31.572004+00'),
	(1, 42, '2026-12-26 09:09:31.76963+00'),
	(1, 1002, '2026-12-26 09:09:31.828591+00'),
	(1, 1003, '2026-12-26 09:09:31.828591+00');


INSERT INTO public.content_versions VALUES
	(1, 1, '{"media": [{"id": 1, "kind": "document"}], "variants": {"en": {"text": "A made-up notice"}}, "default_language": "en"}', 'admin-1', '2026-12-26 09:09:28.634983+00'),
	(2, 1, '{"variants": {"en": {"text": "A made-up canary"}}, "default_language": "en"}', 'admin-1', '2026-12-26 09:09:30.712333+00'),
	(3, 1, '{"variants": {"en": {"text": "A made-up draft"}}, "default_language": "en"}', 'admin-1', '2026-12-26 09:09:31.803472+00'),
	(3, 2, '{"variants": {"en": {"text": "Hello <b>{{first_name}}</b>"}}, "default_language": "en"}', 'admin-1', '2026-12-26 09:09:31.808258+00');


INSERT INTO public.deliveries OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1000, NULL, NULL, DEFAULT, '2026-12-26 09:09:28.566798+00', '2026-12-26 09:19:28.553675+00', '2026-12-26 09:09:28.556687+00', NULL, NULL, '2026-12-26 09:09:28.566799+00', 0, 0, 1, 0, true, false, 'reply', 'sent', '', '', '', 'reply:1', '{"text": "You are unsubscribed from every topic. Send /subscribe if you change your mind.", "disable_link_preview": true}', '[2]'),
	(2, 1, 2000, NULL, NULL, DEFAULT, '2026-12-26 09:09:28.639398+00', NULL, '2026-12-26 09:09:28.630721+00', NULL, NULL, '2026-12-26 09:09:28.639398+00', 0, 0, 1, 0, true, false, 'direct', 'sent', '', '', '', 'direct:receipt', '{"text": "A made-up receipt"}', '[3]'),
	(3, 1, 42, 1, NULL, DEFAULT, '2026-12-26 09:09:28.66285+00', NULL, '2026-12-26 09:09:28.652211+00', NULL, NULL, '2026-12-26 09:09:28.66285+00', 1, 0, 1, 0, true, false, 'preview', 'sent', '', '', 'en', NULL, NULL, '[4]'),
	(10, 1, 1007, 1, NULL, DEFAULT, '2026-12-26 09:09:28.694728+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.694729+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[5]'),
	(7, 1, 1004, 1, NULL, DEFAULT, '2026-12-26 09:09:28.722855+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.722856+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[6]'),
	(8, 1, 1005, 1, NULL, DEFAULT, '2026-12-26 09:09:28.722996+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.722996+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[8]'),
	(6, 1, 1003, 1, NULL, DEFAULT, '2026-12-26 09:09:28.723015+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.723015+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[7]'),
	(9, 1, 1006, 1, NULL, DEFAULT, '2026-12-26 09:09:28.723029+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.723029+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[9]'),
	(4, 1, 1001, 1, NULL, DEFAULT, '2026-12-26 09:09:28.723042+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.723042+00', 1, 0, 1, 0, true, false, 'copy', 'failed', 'blocked', 'Forbidden: bot was blocked by the user', 'en', NULL, NULL, NULL),
	(5, 1, 1002, 1, NULL, DEFAULT, '2026-12-26 09:09:28.72316+00', NULL, '2026-12-26 09:09:28.689992+00', NULL, NULL, '2026-12-26 09:09:28.72316+00', 1, 0, 1, 0, true, true, 'copy', 'unknown', 'answer_lost', 'read tcp N.N.N.N:N->N.N.N.N:N: read: connection reset by peer', 'en', NULL, NULL, NULL),
	(11, 1, 2000, 1, NULL, DEFAULT, '2026-12-26 09:09:30.526085+00', NULL, '2026-12-26 09:09:30.522004+00', NULL, NULL, '2026-12-26 09:09:30.526086+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', '', NULL, NULL, '[11]'),
	(12, 1, 42, 2, NULL, DEFAULT, '2026-12-26 09:09:30.729708+00', NULL, '2026-12-26 09:09:30.71963+00', NULL, NULL, '2026-12-26 09:09:30.729709+00', 1, 0, 1, 0, true, false, 'preview', 'sent', '', '', 'en', NULL, NULL, '[12]'),
	(15, 1, 1004, 2, NULL, DEFAULT, '2026-12-26 09:09:30.772725+00', NULL, NULL, NULL, NULL, '2026-12-26 09:09:30.77386+00', 0, 0, 0, 0, false, false, 'copy', 'pending', '', '', '', NULL, NULL, NULL),
	(16, 1, 1005, 2, NULL, DEFAULT, '2026-12-26 09:09:30.772725+00', NULL, NULL, NULL, NULL, '2026-12-26 09:09:30.773876+00', 0, 0, 0, 0, false, false, 'copy', 'pending', '', '', '', NULL, NULL, NULL),
	(17, 1, 1006, 2, NULL, DEFAULT, '2026-12-26 09:09:30.772725+00', NULL, NULL, NULL, NULL, '2026-12-26 09:09:30.773888+00', 0, 0, 0, 0, false, false, 'copy', 'pending', '', '', '', NULL, NULL, NULL),
	(18, 1, 1007, 2, NULL, DEFAULT, '2026-12-26 09:09:30.772725+00', NULL, NULL, NULL, NULL, '2026-12-26 09:09:30.773901+00', 0, 0, 0, 0, false, false, 'copy', 'pending', '', '', '', NULL, NULL, NULL),
	(19, 1, 2000, 2, NULL, DEFAULT, '2026-12-26 09:09:30.772725+00', NULL, NULL, NULL, NULL, '2026-12-26 09:09:30.773916+00', 0, 0, 0, 0, false, false, 'copy', 'pending', '', '', '', NULL, NULL, NULL),
	(13, 1, 1002, 2, NULL, DEFAULT, '2026-12-26 09:09:30.789353+00', NULL, '2026-12-26 09:09:30.778591+00', NULL, NULL, '2026-12-26 09:09:30.789354+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[13]'),
	(14, 1, 1003, 2, NULL, DEFAULT, '2026-12-26 09:09:30.813966+00', NULL, '2026-12-26 09:09:30.778591+00', NULL, NULL, '2026-12-26 09:09:30.813967+00', 1, 0, 1, 0, true, false, 'copy', 'sent', '', '', 'en', NULL, NULL, '[14]');


INSERT INTO public.delivery_counts VALUES
	(1, 5, 1, 'copy', 'sent', '', '', 'en'),
	(1, 1, 1, 'copy', 'failed', 'blocked', 'Forbidden: bot was blocked by the user', 'en'),
	(1, 1, 1, 'preview', 'sent', '', '', 'en'),
	(1, 1, 1, 'copy', 'unknown', 'answer_lost', 'read tcp N.N.N.N:N->N.N.N.N:N: read: connection reset by peer', 'en'),
	(1, 0, 0, 'copy', 'pending', '', '', ''),
	(2, 2, 1, 'copy', 'sent', '', '', 'en'),
	(2, 5, 0, 'copy', 'pending', '', '', ''),
	(2, 1, 1, 'preview', 'sent', '', '', 'en'),
	(1, 1, 1, 'copy', 'sent', '', '', '');


INSERT INTO public.erased_chats VALUES
	(1, '\xff2f587aa2c8595614712e8eade4785e725a595d1af5b981206708456c3e66b1');


INSERT INTO public.flood_waits VALUES
	(1, '2026-12-26 09:09:28.618036+00', '2026-12-26 09:09:28.618036+00');


INSERT INTO public.goose_db_version VALUES
	(1, 0, true, '2026-12-26 09:09:26.211931'),
	(2, 1, true, '2026-12-26 09:09:26.21606'),
	(3, 2, true, '2026-12-26 09:09:26.225522'),
	(4, 3, true, '2026-12-26 09:09:26.231164'),
	(5, 4, true, '2026-12-26 09:09:26.249072'),
	(6, 5, true, '2026-12-26 09:09:26.254975'),
	(7, 6, true, '2026-12-26 09:09:26.262501'),
	(8, 7, true, '2026-12-26 09:09:26.274337'),
	(9, 8, true, '2026-12-26 09:09:26.278763'),
	(10, 9, true, '2026-12-26 09:09:26.283949');


INSERT INTO public.import_rejections VALUES
	(2, 1, 4, 'nobody', 'This looks like a username. A bot cannot write to a username, only to the numeric chat id of someone who has started it.');


INSERT INTO public.imports OVERRIDING SYSTEM VALUE VALUES
	(2, 1, 1, 'Made up for a test', '', NULL, 'done', '{"doubt": "", "sheet": "", "sheets": null, "columns": [{"field": "chat_id", "heading": "chat_id", "samples": [], "attribute": "chat_id"}, {"field": "first_name", "heading": "first_name", "samples": [], "attribute": "first_name"}], "separator": ",", "skip_lines": 1}', 1, 3, 0, 100, 2, 1, 2, 0, '', 'XOP4IEAWPF2YX6PQ5BJZXR3H3V', '2026-12-26 09:09:30.767065+00', 'admin-1', '2026-12-26 09:09:27.759999+00', '2026-12-26 09:09:27.768271+00'),
	(1, 1, 1, 'Made up for a test', '', NULL, 'done', '{"doubt": "", "sheet": "", "sheets": null, "columns": [{"field": "chat_id", "heading": "chat_id", "samples": [], "attribute": "chat_id"}, {"field": "first_name", "heading": "first_name", "samples": [], "attribute": "first_name"}, {"field": "language", "heading": "language", "samples": [], "attribute": "language"}], "separator": ",", "skip_lines": 1}', 1, 8, 0, 100, 8, 0, 8, 0, '', 'XOP4IEAWPF2YX6PQ5BJZXR3H3V', '2026-12-26 09:09:30.61685+00', 'admin-1', '2026-12-26 09:09:27.605169+00', '2026-12-26 09:09:27.619541+00');


INSERT INTO public.lanes VALUES
	(1, '2026-12-26 09:09:28.618036+00', '2026-12-26 09:09:30.755611+00', '2026-12-26 09:09:30.7533+00', 1, '1970-01-01 00:00:00+00', 2, 0, 0, '1970-01-01 00:00:00+00', false, 0);


INSERT INTO public.media_files OVERRIDING SYSTEM VALUE VALUES
	(1, 3, NULL, 'document', 'made-up.txt', 'application/octet-stream', 20, '2026-12-26 09:09:28.628849+00');


INSERT INTO public.media_uploads VALUES
	(1, 1, 'sim-7000001-document-20-f6d1a875c584cb6268e202407c3f668a485c2fe4e8887ca39150d1a966827168');


INSERT INTO public.meters VALUES
	(1, '1970-01-01 00:00:00+00', NULL, 0, 0),
	(2, '1970-01-01 00:00:00+00', 0, 0, 0);


INSERT INTO public.pace_samples VALUES
	(1, '2026-12-26 09:09:28+00', 5),
	(1, '2026-12-26 09:09:30+00', 1),
	(2, '2026-12-26 09:09:30+00', 2);


INSERT INTO public.segments OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 'Made-up readers', '{"topic": "news", "languages": ["en"]}', '2026-12-26 09:09:28.613253+00');


INSERT INTO public.setup_links VALUES
	('\xd4d270b2b106162ea5a85a3e9cfa77ee3cfbbde66293a8716a6fe60dad9b8f53', '2026-12-27 09:09:27.519955+00');


INSERT INTO public.subscriber_events OVERRIDING SYSTEM VALUE VALUES
	(1, 1, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(2, 2, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(3, 3, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(4, 4, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(5, 5, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(6, 6, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(7, 7, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(8, 8, '2026-12-26 09:09:27.614425+00', 1, 1, 'subscribed', 'import', '', NULL),
	(9, 9, '2026-12-26 09:09:27.765755+00', 1, 2, 'subscribed', 'import', '', NULL),
	(1, 11, '2026-12-26 09:09:28.549186+00', 1, NULL, 'unsubscribed', 'command', '', NULL),
	(2, 12, '2026-12-26 09:09:28.721186+00', NULL, NULL, 'blocked', 'delivery', 'blocked', NULL);


INSERT INTO public.subscribers OVERRIDING SYSTEM VALUE VALUES
	(3, 1, 1002, '', 'Reader 1002', '', '', 'en', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.614425+00'),
	(4, 1, 1003, '', 'Reader 1003', '', '', 'en', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.614425+00'),
	(5, 1, 1004, '', 'Reader 1004', '', '', 'en', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.614425+00'),
	(6, 1, 1005, '', 'Reader 1005', '', '', 'en', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.614425+00'),
	(7, 1, 1006, '', 'Reader 1006', '', '', 'en', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.614425+00'),
	(8, 1, 1007, '', 'Reader 1007', '', '', 'en', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.614425+00'),
	(9, 1, 2000, '', 'Zoë 😀', '', '', '', false, '', '', '{}', '{}', 'ok', NULL, NULL, '2026-12-26 09:09:27.765755+00'),
	(1, 1, 1000, 'private', 'Made-up', '', '', 'en', false, '', '', '{}', '{"reach": {"date": 1798276167, "update": 1827616758}, "profile": {"date": 1798276167, "update": 1827616758}, "topic 1": {"date": 1798276167, "update": 1827616758}, "no_topics": {"date": 1798276167, "update": 1827616758}}', 'ok', NULL, '2026-12-26 09:09:28.549186+00', '2026-12-26 09:09:27.614425+00'),
	(2, 1, 1001, '', 'Reader 1001', '', '', 'en', false, '', '', '{}', '{}', 'blocked', NULL, NULL, '2026-12-26 09:09:27.614425+00');


INSERT INTO public.subscriptions VALUES
	(1, 2, true, '2026-12-26 09:09:27.614425+00'),
	(1, 3, true, '2026-12-26 09:09:27.614425+00'),
	(1, 4, true, '2026-12-26 09:09:27.614425+00'),
	(1, 5, true, '2026-12-26 09:09:27.614425+00'),
	(1, 6, true, '2026-12-26 09:09:27.614425+00'),
	(1, 7, true, '2026-12-26 09:09:27.614425+00'),
	(1, 8, true, '2026-12-26 09:09:27.614425+00'),
	(1, 9, true, '2026-12-26 09:09:27.765755+00'),
	(1, 1, false, '2026-12-26 09:09:28.549186+00');


INSERT INTO public.test_accounts VALUES
	(1, 42);


INSERT INTO public.topics OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 'news', 'Topic news', '', '');


INSERT INTO public.updates OVERRIDING SYSTEM VALUE VALUES
	(1, 1, 1827616758, 1000, '2026-12-26 09:09:27+00', '2026-12-26 09:09:28.54748+00', NULL, NULL);


INSERT INTO public.users OVERRIDING SYSTEM VALUE VALUES
	(1, 'made-up', 'argon2id m=19456 t=2 58424f475a4f5342575a445553345232584a555656594b563437 b2a874c85f32e433b6dba09ad6559d265edff623465735c47c04ce3ff1e62ba9', 'admin', '2026-12-26 09:09:27.705262+00', NULL);


SELECT pg_catalog.setval('public.alert_rules_id_seq', 1, true);


SELECT pg_catalog.setval('public.alerts_raised_id_seq', 1, true);


SELECT pg_catalog.setval('public.api_tokens_id_seq', 1, true);


SELECT pg_catalog.setval('public.audit_entries_id_seq', 26, true);


SELECT pg_catalog.setval('public.blobs_id_seq', 3, true);


SELECT pg_catalog.setval('public.bots_id_seq', 1, true);


SELECT pg_catalog.setval('public.broadcasts_id_seq', 3, true);


SELECT pg_catalog.setval('public.deliveries_id_seq', 19, true);


SELECT pg_catalog.setval('public.goose_db_version_id_seq', 10, true);


SELECT pg_catalog.setval('public.imports_id_seq', 2, true);


SELECT pg_catalog.setval('public.media_files_id_seq', 1, true);


SELECT pg_catalog.setval('public.segments_id_seq', 1, true);


SELECT pg_catalog.setval('public.subscriber_events_id_seq', 12, true);


SELECT pg_catalog.setval('public.subscribers_id_seq', 10, true);


SELECT pg_catalog.setval('public.topics_id_seq', 1, true);


SELECT pg_catalog.setval('public.updates_id_seq', 1, true);


SELECT pg_catalog.setval('public.users_id_seq', 1, true);


ALTER TABLE ONLY public.alert_rules
    ADD CONSTRAINT alert_rules_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.alerts_raised
    ADD CONSTRAINT alerts_raised_cause_key UNIQUE (cause);


ALTER TABLE ONLY public.alerts_raised
    ADD CONSTRAINT alerts_raised_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.api_tokens
    ADD CONSTRAINT api_tokens_secret_hash_key UNIQUE (secret_hash);


ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (broadcast_id);


ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (delivery_id, claimed_at);


ALTER TABLE ONLY public.audit_entries
    ADD CONSTRAINT audit_entries_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.blob_chunks
    ADD CONSTRAINT blob_chunks_pkey PRIMARY KEY (blob_id, number);


ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.bots
    ADD CONSTRAINT bots_connected_once UNIQUE (telegram_id, sandbox);


ALTER TABLE ONLY public.bots
    ADD CONSTRAINT bots_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.broadcast_media
    ADD CONSTRAINT broadcast_media_pkey PRIMARY KEY (media_id, broadcast_id);


ALTER TABLE ONLY public.broadcasts
    ADD CONSTRAINT broadcasts_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.chat_moves
    ADD CONSTRAINT chat_moves_pkey PRIMARY KEY (bot_id, old_chat_id);


ALTER TABLE ONLY public.chat_rests
    ADD CONSTRAINT chat_rests_pkey PRIMARY KEY (bot_id, chat_id);


ALTER TABLE ONLY public.content_versions
    ADD CONSTRAINT content_versions_pkey PRIMARY KEY (broadcast_id, number);


ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.delivery_counts
    ADD CONSTRAINT delivery_counts_pkey PRIMARY KEY (broadcast_id, kind, status, version, language, reason, detail);


ALTER TABLE ONLY public.erased_chats
    ADD CONSTRAINT erased_chats_pkey PRIMARY KEY (bot_id, digest);


ALTER TABLE ONLY public.flood_waits
    ADD CONSTRAINT flood_waits_pkey PRIMARY KEY (bot_id, started_at);


ALTER TABLE ONLY public.goose_db_version
    ADD CONSTRAINT goose_db_version_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.import_rejections
    ADD CONSTRAINT import_rejections_pkey PRIMARY KEY (import_id, pass, line);


ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (bot_id);


ALTER TABLE ONLY public.media_files
    ADD CONSTRAINT media_files_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.media_uploads
    ADD CONSTRAINT media_uploads_pkey PRIMARY KEY (bot_id, media_id);


ALTER TABLE ONLY public.meters
    ADD CONSTRAINT meters_pkey PRIMARY KEY (broadcast_id);


ALTER TABLE ONLY public.pace_samples
    ADD CONSTRAINT pace_samples_pkey PRIMARY KEY (broadcast_id, at);


ALTER TABLE ONLY public.segments
    ADD CONSTRAINT segments_name_unique UNIQUE (bot_id, name);


ALTER TABLE ONLY public.segments
    ADD CONSTRAINT segments_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (secret_hash);


ALTER TABLE ONLY public.setup_links
    ADD CONSTRAINT setup_links_pkey PRIMARY KEY (secret_hash);


ALTER TABLE ONLY public.subscriber_events
    ADD CONSTRAINT subscriber_events_pkey PRIMARY KEY (subscriber_id, id);


ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_chat_unique UNIQUE (bot_id, chat_id);


ALTER TABLE ONLY public.subscribers
    ADD CONSTRAINT subscribers_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (topic_id, subscriber_id);


ALTER TABLE ONLY public.test_accounts
    ADD CONSTRAINT test_accounts_pkey PRIMARY KEY (bot_id, chat_id);


ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_key_unique UNIQUE (bot_id, key);


ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.updates
    ADD CONSTRAINT updates_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.updates
    ADD CONSTRAINT updates_stored_once UNIQUE (bot_id, update_id);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_username_unique UNIQUE (username);


CREATE UNIQUE INDEX alert_rules_once ON public.alert_rules USING btree (chat_id, via_bot_id, COALESCE(about_bot_id, (0)::bigint));


CREATE INDEX audit_entries_by_broadcast ON public.audit_entries USING btree (broadcast_id, id) WHERE (broadcast_id IS NOT NULL);


CREATE INDEX audit_entries_by_time ON public.audit_entries USING btree (at);


CREATE INDEX audit_entries_to_alert ON public.audit_entries USING btree (at) WHERE (action = ANY (ARRAY['broadcast.complete'::text, 'broadcast.halt'::text, 'broadcast.auto_pause'::text, 'broadcast.request_approval'::text]));


CREATE INDEX broadcast_media_by_broadcast ON public.broadcast_media USING btree (broadcast_id);


CREATE INDEX broadcasts_by_bot ON public.broadcasts USING btree (bot_id, id);


CREATE INDEX broadcasts_running ON public.broadcasts USING btree (bot_id) WHERE (status = 'running'::text);


CREATE INDEX broadcasts_unfinished ON public.broadcasts USING btree (id) WHERE (((status <> 'draft'::text) AND (finished_at IS NULL)) OR (amend_cursor IS NOT NULL));


CREATE INDEX chat_moves_by_new_id ON public.chat_moves USING btree (new_chat_id, bot_id);


CREATE INDEX deliveries_amendments ON public.deliveries USING btree (broadcast_id, id) WHERE (copy_id IS NOT NULL);


CREATE INDEX deliveries_by_chat ON public.deliveries USING btree (bot_id, chat_id) WHERE (kind <> 'copy'::text);


CREATE INDEX deliveries_due ON public.deliveries USING btree (bot_id, queue, due_at, id) WHERE (status = ANY (ARRAY['pending'::text, 'retry'::text]));


CREATE INDEX deliveries_leased ON public.deliveries USING btree (lease_until) WHERE (status = 'sending'::text);


CREATE INDEX deliveries_letters_by_age ON public.deliveries USING btree (changed_at) WHERE (message IS NOT NULL);


CREATE UNIQUE INDEX deliveries_one_amendment ON public.deliveries USING btree (copy_id, version) WHERE (copy_id IS NOT NULL);


CREATE UNIQUE INDEX deliveries_one_copy ON public.deliveries USING btree (broadcast_id, chat_id) WHERE (kind = 'copy'::text);


CREATE UNIQUE INDEX deliveries_one_letter ON public.deliveries USING btree (bot_id, key) WHERE (key IS NOT NULL);


CREATE INDEX deliveries_previews ON public.deliveries USING btree (broadcast_id, version) WHERE (kind = 'preview'::text);


CREATE INDEX deliveries_troubled ON public.deliveries USING btree (broadcast_id, status, chat_id) WHERE (status = ANY (ARRAY['retry'::text, 'failed'::text, 'unknown'::text, 'held'::text, 'unsubscribed'::text]));


CREATE INDEX deliveries_unamended ON public.deliveries USING btree (broadcast_id, version, id) WHERE ((copy_id IS NOT NULL) AND (status = ANY (ARRAY['failed'::text, 'held'::text])));


CREATE INDEX delivery_counts_to_review ON public.delivery_counts USING btree (broadcast_id) WHERE (status = ANY (ARRAY['unknown'::text, 'held'::text]));


CREATE INDEX imports_unfinished ON public.imports USING btree (id) WHERE (status <> ALL (ARRAY['done'::text, 'failed'::text]));


CREATE INDEX password_attempts_by_address ON public.password_attempts USING btree (address);


CREATE INDEX password_attempts_by_time ON public.password_attempts USING btree (at);


CREATE INDEX password_attempts_by_username ON public.password_attempts USING btree (username_hash);


CREATE INDEX sessions_by_user ON public.sessions USING btree (user_id);


CREATE INDEX subscriber_events_by_topic ON public.subscriber_events USING btree (topic_id, at, kind) WHERE (topic_id IS NOT NULL);


CREATE INDEX subscriber_events_departures ON public.subscriber_events USING btree (at) INCLUDE (subscriber_id, topic_id, kind) WHERE (kind = ANY (ARRAY['unsubscribed'::text, 'blocked'::text]));


CREATE INDEX subscribers_by_bot ON public.subscribers USING btree (bot_id, id) WHERE (id IS NOT NULL);


CREATE INDEX subscribers_by_last_name ON public.subscribers USING btree (lower(last_name) COLLATE "C") WHERE (last_name <> ''::text);


CREATE INDEX subscribers_by_name ON public.subscribers USING btree (lower(((first_name || ' '::text) || last_name)) COLLATE "C");


CREATE INDEX subscribers_by_username ON public.subscribers USING btree (lower(username) COLLATE "C") WHERE (username <> ''::text);


CREATE INDEX subscribers_out_of_reach ON public.subscribers USING btree (bot_id, reach, id) WHERE (reach <> 'ok'::text);


CREATE INDEX subscribers_who_wrote ON public.subscribers USING btree (bot_id, wrote_at) WHERE (wrote_at IS NOT NULL);


CREATE INDEX updates_by_age ON public.updates USING btree (bot_id, received_at);


CREATE INDEX updates_failed ON public.updates USING btree (bot_id, id) WHERE (error IS NOT NULL);


CREATE TRIGGER bots_open_lane AFTER INSERT ON public.bots FOR EACH ROW EXECUTE FUNCTION public.open_lane();


CREATE TRIGGER content_versions_immutable BEFORE UPDATE ON public.content_versions FOR EACH ROW EXECUTE FUNCTION public.refuse_change();


CREATE TRIGGER deliveries_count_changed AFTER UPDATE ON public.deliveries REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.count_changed_deliveries();


CREATE TRIGGER deliveries_count_new AFTER INSERT ON public.deliveries REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.count_new_deliveries();


ALTER TABLE ONLY public.alert_rules
    ADD CONSTRAINT alert_rules_about_bot_id_fkey FOREIGN KEY (about_bot_id) REFERENCES public.bots(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.alert_rules
    ADD CONSTRAINT alert_rules_via_bot_id_fkey FOREIGN KEY (via_bot_id) REFERENCES public.bots(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.approvals
    ADD CONSTRAINT approvals_broadcast_id_fkey FOREIGN KEY (broadcast_id) REFERENCES public.broadcasts(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.blob_chunks
    ADD CONSTRAINT blob_chunks_blob_id_fkey FOREIGN KEY (blob_id) REFERENCES public.blobs(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.broadcast_media
    ADD CONSTRAINT broadcast_media_broadcast_id_fkey FOREIGN KEY (broadcast_id) REFERENCES public.broadcasts(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.broadcast_media
    ADD CONSTRAINT broadcast_media_media_id_fkey FOREIGN KEY (media_id) REFERENCES public.media_files(id);


ALTER TABLE ONLY public.broadcasts
    ADD CONSTRAINT broadcasts_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id);


ALTER TABLE ONLY public.broadcasts
    ADD CONSTRAINT broadcasts_topic_id_fkey FOREIGN KEY (topic_id) REFERENCES public.topics(id);


ALTER TABLE ONLY public.content_versions
    ADD CONSTRAINT content_versions_broadcast_id_fkey FOREIGN KEY (broadcast_id) REFERENCES public.broadcasts(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.flood_waits
    ADD CONSTRAINT flood_waits_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id);


ALTER TABLE ONLY public.lanes
    ADD CONSTRAINT lanes_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.media_files
    ADD CONSTRAINT media_files_blob_id_fkey FOREIGN KEY (blob_id) REFERENCES public.blobs(id);


ALTER TABLE ONLY public.media_files
    ADD CONSTRAINT media_files_token_bot_id_fkey FOREIGN KEY (token_bot_id) REFERENCES public.bots(id);


ALTER TABLE ONLY public.media_uploads
    ADD CONSTRAINT media_uploads_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id);


ALTER TABLE ONLY public.media_uploads
    ADD CONSTRAINT media_uploads_media_id_fkey FOREIGN KEY (media_id) REFERENCES public.media_files(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.meters
    ADD CONSTRAINT meters_broadcast_id_fkey FOREIGN KEY (broadcast_id) REFERENCES public.broadcasts(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.segments
    ADD CONSTRAINT segments_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id);


ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.test_accounts
    ADD CONSTRAINT test_accounts_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id);


ALTER TABLE ONLY public.topics
    ADD CONSTRAINT topics_bot_id_fkey FOREIGN KEY (bot_id) REFERENCES public.bots(id);


