-- +goose Up

-- Rules read attributes through these. Each gives NULL for a text that it cannot read, and none can fail:
-- a cast is reached only by a text that is known to pass it. The digits are spelled out, since \d takes those of any script.

-- A number as a program writes it or a spreadsheet shows it: 12.5, 1e3, 12,5, 1,234.50, 1 234,50, $20 or 15%.
-- +goose StatementBegin
CREATE FUNCTION attribute_number(written text) RETURNS numeric LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    -- Where these currencies are used, a point parts thousands.
    continental boolean;
BEGIN
    IF length(written) > 40 THEN
        RETURN NULL;
    ELSIF written ~ '^[-+]?([0-9]+|[0-9]*\.[0-9]+)([eE][-+]?[0-9]{1,2})?$' THEN
        RETURN written::numeric;
    ELSIF written !~ '[0-9]' THEN
        RETURN NULL;
    END IF;
    continental := written ~ '[€₽₴₸₺]';
    written := translate(written, U&'\2212\00A0\202F\2019', '-  ''');
    written := btrim(regexp_replace(written, '^ *([-+]?)[$€£¥￥₽₹₴₸₩₺] ?|[%$€£¥￥₽₹₴₸₩₺] *$', '\1'));
    RETURN CASE
        -- Before exactly three digits, a comma parts thousands.
        WHEN written ~ '^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?$' THEN replace(written, ',', '')
        WHEN continental AND written ~ '^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$' THEN replace(written, '.', '')
        WHEN written ~ '^[-+]?([0-9]+|[0-9]{1,3}([ ''][0-9]{3})+)([.,][0-9]+)?$' THEN translate(written, ', ''', '.')
        WHEN written ~ '^[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?$' THEN translate(written, ',.', '.')
    END::numeric;
END $$;
-- +goose StatementEnd

-- The day of 2026-03-31, 2026/3/31 or 31.03.2026, which a time may follow. 3/4/2026 is none: it has two readings.
-- +goose StatementBegin
CREATE FUNCTION attribute_day(written text) RETURNS date LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    y integer; m integer; d integer;
    parts text[];
BEGIN
    IF written ~ '^[0-9]{4}-[0-9][0-9]-[0-9][0-9]($|[T ][0-9]{1,2}:[0-9][0-9])' THEN
        y := left(written, 4); m := substr(written, 6, 2); d := substr(written, 9, 2);
    ELSIF written ~ '^[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}($| [0-9]{1,2}:[0-9][0-9])' THEN
        parts := string_to_array(translate(written, '-/ ', '...'), '.');
        y := parts[1]; m := parts[2]; d := parts[3];
    ELSIF written ~ '^[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}($|,? [0-9]{1,2}:[0-9][0-9])' THEN
        parts := string_to_array(translate(written, ', ', '..'), '.');
        y := parts[3]; m := parts[2]; d := parts[1];
    END IF;
    IF y > 0 AND m BETWEEN 1 AND 12 AND d > 0 THEN
        IF d <= 28 OR extract(day FROM make_date(y, m, 1) + (d - 1)) = d THEN
            RETURN make_date(y, m, d);
        END IF;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- The moment of a time that names its zone, as 2026-03-31T23:30:00Z does. Its day depends on the bot's zone.
CREATE FUNCTION attribute_moment(written text) RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE RETURN
    CASE WHEN octet_length(written) > 16
        AND written ~ '^[0-9]{4}-[0-9][0-9]-[0-9][0-9][T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]{1,9})?)? ?(Z|UTC|[-+](0[0-9]|1[0-4])(:?[0-5][0-9])?)$'
        THEN CASE WHEN attribute_day(written) IS NOT NULL THEN written::timestamptz END
    END;

-- It finds the few chats with a rare tag. Whoever fills the pending list must empty it, so a short one keeps intake from stalling.
CREATE INDEX subscribers_by_tag ON subscribers USING gin (tags) WITH (gin_pending_list_limit = 256) WHERE tags <> '{}';

-- Former values of wrote_at, oldest first: just enough to tell, for each launch with a rule about it, whether the chat had written in the last days.
ALTER TABLE subscribers ADD wrote_earlier timestamptz[];

-- Planning its query for each chat would cost ten times as much as running it. The plan is cached, perhaps while there is no broadcast.
-- +goose StatementBegin
CREATE FUNCTION keep_earlier_writing() RETURNS trigger LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    -- A rule looks back at least 24 hours. So a write between two that are no further apart than that changes no answer.
    IF OLD.wrote_earlier[cardinality(OLD.wrote_earlier)] >= NEW.wrote_at - interval '24 hours' THEN
        RETURN NEW;
    END IF;
    -- One that was the last until recently stays too: a launch that is still counting has not committed yet.
    NEW.wrote_earlier := ARRAY(
        SELECT at FROM (SELECT at, lead(at, 1, NEW.wrote_at) OVER (ORDER BY at) AS until FROM unnest(OLD.wrote_earlier || OLD.wrote_at) at) w
        WHERE until > NEW.wrote_at - interval '1 hour' OR EXISTS (
            SELECT FROM broadcasts
            WHERE bot_id = NEW.bot_id AND launched_at >= at AND launched_at < until AND audience @? 'strict $.** ? (@.kind == "wrote_within")')
        ORDER BY at);
    RETURN NEW;
END $$;
-- +goose StatementEnd

CREATE INDEX broadcasts_by_writing ON broadcasts (bot_id, launched_at) WHERE audience @? 'strict $.** ? (@.kind == "wrote_within")';

CREATE TRIGGER keep_earlier_writing BEFORE UPDATE OF wrote_at ON subscribers FOR EACH ROW WHEN (OLD.wrote_at < NEW.wrote_at)
    EXECUTE FUNCTION keep_earlier_writing();
