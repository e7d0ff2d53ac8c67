-- +goose Up

-- Migration 34 replaces these. Until then they would only slow the rewriting of rows.
DROP INDEX subscribers_by_bot, subscribers_by_name, subscribers_by_last_name, subscribers_by_username;

-- Only a consent that is later than the erasure brings a person back. Earlier
-- erasures have no date, and take the latest that they can have had.
ALTER TABLE erased_chats ADD erased_at timestamptz NOT NULL DEFAULT now();
UPDATE erased_chats e SET erased_at = a.at
FROM (SELECT bot_id, max(at) AS at FROM audit_entries WHERE action = 'subscriber.erase' GROUP BY bot_id) a
WHERE a.bot_id = e.bot_id;

-- A chat that has a row again was erased before that row was made, and one that
-- has subscribed since is erased no longer. Its other topics stay closed.
WITH back AS (
    SELECT s.id, e.bot_id, e.digest, s.created_at - interval '1 minute' AS erased_at,
        EXISTS (SELECT FROM subscriber_events WHERE subscriber_id = s.id AND kind = 'subscribed') AS subscribed
    FROM subscribers s JOIN erased_chats e ON e.bot_id = s.bot_id AND e.digest = sha256(int8send(s.chat_id))
), dated AS (
    UPDATE erased_chats e SET erased_at = back.erased_at FROM back WHERE (e.bot_id, e.digest) = (back.bot_id, back.digest) AND NOT subscribed
), lifted AS (
    DELETE FROM erased_chats e USING back WHERE (e.bot_id, e.digest) = (back.bot_id, back.digest) AND subscribed
)
UPDATE subscribers s
SET choices = jsonb_build_object('no_topics', jsonb_build_object('date', floor(extract(epoch FROM back.erased_at))::bigint)) || choices
FROM back WHERE s.id = back.id;

-- From here on, the topics among subscribers.choices hold only the person's own
-- words, and say which were opt-outs. So far a PUT left such marks too.
--
-- 'no_topics' stays whoever wrote it: an empty PUT was the documented way to pass on a /stop.
WITH marks AS (
    SELECT s.id, 'topic ' || m.topic_id AS subject, m.active, floor(extract(epoch FROM m.since))::bigint AS since,
        s.choices -> ('topic ' || m.topic_id) AS mark, (s.choices -> 'no_topics' ->> 'date')::bigint AS left_all,
        CASE WHEN NOT m.active THEN (
            SELECT source FROM subscriber_events WHERE subscriber_id = s.id AND topic_id = m.topic_id ORDER BY id DESC LIMIT 1) END AS ended_by
    FROM subscribers s JOIN subscriptions m ON m.subscriber_id = s.id
    WHERE s.choices <> '{}'
        -- Most subscriptions stand by the person's own word, or have no mark, and there is nothing to change.
        AND (NOT m.active OR s.choices ? 'no_topics' OR NOT ((s.choices -> ('topic ' || m.topic_id)) ? 'update'))
    -- This works each column out once, and not at every use.
    OFFSET 0
), words AS (
    SELECT id, subject, mark, CASE
        WHEN active AND mark -> 'update' IS NOT NULL AND (left_all IS NULL OR (mark ->> 'date')::bigint >= left_all) THEN mark
        -- A PUT renewed it, with a consent, after the chat had left every topic.
        WHEN active AND left_all IS NOT NULL THEN jsonb_build_object('date', GREATEST(since, left_all), 'micro', 1)
        WHEN active THEN NULL
        -- A mark that is later than a PUT's removal is the person's, who left as well.
        WHEN ended_by IS DISTINCT FROM 'api' OR mark -> 'update' IS NOT NULL OR (mark ->> 'date')::bigint > since
            THEN COALESCE(mark, jsonb_build_object('date', since)) || '{"left": true}'
        END AS word
    FROM marks
)
UPDATE subscribers s SET choices = (s.choices - w.subjects) || w.words
FROM (
    SELECT id, array_agg(subject) AS subjects, jsonb_strip_nulls(jsonb_object_agg(subject, word)) AS words
    FROM words WHERE word IS DISTINCT FROM mark GROUP BY id
) w
WHERE s.id = w.id;

-- For an erasure and a person's export, which ask bot by bot.
CREATE INDEX audit_entries_by_chat ON audit_entries (chat_id) WHERE chat_id IS NOT NULL;
